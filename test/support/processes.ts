import { execFileSync } from 'node:child_process';

function processes() {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state, ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      state,
      args,
    }))
    .filter(({ state }) => !state.startsWith('Z'));
}

export function childrenOf(pid) {
  return processes()
    .filter(({ parent }) => parent === pid)
    .map((child) => child.pid);
}

export function stillRunning(pids) {
  return processes()
    .map(({ pid }) => pid)
    .filter((pid) => pids.includes(pid));
}
