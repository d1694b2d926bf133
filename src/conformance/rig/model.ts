import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from './loopback.ts';
import { WIRE_FORMATS } from './model-wire.ts';
import { findUnpaired } from './pairing.ts';
import type { ModelRequest, Reply, Script } from './script.ts';

const refusal = (message: string): Reply => ({ status: 400, body: { error: { message } } });

/** A stand-in for a model provider. Like a real one, it refuses a call that has no result. */
export async function startModel(script: Script, port?: number) {
  const requests: ModelRequest[] = [];
  const refusals: string[] = [];
  let position = 0;

  function replyTo(request: ModelRequest): Reply {
    const fault = findUnpaired(request);
    if (fault) {
      refusals.push(fault);
      return refusal(fault);
    }
    if (typeof script === 'function') return script(request);
    const reply = script[position];
    if (!reply?.repeat) position++;
    return reply ?? refusal('The script has ended.');
  }

  const server = await listen(async (incoming, response) => {
    const { url: path = '', headers } = incoming;
    const request = { ...((await json(incoming)) as ModelRequest), path, headers };
    requests.push(request);
    await send(replyTo(request), path, response);
  }, port);
  return { ...server, requests, refusals };
}

async function send(reply: Reply, path: string, response: ServerResponse): Promise<unknown> {
  const wire = WIRE_FORMATS[path]?.(reply);
  if (reply.status || !wire) {
    response.writeHead(reply.status ?? 404, { 'content-type': 'application/json' });
    return response.end(JSON.stringify(reply.body ?? { error: { message: 'scripted failure' } }));
  }
  if (reply.raw) {
    const events = reply.raw.map(
      (data) => `data: ${data === '[DONE]' ? data : JSON.stringify(data)}\n\n`,
    );
    return response.writeHead(200).write(events.join(''));
  }

  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(wire.opening);
  for (const chunk of reply.text ?? []) {
    response.write(wire.text(chunk));
    if (reply.chunk_delay_ms) await sleep(reply.chunk_delay_ms);
  }
  await reply.hold;
  if (reply.cut === 'reset') return response.socket?.end();
  return response.end(reply.cut ? '' : wire.closing);
}
