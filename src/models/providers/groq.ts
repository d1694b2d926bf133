import type { Environment } from '../../contract/model.ts';
import type { Provider } from '../provider.ts';
import { chatCompletions } from './chat-completions.ts';
import { atMostHigh, effortFrom, keyFrom, numberFrom, urlFrom } from './variables.ts';

export function groqProvider(env: Environment): Provider {
  const apiKey = keyFrom(env, 'GROQ_API_KEY');
  const host = urlFrom(env, 'GROQ_BASE_URL')?.replace(/\/openai\/v1$/, '');
  const target = {
    url: `${host ?? 'https://api.groq.com'}/openai/v1/chat/completions`,
    headers: { authorization: `Bearer ${apiKey}` },
  };
  const temperature = numberFrom(env, 'GROQ_TEMPERATURE');
  const effort = effortFrom(env, 'GROQ');

  return {
    configured: apiKey !== '',
    keyVariable: 'GROQ_API_KEY',
    secrets: [apiKey],
    defaultModel: env.GROQ_MODEL_NAME || 'openai/gpt-oss-120b',
    contextWindow: 128_000,
    open: (model) =>
      chatCompletions(target, (hints) => {
        // Groq refuses an effort for a model that has no such levels.
        const wished = model.includes('gpt-oss') ? hints.effort : undefined;
        return { model, temperature, reasoning_effort: atMostHigh(effort ?? wished) };
      }),
  };
}
