import type { HarnessAdapter } from '../contract/adapter.ts';
import { messageOf } from '../contract/errors.ts';
import { loadAdapter } from '../harnesses/adapters.ts';
import { rehearse } from '../worker/rehearse.ts';
import { Worker } from '../worker/worker.ts';
import type { Placement } from './placement.ts';

/** Workers as objects in the server's own process: the same protocol, with no isolation. */
export function inProcessPlacement(): Placement {
  const adapters = new Map<string, Promise<HarnessAdapter>>();

  async function prepare(harnessId: string): Promise<HarnessAdapter> {
    const adapter = await loadAdapter(harnessId);
    await rehearse(adapter);
    return adapter;
  }

  return {
    launch(harnessId, listener) {
      const adapter = adapters.get(harnessId) ?? prepare(harnessId);
      adapters.set(harnessId, adapter);

      let worker: Worker | undefined;
      adapter
        .then((loaded) => {
          // Deferred, so that neither side runs inside the other's call.
          worker = new Worker(loaded, (message) =>
            queueMicrotask(() => listener.onMessage(message)),
          );
        })
        .catch((error: unknown) => listener.onExit(messageOf(error)));

      return {
        send: (message) => worker?.receive(message),
        kill: () => void (worker = undefined),
      };
    },
  };
}
