import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 1000 / systemConstant('CLK_TCK');
const BYTES_PER_PAGE = systemConstant('PAGESIZE');

/** Positions in `/proc/PID/stat`, numbered as in proc(5). */
const FIELD = {
  state: 3,
  ppid: 4,
  utime: 14,
  stime: 15,
  cutime: 16,
  cstime: 17,
  starttime: 22,
  rss: 24,
};

export interface ProcessStat {
  pid: number;
  parentPid: number;
  /** Tells apart two processes that had the same pid. */
  startTick: number;
  ownCpuMs: number;
  /** CPU of the children that have exited and that this process waited for. */
  reapedCpuMs: number;
  residentBytes: number;
}

/** A process and all its descendants; empty if the process is gone. */
export function readProcessTree(rootPid: number): ProcessStat[] {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => readStat(Number(pid)) ?? []);
  const childrenOf = Map.groupBy(processes, ({ parentPid }) => parentPid);

  const withDescendants = (stat: ProcessStat): ProcessStat[] => [
    stat,
    ...(childrenOf.get(stat.pid) ?? []).flatMap(withDescendants),
  ];
  return processes.filter(({ pid }) => pid === rootPid).flatMap(withDescendants);
}

/** The proportional set size (PSS); 0 if the process is gone. */
export function readProportionalBytes(pid: number): number {
  const kilobytes = /^Pss:\s+(\d+) kB$/m.exec(readProcFile(pid, 'smaps_rollup') ?? '')?.[1];
  return Number(kilobytes ?? 0) * 1024;
}

function readStat(pid: number): ProcessStat | undefined {
  const line = readProcFile(pid, 'stat');
  if (line === undefined) {
    return undefined;
  }

  // The command name, in parentheses before the state, may itself hold spaces and parentheses.
  const fieldsFromState = line.slice(line.lastIndexOf(')') + 2).split(' ');
  const field = (name: keyof typeof FIELD) => Number(fieldsFromState[FIELD[name] - FIELD.state]);

  return {
    pid,
    parentPid: field('ppid'),
    startTick: field('starttime'),
    ownCpuMs: (field('utime') + field('stime')) * MS_PER_TICK,
    reapedCpuMs: (field('cutime') + field('cstime')) * MS_PER_TICK,
    residentBytes: field('rss') * BYTES_PER_PAGE,
  };
}

function readProcFile(pid: number, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // It exited after the folder was listed.
    return undefined;
  }
}

function systemConstant(name: string): number {
  return Number(execFileSync('getconf', [name], { encoding: 'utf8' }));
}
