import {
  APICallError,
  type LanguageModelV4,
  type LanguageModelV4CallOptions,
  type LanguageModelV4Message,
  type LanguageModelV4StreamPart,
  type SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { Message } from '../../contract/messages.ts';
import { emptyReply, type Generate, type ModelReply, ProviderError } from '../../contract/model.ts';
import type { ModelHints } from '../../contract/worker-protocol.ts';
import { condensedFetch, type StreamFormat } from './condensed-fetch.ts';

export interface CallSettings extends Pick<
  LanguageModelV4CallOptions,
  'temperature' | 'providerOptions'
> {
  /** Marks the system prompt and the latest message, so that all before each is cached. */
  cacheMark?: SharedV4ProviderOptions;
}

/** Runs an AI SDK model at its `doStream` level. Its package is loaded on first use. */
export function fromAiSdk(
  load: (fetch: typeof globalThis.fetch) => Promise<LanguageModelV4>,
  format: StreamFormat,
  settingsFor: (hints: ModelHints) => CallSettings,
): Generate {
  return async ({ system, messages, tools, hints = {} }, listener) => {
    let streamed = 0;
    const model = await load(
      condensedFetch(format, {
        signal: listener.signal,
        onDelta(kind, text) {
          if (kind === 'text') streamed += text.length;
          listener.onDelta(kind, text);
        },
      }),
    );
    const { cacheMark, ...options } = settingsFor(hints);
    const prompt = messages.map(toPromptMessage);
    const latest = prompt.at(-1);
    if (latest) latest.providerOptions = cacheMark;
    if (system) prompt.unshift({ role: 'system', content: system, providerOptions: cacheMark });
    try {
      const { stream } = await model.doStream({
        ...options,
        prompt,
        // Strict mode would refuse most MCP schemas.
        tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
        abortSignal: listener.signal,
      });
      const reply = await collectReply(stream);
      // The SDK finds text in other events too, such as a refusal.
      listener.onDelta('text', reply.text.slice(streamed));
      return reply;
    } catch (error) {
      if (!APICallError.isInstance(error) || !error.statusCode || error.statusCode < 400) {
        throw error;
      }
      const retryAfter = error.responseHeaders?.['retry-after'];
      throw new ProviderError(error.statusCode, error.message, retryAfter);
    }
  };
}

async function collectReply(stream: AsyncIterable<LanguageModelV4StreamPart>): Promise<ModelReply> {
  const reply = emptyReply();
  const reasoning = new Map<string, ModelReply['reasoning'][number]>();

  for await (const part of stream) {
    switch (part.type) {
      case 'text-delta':
        reply.text += part.delta;
        break;
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const delta = part.type === 'reasoning-delta' ? part.delta : '';
        const block = reasoning.get(part.id);
        reasoning.set(part.id, {
          text: (block?.text ?? '') + delta,
          metadata: part.providerMetadata ?? block?.metadata,
        });
        break;
      }
      case 'tool-call':
        reply.calls.push({ id: part.toolCallId, name: part.toolName, input: part.input });
        break;
      case 'error':
        throw part.error instanceof Error ? part.error : new Error(JSON.stringify(part.error));
      case 'finish': {
        const { unified, raw } = part.finishReason;
        // The SDK reports a finish of its own making when a stream simply ends.
        const madeUp = unified === 'interrupted' || (unified === 'other' && raw === undefined);
        if (madeUp || unified === 'error') break;
        reply.reasoning = [...reasoning.values()];
        reply.cutShort = unified === 'length' || unified === 'content-filter';
        reply.usage = {
          input_tokens: part.usage.inputTokens.total ?? 0,
          output_tokens: part.usage.outputTokens.total ?? 0,
        };
        return reply;
      }
      default:
    }
  }
  throw new Error('The stream ended without a finish reason.');
}

function toPromptMessage(message: Message): LanguageModelV4Message {
  const text = { type: 'text', text: message.text } as const;
  if (message.role === 'user') return { role: 'user', content: [text] };

  if (message.role === 'tool') {
    const output = { type: message.isError ? 'error-text' : 'text', value: message.text } as const;
    return {
      role: 'tool',
      content: [
        { type: 'tool-result', toolCallId: message.callId, toolName: message.name, output },
      ],
    };
  }

  const reasoning = (message.reasoning ?? []).map((block) => ({
    type: 'reasoning' as const,
    text: block.text,
    providerOptions: block.metadata as SharedV4ProviderOptions | undefined,
  }));
  const calls = message.calls.map((call) => ({
    type: 'tool-call' as const,
    toolCallId: call.id,
    toolName: call.name,
    input: call.args,
  }));
  return { role: 'assistant', content: [...reasoning, ...(message.text ? [text] : []), ...calls] };
}
