import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from './loopback.ts';
import { WIRE_FORMATS } from './model-wire.ts';

export const say = (...text) => ({ text });
export const call = (name, args = {}, id = `call_${name}`) => ({ id, name, args });
export const calls = (...tool_calls) => ({ tool_calls });

/**
 * A stand-in for a model provider. It plays `script` in order, or asks it if it is a function.
 * A reply has `text` chunks, `reasoning` and `tool_calls`; or an HTTP `status` and `body`.
 * `raw` gives the events' data outright, and leaves the response open.
 * After its text it waits for `hold`, and with `cut` it then ends ('end') or drops ('reset').
 */
export async function startModel(script) {
  const requests = [];
  let position = 0;

  function nextReply(request) {
    if (typeof script === 'function') return script(request);
    const reply = script[position];
    if (!reply?.repeat) position++;
    return reply ?? { status: 400, body: { error: { message: 'The script has ended.' } } };
  }

  const server = await listen(async (incoming, response) => {
    const request = { path: incoming.url, headers: incoming.headers, ...(await json(incoming)) };
    requests.push(request);
    const reply = nextReply(request);
    if (reply.status) {
      response.writeHead(reply.status, { 'content-type': 'application/json' });
      return response.end(JSON.stringify(reply.body ?? { error: { message: 'scripted failure' } }));
    }

    if (reply.raw) {
      const events = reply.raw.map(
        (data) => `data: ${data === '[DONE]' ? data : JSON.stringify(data)}\n\n`,
      );
      return response.writeHead(200).write(events.join(''));
    }

    const wire = WIRE_FORMATS[incoming.url](reply);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(wire.opening);
    for (const chunk of reply.text ?? []) {
      response.write(wire.text(chunk));
      if (reply.chunk_delay_ms) await sleep(reply.chunk_delay_ms);
    }
    await reply.hold;
    if (reply.cut === 'reset') return response.socket?.end();
    return response.end(reply.cut ? '' : wire.closing);
  });
  return { ...server, requests };
}

/** A chat-completions request's history, one short line for each message. */
export function historyOf(request) {
  return request.messages
    .filter((message) => message.role !== 'system')
    .map(({ role, content, tool_calls = [] }) => {
      const called = tool_calls.map((item) => `${item.function.name}(${item.function.arguments})`);
      return `${role}: ${[content, ...called].filter(Boolean).join(' ')}`;
    });
}

export function toolNamesOf(request) {
  return request.tools.map((tool) => tool.function.name);
}
