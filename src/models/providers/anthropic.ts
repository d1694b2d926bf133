import { type Environment, type Provider, temperatureFrom } from '../provider.ts';
import { fromAiSdk } from './ai-sdk.ts';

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
        async () => {
          const { createAnthropic } = await import('@ai-sdk/anthropic');
          return createAnthropic({ baseURL, apiKey })(model);
        },
        { temperature },
      ),
  };
}
