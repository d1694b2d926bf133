import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An HTTP server on loopback that ends with the test. It can go down and come back on its port. */
export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();

  function stop() {
    server.close();
    server.closeAllConnections();
  }
  onTestFinished(stop);
  return {
    url: `http://127.0.0.1:${port}`,
    stop,
    restart: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'harness-engine-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A promise that a test opens by hand, to hold a stand-in at an exact point. */
export function latch() {
  const { promise, resolve } = Promise.withResolvers();
  return { opened: promise, open: () => resolve(undefined) };
}
