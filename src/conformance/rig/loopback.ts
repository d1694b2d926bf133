import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** An HTTP server on loopback that can go down and come back on its port. */
export async function listen(handler: Handler, wantedPort = 0) {
  const server = createServer((request, response) => {
    Promise.try(handler, request, response).catch(() => response.destroy());
  });
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  const stop = () => server.close().closeAllConnections();
  return {
    url: `http://127.0.0.1:${port}`,
    stop,
    restart: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    [Symbol.dispose]: stop,
  };
}
