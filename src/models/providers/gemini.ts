import type { Environment } from '../../contract/model.ts';
import type { Provider } from '../provider.ts';
import { GEMINI_DEFAULTS, geminiModels } from './gemini-model.ts';
import { keyFrom, urlFrom } from './variables.ts';

export function geminiProvider(env: Environment): Provider {
  const apiKey = keyFrom(env, 'GOOGLE_API_KEY') || keyFrom(env, 'GEMINI_API_KEY');
  const host = urlFrom(env, 'GOOGLE_GEMINI_BASE_URL');
  const baseURL = `${host ?? 'https://generativelanguage.googleapis.com'}/v1beta`;

  return {
    configured: apiKey !== '',
    keyVariable: env.GEMINI_API_KEY && !env.GOOGLE_API_KEY ? 'GEMINI_API_KEY' : 'GOOGLE_API_KEY',
    secrets: [apiKey],
    defaultModel: env.GOOGLE_GEMINI_MODEL_NAME || GEMINI_DEFAULTS.model,
    contextWindow: GEMINI_DEFAULTS.contextWindow,
    open: geminiModels(env, 'GOOGLE', async () => ({ baseURL, apiKey })),
  };
}
