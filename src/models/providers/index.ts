import type { Environment } from '../../contract/model.ts';
import type { Provider } from '../provider.ts';
import { anthropicProvider } from './anthropic.ts';
import { demoProvider } from './demo.ts';
import { openAiProvider } from './openai.ts';

export const DEMO_PROVIDER = 'demo';

export function createProviders(env: Environment): Map<string, Provider> {
  return new Map([
    ['openai', openAiProvider(env)],
    ['anthropic-claude', anthropicProvider(env)],
    [DEMO_PROVIDER, demoProvider],
  ]);
}

/** `LLM_PROVIDER`, else the first real provider whose variables are set. */
export function pickDefaultProvider(
  providers: ReadonlyMap<string, Provider>,
  env: Environment,
): string | undefined {
  if (!env.LLM_PROVIDER) {
    return providers
      .keys()
      .find((name) => name !== DEMO_PROVIDER && providers.get(name)?.configured);
  }
  if (providers.has(env.LLM_PROVIDER)) return env.LLM_PROVIDER;
  throw new Error(`LLM_PROVIDER must be one of ${[...providers.keys()].join(', ')}.`);
}
