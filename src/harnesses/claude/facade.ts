import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { hasCode, messageOf } from '../../contract/errors.ts';
import type { AssistantMessage } from '../../contract/messages.ts';
import type { Dialogue } from '../dialogue.ts';
import { hintsOf, type MessagesRequest, streamOf, textsOf, TOOL_PREFIX } from './wire.ts';

export interface FacadeAddress {
  url: string;
  /** Keeps other local processes out. It opens nothing but this session's current turn. */
  key: string;
}

/** The Anthropic Messages API that the SDK calls: on loopback, and answered by the ModelGateway. */
export class Facade {
  readonly #key = randomUUID();
  // The SDK does not retry, so a connection must never be closed under it.
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void this.#respond(request, response);
  });
  #dialogue: Dialogue | undefined;

  /** From now on, requests belong to this turn. */
  async serve(dialogue: Dialogue): Promise<FacadeAddress> {
    this.#dialogue = dialogue;
    if (!this.#server.listening) await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const { port } = this.#server.address() as AddressInfo;
    return { url: `http://127.0.0.1:${port}`, key: this.#key };
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const dialogue = this.#dialogue;
    const { headers, url = '' } = request;
    if (!dialogue || headers['x-api-key'] !== this.#key) return refuse(response, 401, 'Wrong key');
    if (!/^\/v1\/messages(\?|$)/.test(url)) return refuse(response, 404, 'Not found');

    try {
      const body = (await json(request)) as MessagesRequest;
      await dialogue.settle();
      if (headers['x-claude-code-context-compacted']) await recordCompaction(dialogue, body);
      const message =
        headers['x-claude-code-request-class'] === 'compaction'
          ? await summarise(dialogue, body)
          : await dialogue.step(textsOf(body.system).join('\n\n').trim(), hintsOf(body));
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(streamOf(dialogue, message));
    } catch (error) {
      // These words make the SDK compact and try again.
      const overflow = hasCode(error, 'context_overflow');
      refuse(response, 400, overflow ? 'prompt is too long' : messageOf(error));
    }
  }
}

function stepsIn({ messages }: MessagesRequest): number {
  return messages.filter(({ role }) => role === 'assistant').length;
}

function unansweredPrompt({ messages }: Dialogue) {
  const latest = messages.at(-1);
  return latest?.role === 'user' ? latest : undefined;
}

/** The SDK sends the steps to summarise, which may be all of them, and then its instruction. */
async function summarise(dialogue: Dialogue, request: MessagesRequest): Promise<AssistantMessage> {
  const { messages } = dialogue;
  const firstLeftOut = messages.filter(({ role }) => role === 'assistant')[stepsIn(request)];
  const end = (firstLeftOut ?? unansweredPrompt(dialogue))?.index ?? Infinity;
  const oldest = messages.filter(({ index }) => index < end);
  const instruction = textsOf(request.messages.at(-1)?.content).at(-1) ?? '';
  const text = await dialogue.summarise(oldest, '', instruction);
  // Without the tags, which other models tend to leave out, the SDK would ask all over again.
  const tagged = text.includes('<summary>') ? text : `<summary>${text}</summary>`;
  return { role: 'assistant', text: tagged, calls: [] };
}

/** The first request after a compaction opens with the summary, and then holds the steps it kept. */
async function recordCompaction(dialogue: Dialogue, request: MessagesRequest): Promise<void> {
  const { messages } = dialogue;
  const [summary = ''] = textsOf(request.messages[0]?.content);
  const kept = stepsIn(request);
  const firstKept =
    kept > 0
      ? messages.filter(({ role }) => role === 'assistant').at(-kept)
      : unansweredPrompt(dialogue);
  await dialogue.compact(summary.replaceAll(TOOL_PREFIX, ''), firstKept);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  const body = { type: 'error', error: { type: 'invalid_request_error', message } };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
