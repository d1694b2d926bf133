import { spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { CLOSE_MS } from '../contract/worker-protocol.ts';
import { readLines, writeLine } from '../worker/channel.ts';
import type { Placement } from './placement.ts';
import { reserveScratch } from './scratch.ts';

const STDERR_TAIL_CHARS = 2000;

/** Across many small processes, idle-time and helper-thread collections doubled the CPU per turn. */
const V8_FLAGS = ['--no-memory-reducer', '--single-threaded-gc'];

/** One child process for each worker, with an empty environment and a socket as its only channel. */
export function processPlacement(main: string, scratchRoot: string): Placement {
  return {
    launch({ manifest, entry = '' }, listener) {
      const scratch = reserveScratch(scratchRoot);
      const args = [...V8_FLAGS, main, manifest.id, scratch.path, entry];
      const child = spawn(process.execPath, args, {
        env: {},
        stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
        // A Ctrl-C at the terminal is for the server, which then stops its workers in order.
        detached: true,
      });
      child.on('error', (error) => listener.onExit(error.message));
      const channel = child.stdio[3] as Duplex;

      let stderr = '';
      child.stderr?.setEncoding('utf8').on('data', (text: string) => {
        stderr = (stderr + text).slice(-STDERR_TAIL_CHARS);
      });
      child.on('close', (code, signal) => listener.onExit(`${signal ?? `exit ${code}`} ${stderr}`));

      // Whatever the harness started goes with it.
      child.on('exit', () => {
        killGroup(child.pid);
        scratch.remove();
      });

      const killNow = () => void child.kill('SIGKILL');
      channel.on('error', killNow).on('end', killNow);
      function kill(gently: boolean): void {
        if (!gently) return killNow();
        channel.destroy();
        setTimeout(killNow, CLOSE_MS).unref();
      }
      readLines(
        channel,
        (message) => listener.onMessage(message),
        () => listener.onMessage(undefined),
      );
      return { send: (message) => writeLine(channel, message), kill };
    },
  };
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // The worker was its only member.
  }
}
