import type { Environment } from '../../contract/model.ts';
import type { ModelHints } from '../../contract/worker-protocol.ts';
import { type Provider, temperatureFrom } from '../provider.ts';
import { type CallSettings, fromAiSdk } from './ai-sdk.ts';
import type { Piece, StreamFormat } from './condensed-fetch.ts';

const PIECES: Record<string, Pick<Piece, 'kind' | 'key'>> = {
  text_delta: { kind: 'text', key: 'text' },
  thinking_delta: { kind: 'reasoning', key: 'thinking' },
  input_json_delta: { kind: 'arguments', key: 'partial_json' },
};

const FORMAT: StreamFormat<{ type: string; index?: number; delta?: { type?: string } }> = {
  pieceOf({ index: block, delta: holder }) {
    const piece = PIECES[holder?.type ?? ''];
    return piece && holder && { kind: piece.kind, key: piece.key, block, holder };
  },
  isLast: ({ type }) => type === 'message_stop' || type === 'error',
};

export function anthropicProvider(env: Environment): Provider {
  const apiKey = env.ANTHROPIC_API_KEY?.trim() ?? '';
  // Anthropic's own clients take this variable without the version, the AI SDK with it.
  const baseURL = (env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com').replace(
    /(\/v1)?\/*$/,
    '/v1',
  );
  const temperature = temperatureFrom(env, 'ANTHROPIC_TEMPERATURE');

  return {
    configured: apiKey !== '',
    keyVariable: 'ANTHROPIC_API_KEY',
    secrets: [apiKey],
    defaultModel: env.ANTHROPIC_MODEL_NAME || 'claude-sonnet-4-6',
    contextWindow: 200_000,
    open: (model) =>
      fromAiSdk(
        async (fetch) => {
          const { createAnthropic } = await import('@ai-sdk/anthropic');
          return createAnthropic({ baseURL, apiKey, fetch })(model);
        },
        FORMAT,
        (hints) => settingsFor(hints, temperature),
      ),
  };
}

function settingsFor(
  { thinking, effort, cachePrompt }: ModelHints,
  temperature: number,
): CallSettings {
  const cacheMark = cachePrompt
    ? { anthropic: { cacheControl: { type: 'ephemeral' } } }
    : undefined;
  if (!thinking) return { cacheMark, temperature, providerOptions: { anthropic: { effort } } };

  // A model that thinks takes no temperature.
  const mode =
    thinking === 'adaptive'
      ? { type: 'adaptive', display: 'summarized' }
      : { type: 'enabled', budgetTokens: thinking };
  return { cacheMark, providerOptions: { anthropic: { effort, thinking: mode } } };
}
