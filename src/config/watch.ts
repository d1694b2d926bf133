import { stat } from 'node:fs/promises';
import { setInterval } from 'node:timers/promises';

const POLL_MS = 250;

/** It differs once any of the paths has changed. Take it before reading them, to miss no edit. */
export async function stampOf(paths: string[]): Promise<string> {
  const states = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return states.map((state) => `${state?.ino} ${state?.size} ${state?.ctimeMs};`).join('');
}

/**
 * Calls back once the paths have changed and then been still for a moment, so that a save in
 * progress is not read. Polling also sees editors that rename, and mounts that swap a link.
 */
export async function watch(
  paths: () => string[],
  since: string,
  onChange: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let handled = since;
  let previous = since;
  for await (const _ of setInterval(POLL_MS, undefined, { ref: false })) {
    const current = await stampOf(paths());
    if (signal.aborted) return;
    if (current === previous && current !== handled) {
      handled = current;
      await onChange();
    }
    previous = current;
  }
}
