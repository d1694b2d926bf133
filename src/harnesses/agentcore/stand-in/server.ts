import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { EventStreamCodec } from '@smithy/core/event-streams';
import { messageOf } from '../../../contract/errors.ts';
import { Harnesses } from './harnesses.ts';
import type { Frame } from './model.ts';
import { Refusal } from './refusal.ts';
import { Sessions } from './sessions.ts';

export const STAND_IN_ENV = {
  AWS_ACCESS_KEY_ID: 'DUMMYKEY',
  AWS_SECRET_ACCESS_KEY: 'dummy-secret',
};

export const STAND_IN_PROFILE = {
  provisioning: 'per_agent',
  region: 'us-east-1',
  execution_role_arn: 'arn:aws:iam::123456789012:role/stand-in',
  api_key_arn: 'arn:aws:bedrock-agentcore:us-east-1:123456789012:token-vault/stand-in',
};

const SIGNED = /^AWS4-HMAC-SHA256 Credential=DUMMYKEY\/\d{8}\/us-east-1\/bedrock-agentcore\//;

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (string) => Buffer.from(string),
);

interface Received extends Pick<IncomingMessage, 'method' | 'headers'> {
  url: URL;
  body: object;
}

/**
 * A stand-in for AgentCore's control and data planes, on loopback. Its paths, errors and event
 * frames are the service's; how it behaves follows AWS's documentation, not a recording.
 */
export async function startStandIn() {
  const harnesses = new Harnesses();
  const sessions = new Sessions();
  const requests: Received[] = [];
  const hooks = {
    /** May wait, throw a `Refusal`, or give the frames with which to answer an invocation. */
    before: async (_request: Received): Promise<Frame[] | undefined> => undefined,
  };

  function control({ method, url, body }: Received): object {
    const [, , id] = url.pathname.split('/');
    if (!id && method === 'GET') return { harnesses: [...harnesses.all.values()] };
    if (!id) return { harness: harnesses.create(body as Parameters<Harnesses['create']>[0]) };
    if (method === 'PATCH') return { harness: harnesses.update(id, { ...body, harnessId: id }) };
    return { harness: method === 'DELETE' ? harnesses.delete(id) : harnesses.get(id) };
  }

  function invoke({ url, headers, body }: Received, response: ServerResponse) {
    const harness = harnesses.find(url.searchParams.get('harnessArn')?.split('/').at(-1) ?? '');
    const sessionId = String(headers['x-amzn-bedrock-agentcore-runtime-session-id']);
    const hungUp = new AbortController();
    response.on('close', () => hungUp.abort());
    return sessions.invoke(harness, sessionId, body, hungUp.signal);
  }

  async function respond(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, headers } = incoming;
    const url = new URL(incoming.url ?? '', 'http://stand-in');
    const request = { method, headers, url, body: JSON.parse((await text(incoming)) || '{}') };
    requests.push(request);
    if (!SIGNED.test(headers.authorization ?? '')) {
      throw new Refusal('AccessDeniedException', 'The request is not signed with a known key');
    }
    const frames = await hooks.before(request);
    if (url.pathname !== '/harnesses/invoke') response.end(JSON.stringify(control(request)));
    else await stream(response, frames ?? invoke(request, response));
  }

  const server = createServer((request, response) => {
    respond(request, response).catch((error: unknown) => {
      const { status, name, message } =
        error instanceof Refusal ? error : new Refusal('InternalServerException', messageOf(error));
      response.writeHead(status, { 'x-amzn-errortype': name }).end(JSON.stringify({ message }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    harnesses,
    requests,
    hooks,
    stop: () => server.close().closeAllConnections(),
  };
}

async function stream(response: ServerResponse, frames: AsyncIterable<Frame> | Frame[]) {
  response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
  try {
    for await (const frame of frames) response.write(encode('event', frame));
  } catch (error) {
    response.write(encode('exception', ['runtimeClientError', { message: messageOf(error) }]));
  }
  response.end();
}

function encode(kind: 'event' | 'exception', [type, body]: Frame): Uint8Array {
  const header = (value: string) => ({ type: 'string', value }) as const;
  return codec.encode({
    headers: {
      ':message-type': header(kind),
      [`:${kind}-type`]: header(type),
      ':content-type': header('application/json'),
    },
    body: Buffer.from(JSON.stringify(body)),
  });
}
