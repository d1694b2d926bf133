import { setTimeout as sleep } from 'node:timers/promises';
import { readProcessTree } from './read-process-tree.ts';

const SAMPLE_INTERVAL_MS = 200;

// Outlasts the longest known timer for deferred work: LangGraph saves 3 s after its last change.
const DEFERRED_WORK_MS = 3000;
const QUIET_WINDOW_MS = 1000;
// Not zero, because an idle server may poll: LangGraph's workers take some 30 ms a second.
const QUIET_CPU_MS = 80;
const MAX_WINDOWS = 60;

/**
 * Two counts of a tree's CPU, each of which can only fall short. The kernel's loses a process that
 * outlives its parent, as when a sandbox wrapper is killed. The sampled one loses what a process
 * spent after its last sample.
 */
interface CpuReading {
  kernelMs: number;
  sampledMs: number;
}

/** Watches the CPU and memory of a process and its descendants. */
export class TreeMonitor implements Disposable {
  readonly #rootPid: number;
  readonly #lastSeenCpuMs = new Map<string, number>();
  readonly #sampler = setInterval(() => this.#sample(), SAMPLE_INTERVAL_MS);
  #peakResidentBytes = 0;

  constructor(rootPid: number) {
    this.#rootPid = rootPid;
  }

  /** The largest sampled sum over the tree. A page that processes share counts once for each. */
  get peakResidentBytes(): number {
    return this.#peakResidentBytes;
  }

  /** Measures from quiet to quiet, so that background work is charged to what caused it. */
  async measureCpu<T>(work: () => Promise<T>): Promise<{ result: T; cpuMs: number }> {
    const before = await this.#readWhenQuiet();
    const result = await work();
    const after = await this.#readWhenQuiet();
    return { result, cpuMs: cpuMsBetween(before, after) };
  }

  [Symbol.dispose](): void {
    clearInterval(this.#sampler);
  }

  async #readWhenQuiet(): Promise<CpuReading> {
    await sleep(DEFERRED_WORK_MS);
    for (let window = 0; window < MAX_WINDOWS; window += 1) {
      const start = this.#sample();
      await sleep(QUIET_WINDOW_MS);
      const end = this.#sample();
      if (cpuMsBetween(start, end) <= QUIET_CPU_MS) {
        return end;
      }
    }
    throw new Error('The server kept using CPU with no turn running.');
  }

  #sample(): CpuReading {
    const tree = readProcessTree(this.#rootPid);
    for (const { pid, startTick, ownCpuMs } of tree) {
      this.#lastSeenCpuMs.set(`${pid}@${startTick}`, ownCpuMs);
    }

    const residentBytes = sum(tree.map((stat) => stat.residentBytes));
    this.#peakResidentBytes = Math.max(this.#peakResidentBytes, residentBytes);

    return {
      kernelMs: sum(tree.map((stat) => stat.ownCpuMs + stat.reapedCpuMs)),
      sampledMs: sum([...this.#lastSeenCpuMs.values()]),
    };
  }
}

function cpuMsBetween(start: CpuReading, end: CpuReading): number {
  return Math.max(end.kernelMs - start.kernelMs, end.sampledMs - start.sampledMs);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
