import type { JsonObject } from '../../contract/json.ts';
import type { Message } from '../../contract/messages.ts';
import {
  emptyReply,
  type Generate,
  type ModelReply,
  ProviderError,
  type ReplyListener,
} from '../provider.ts';
import { postForEvents } from './post-for-events.ts';

interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | null };
}

interface Chunk {
  error?: { code?: unknown };
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
  choices?: {
    finish_reason?: string | null;
    delta?: {
      content?: string | null;
      refusal?: string | null;
      /** Compatible servers send reasoning under either name. */
      reasoning_content?: string | null;
      reasoning?: string | null;
      tool_calls?: CallDelta[] | null;
    };
  }[];
}

/**
 * The Chat Completions API, which every OpenAI-compatible server speaks. It is read directly
 * because the work done for each chunk decides what a streamed answer costs.
 */
export function chatCompletions(target: {
  url: string;
  headers: Record<string, string>;
  options: JsonObject;
}): Generate {
  return async ({ system, messages, tools }, listener) => {
    const functions = tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    }));
    const body = {
      ...target.options,
      stream: true,
      stream_options: { include_usage: true },
      messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map(toWire)],
      tools: functions.length > 0 ? functions : undefined,
    };

    const reader = new ChunkReader(listener);
    await postForEvents(target, body, listener.signal, (data) => reader.read(data));
    return reader.finish();
  };
}

class ChunkReader {
  readonly #listener: ReplyListener;
  readonly #reply = emptyReply();
  readonly #callsByIndex = new Map<number | undefined, ModelReply['calls'][number]>();
  #reasoning = '';
  #finished = false;

  constructor(listener: ReplyListener) {
    this.#listener = listener;
  }

  read(data: string): void {
    if (data === '[DONE]') return;
    const chunk: Chunk = JSON.parse(data);
    if (chunk.error) {
      throw new ProviderError(Number(chunk.error.code) || 500, JSON.stringify(chunk.error));
    }
    if (chunk.usage) {
      this.#reply.usage = {
        input_tokens: chunk.usage.prompt_tokens ?? 0,
        output_tokens: chunk.usage.completion_tokens ?? 0,
      };
    }

    const { delta, finish_reason: finishReason } = chunk.choices?.[0] ?? {};
    const reasoning = delta?.reasoning_content ?? delta?.reasoning;
    if (typeof reasoning === 'string') {
      this.#reasoning += reasoning;
      this.#listener.onDelta('reasoning', reasoning);
    }
    const text = delta?.content || delta?.refusal;
    if (typeof text === 'string') {
      this.#reply.text += text;
      this.#listener.onDelta('text', text);
    }
    for (const call of delta?.tool_calls ?? []) this.#readCall(call);

    if (finishReason === 'error') throw new ProviderError(500, 'The model finished in error.');
    if (finishReason) {
      this.#finished = true;
      this.#reply.cutShort = finishReason === 'length' || finishReason === 'content_filter';
    }
  }

  finish(): ModelReply {
    if (!this.#finished) throw new Error('The stream ended without a finish reason.');
    if (this.#reasoning) this.#reply.reasoning = [{ text: this.#reasoning }];
    return this.#reply;
  }

  #readCall({ index, id, function: part }: CallDelta): void {
    let call = this.#callsByIndex.get(index);
    // Some servers give every call the same index, and tell them apart by id.
    if (!call || (id && part?.name && id !== call.id)) {
      call = { id: id ?? '', name: '', input: '' };
      this.#callsByIndex.set(index, call);
      this.#reply.calls.push(call);
    }
    call.name ||= part?.name ?? '';
    call.input += part?.arguments ?? '';
    this.#listener.onDelta('arguments', `${part?.name ?? ''}${part?.arguments ?? ''}`);
  }
}

function toWire(message: Message): JsonObject {
  if (message.role === 'user') return { role: 'user', content: message.text };
  if (message.role === 'tool') {
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  }
  if (message.calls.length === 0) return { role: 'assistant', content: message.text };
  return {
    role: 'assistant',
    content: message.text || null,
    tool_calls: message.calls.map(({ id, name, args }) => ({
      type: 'function',
      id,
      function: { name, arguments: JSON.stringify(args) },
    })),
  };
}
