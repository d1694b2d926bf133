import { expect } from 'expect';
import { serve, type ServeOptions } from '../../cli/serve.ts';
import { createLog } from '../../telemetry/log.ts';
import { apiAt } from './api.ts';
import { eventually } from './waiting.ts';
import type { ConfigChanges, World } from './world.ts';

export type Engine = Awaited<ReturnType<typeof startEngine>>;

/** A whole server inside this process, reached over HTTP. */
export async function startEngine(
  stack: AsyncDisposableStack,
  world: World,
  choices: Pick<ServeOptions, 'placement' | 'launcher' | 'amend'>,
) {
  const logs: string[] = [];
  const log = createLog('info', { write: (line) => logs.push(line) });
  const { configFile: config, dataDir, env } = world;
  const options = { host: '127.0.0.1', port: 0, config, dataDir, env, log, ...choices };

  let server = await serve(options);
  let stopping: Promise<void> | undefined;
  const stop = () => (stopping ??= server.close(0));
  stack.defer(stop);

  return {
    ...world,
    ...apiAt(() => server.url),
    logs,
    stop,
    url: () => server.url,
    as: (identity: Record<string, string>) => apiAt(() => server.url, identity),

    /** Stops at once, leaving whatever is running to the next server. */
    async restart(): Promise<void> {
      await server.close(0);
      server = await serve(options);
    },

    async reconfigure(changes: ConfigChanges): Promise<void> {
      const seen = logs.length;
      world.writeConfig(changes);
      await eventually(() => expect(logs.slice(seen).join('')).toContain('Reloaded'));
    },
  };
}
