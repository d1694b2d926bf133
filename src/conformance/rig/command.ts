import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect } from 'expect';
import type { PlacementKind } from '../../agents/harness.ts';
import type { Environment } from '../../contract/model.ts';
import { apiAt } from './api.ts';
import { childrenOf } from './processes.ts';
import { eventually } from './waiting.ts';
import type { World } from './world.ts';

const COMMAND = join(import.meta.dirname, '../../../bin/harness-engine.js');

interface CommandOptions {
  env?: Environment;
  cwd?: string;
  command?: string;
  node?: [string, ...string[]];
}

/** The real command in its own process, with none of this machine's variables. */
export function runCommand(stack: AsyncDisposableStack, args: string[], options: CommandOptions) {
  const { env, cwd, node: [program, ...flags] = [process.execPath] } = options;
  const child = spawn(program, [...flags, options.command ?? COMMAND, ...args], {
    cwd,
    env: { PATH: dirname(process.execPath), AWS_EC2_METADATA_DISABLED: 'true', ...env },
  });
  const exited = once(child, 'close').then(([code]) => code as number | null);
  function stop(signal: NodeJS.Signals) {
    child.kill(signal);
    return exited;
  }
  const command = { child, output: '', exited, stop };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (command.output += text));
  }
  stack.defer(async () => {
    await stop('SIGKILL');
  });
  return command;
}

export async function runServer(
  stack: AsyncDisposableStack,
  args: string[],
  options: CommandOptions,
) {
  const command = runCommand(stack, ['serve', '--port', '0', ...args], options);
  await eventually(() => expect(command.output).toMatch(/listening on .*Data /s));
  return Object.assign(command, { url: /listening on (\S+)/.exec(command.output)?.[1] ?? '' });
}

export type KillableEngine = Awaited<ReturnType<typeof startKillable>>;

export async function startKillable(
  stack: AsyncDisposableStack,
  world: World,
  placement: PlacementKind,
) {
  const { configFile, dataDir, env } = world;
  const flags = ['--config', configFile, '--data-dir', dataDir, '--placement', placement];
  // Away from any .env file of the caller's.
  const start = () => runServer(stack, flags, { env, cwd: dirname(configFile) });
  let server = await start();

  return {
    ...world,
    ...apiAt(() => server.url),
    server: () => server,

    /** SIGKILL for the server and its workers, so that none can put anything away. */
    async crashAndRestart(): Promise<void> {
      // A stopped server replaces no worker, and reaps none whose id could then be reused.
      server.child.kill('SIGSTOP');
      for (const pid of childrenOf(server.child.pid)) process.kill(pid, 'SIGKILL');
      await server.stop('SIGKILL');
      server = await start();
    },
  };
}
