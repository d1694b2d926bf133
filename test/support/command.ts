import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

const COMMAND = join(import.meta.dirname, '../../bin/harness-engine.js');

/** The real command in its own process, with none of this machine's variables. */
export function runCommand(args, { env, cwd, node = [process.execPath] }) {
  const child = spawn(node[0], [...node.slice(1), COMMAND, ...args], {
    cwd,
    env: { PATH: dirname(process.execPath), AWS_EC2_METADATA_DISABLED: 'true', ...env },
  });
  const command = { child, output: '', exited: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (command.output += text));
  }
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await command.exited;
  });
  return command;
}

export async function runServer(args, options) {
  const command = runCommand(['serve', '--port', '0', ...args], options);
  await expect.poll(() => command.output).toMatch(/listening on .*Data /s);
  return Object.assign(command, { url: /listening on (\S+)/.exec(command.output)[1] });
}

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
