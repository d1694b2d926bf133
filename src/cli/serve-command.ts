import { createLog } from '../telemetry/log.ts';
import { banner } from './banner.ts';
import { serve, type ServeOptions } from './serve.ts';

export async function serveCommand(flags: Omit<ServeOptions, 'env' | 'log'>): Promise<void> {
  const { env } = process;
  const level = (env.LOG_LEVEL || 'info').toLowerCase().replace('warning', 'warn');
  const options = { ...flags, env, log: createLog(level) };
  const server = await serve(options);
  console.log(await banner(server, options));

  let stopping: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    // A terminal and npm both pass on a Ctrl-C, so a second signal does not mean "hurry".
    process.on(signal, () => {
      stopping ??= server.close().then(() => process.exit(0));
    });
  }
}
