import { EventSourceParserStream } from 'eventsource-parser/stream';
import { expect } from 'vitest';

export const TOKEN = 'a-dummy-token-for-tests';

export async function* framesOf(response) {
  const stream = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  for await (const { id, event, data } of stream) yield { id, event, data: JSON.parse(data) };
}

/** The server's routes as a client uses them, for agent `helper` and conversation `c1`. */
export function apiAt(getUrl, identity = {}) {
  const pair = { agent_id: 'helper', conversation_id: 'c1' };

  function send(method, path, body, headers) {
    return fetch(`${getUrl()}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${TOKEN}`, ...identity, ...headers },
      body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
    });
  }

  async function request(...args) {
    const response = await send(...args);
    return { status: response.status, ...(await response.json()) };
  }

  const submit = (fields) => request('POST', '/runs', { ...pair, ...fields });

  async function start(message, fields) {
    const reply = await submit({ message, ...fields });
    expect(reply).toMatchObject({ status: 202 });
    return reply.data.run_id;
  }

  /** Follows a run to its end and sums it up. */
  async function follow(runId) {
    const events = await Array.fromAsync(
      framesOf(await send('GET', `/runs/${runId}/events/stream`)),
    );
    const of = (type) => events.filter(({ event }) => event === type).map(({ data }) => data);
    return {
      runId,
      events,
      of,
      end: events.at(-1).event,
      data: events.at(-1).data,
      text: of('content.delta')
        .map(({ text }) => text)
        .join(''),
      results: of('tool.completed').map(({ result }) => result),
    };
  }

  const answer = (paused, resume_data, fields) =>
    submit({
      command: 'resume',
      resumes_run_id: paused.runId,
      interrupt_id: paused.data.interrupt_id,
      resume_data,
      ...fields,
    });

  return {
    pair,
    send,
    request,
    submit,
    start,
    follow,
    answer,
    turn: async (message, fields) => follow(await start(message, fields)),

    async resume(paused, resume_data) {
      const reply = await answer(paused, resume_data);
      expect(reply).toMatchObject({ status: 202 });
      return follow(reply.data.run_id);
    },

    async untilEvent(runId, type) {
      for await (const { event } of framesOf(await send('GET', `/runs/${runId}/events/stream`))) {
        if (event === type) return;
      }
      throw new Error(`The run ended with no ${type}.`);
    },

    session: async () => (await request('POST', '/sessions/lookup', pair)).data,

    /** A chat route's frames, or its refusal. */
    async chat(route, fields) {
      const response = await send('POST', `/chat/stream/${route}`, { ...pair, ...fields });
      if (!response.ok) return { status: response.status, ...(await response.json()) };
      return Array.fromAsync(framesOf(response));
    },

    as: (headers) => apiAt(getUrl, headers),
  };
}

export const APPROVE = { type: 'tool_approval', decision: 'approve' };
export const REJECT = { type: 'tool_approval', decision: 'reject' };
