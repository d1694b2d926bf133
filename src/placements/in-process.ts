import type { HarnessAdapter } from '../contract/adapter.ts';
import { stackOf } from '../contract/errors.ts';
import { loadAdapter } from '../harnesses/adapters.ts';
import { rehearse } from '../worker/rehearse.ts';
import { Worker } from '../worker/worker.ts';
import type { Placement } from './placement.ts';
import { reserveScratch } from './scratch.ts';

/** Workers as objects in the server's own process: the same protocol, with no isolation. */
export function inProcessPlacement(scratchRoot: string): Placement {
  const adapters = new Map<string, Promise<HarnessAdapter>>();

  async function prepare(harnessId: string): Promise<HarnessAdapter> {
    const adapter = await loadAdapter(harnessId);
    await rehearse(adapter);
    return adapter;
  }

  return {
    launch({ manifest: { id } }, listener) {
      const adapter = adapters.get(id) ?? prepare(id);
      adapters.set(id, adapter);

      const scratch = reserveScratch(scratchRoot);
      let worker: Worker | undefined;
      let killed = false;
      adapter
        .then((loaded) => {
          if (killed) return;
          // Deferred, so that neither side runs inside the other's call.
          worker = new Worker(loaded.openSession(scratch.path), (message) =>
            queueMicrotask(() => listener.onMessage(message)),
          );
        })
        .catch((error: unknown) => listener.onMessage({ type: 'broken', error: stackOf(error) }));

      return {
        send: (message) => worker?.receive(message),
        kill() {
          killed = true;
          void worker?.close();
          worker = undefined;
          scratch.remove();
        },
      };
    },
  };
}
