import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 30_000;
const POLL_MS = 20;

/** Repeats a check until it passes. If it never does, its last failure is thrown. */
export async function eventually(check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const [{ status }] = await Promise.allSettled([Promise.try(check)]);
    if (status === 'fulfilled') return;
  }
  await check();
}

/** A promise that is opened by hand, to hold a stand-in at an exact point. */
export function latch() {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { opened: promise, open: () => resolve() };
}
