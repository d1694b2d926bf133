import { z } from 'zod';
import { parseJsonObject } from '../../contract/json.ts';
import type { Environment } from '../../contract/model.ts';
import { type Provider, temperatureFrom } from '../provider.ts';
import { fromAiSdk } from './ai-sdk.ts';
import { chatCompletions } from './chat-completions.ts';
import type { Piece, StreamFormat } from './condensed-fetch.ts';

const OPENAI_URL = 'https://api.openai.com/v1';

/** These take no temperature, and keep their reasoning across steps only on the Responses API. */
const REASONING_MODEL = /^(gpt-[5-9]|o\d)/;

const KINDS: Record<string, Piece['kind']> = {
  'response.output_text.delta': 'text',
  'response.reasoning_summary_text.delta': 'reasoning',
  'response.function_call_arguments.delta': 'arguments',
};

const RESPONSES: StreamFormat<{ type: string; item_id?: string }> = {
  pieceOf(holder) {
    const kind = KINDS[holder.type];
    return kind && { kind, key: 'delta', block: holder.item_id, holder };
  },
  isLast: ({ type }) => /^(response\.(completed|incomplete|failed)|error)$/.test(type),
};

export function openAiProvider(env: Environment): Provider {
  const endpoint = env.OPENAI_ENDPOINT || env.OPENAI_BASE_URL;
  const baseURL = (endpoint || OPENAI_URL).replace(/\/+$/, '');
  if (!/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL)) {
    throw new Error('OPENAI_ENDPOINT must be a URL, such as http://localhost:11434/v1.');
  }
  const apiKey = env.OPENAI_API_KEY?.trim() ?? '';
  const headers = extraHeaders(env);
  const temperature = temperatureFrom(env, 'OPENAI_TEMPERATURE');
  const user = env.OPENAI_USER || undefined;

  return {
    configured: Boolean(apiKey || endpoint),
    keyVariable: 'OPENAI_API_KEY',
    secrets: [apiKey, ...Object.values(headers)],
    // Compatible servers rarely speak the Responses API, so their default must not ask for it.
    defaultModel: env.OPENAI_MODEL_NAME || (baseURL === OPENAI_URL ? 'gpt-5.4-mini' : 'gpt-4o'),
    contextWindow: 128_000,

    open(model) {
      const reasons = REASONING_MODEL.test(model);
      const sampling = reasons && temperature === 0 ? {} : { temperature };
      const useResponses = env.OPENAI_USE_RESPONSES
        ? /^(true|1|yes)$/i.test(env.OPENAI_USE_RESPONSES)
        : reasons;
      if (!useResponses) {
        return chatCompletions({
          url: `${baseURL}/chat/completions`,
          headers: { ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...headers },
          options: { model, user, ...sampling },
        });
      }
      return fromAiSdk(
        async (fetch) => {
          const { createOpenAI } = await import('@ai-sdk/openai');
          return createOpenAI({ baseURL, apiKey, headers, fetch }).responses(model);
        },
        RESPONSES,
        // The transcript holds the conversation, so the provider need keep nothing.
        () => ({ ...sampling, providerOptions: { openai: { store: false, user } } }),
      );
    },
  };
}

function extraHeaders(env: Environment): Record<string, string> {
  const headers = z
    .record(z.string(), z.string())
    .safeParse(parseJsonObject(env.OPENAI_DEFAULT_HEADERS || '{}'));
  if (!headers.success) throw new Error('OPENAI_DEFAULT_HEADERS must be a JSON object of strings.');
  return headers.data;
}
