import { describe, expect, test } from 'vitest';
import { say } from '../../src/conformance/rig/script.ts';
import { createProviders, pickDefaultProvider } from '../../src/models/providers/index.ts';
import { SERVICES } from './services.ts';
import { startGateway } from './stand-in.ts';

/** The one request that a service is sent. */
async function sent(name, { request, ...settings } = {}) {
  const { ask, requests } = await startGateway(SERVICES[name], [say('Ok')], settings);
  await ask(request);
  return requests[0];
}

describe('the default provider', () => {
  test.each([
    [{}, undefined],
    [{ AWS_REGION: 'eu-west-1', AWS_ACCESS_KEY_ID: 'k', AWS_PROFILE: 'p' }, undefined],
    [{ GOOGLE_CLOUD_PROJECT: 'p', GOOGLE_APPLICATION_CREDENTIALS: 'key.json' }, undefined],
    [{ OLLAMA_HOST: '0.0.0.0', AZURE_OPENAI_API_KEY: 'k' }, undefined],
    [{ AWS_REGION: 'eu-west-1', GROQ_API_KEY: 'k' }, 'groq'],
    [{ AWS_BEDROCK_MODEL_ID: 'm' }, 'aws-bedrock'],
    [{ LLM_PROVIDER: 'aws-bedrock', OPENAI_API_KEY: 'k' }, 'aws-bedrock'],
    [{ GOOGLE_CLOUD_PROJECT: 'p', VERTEXAI_MODEL_NAME: 'm' }, 'gcp-vertexai'],
    [{ GOOGLE_API_KEY: 'k' }, 'google-gemini'],
    [{ AZURE_OPENAI_API_KEY: 'k', AZURE_OPENAI_ENDPOINT: 'http://127.0.0.1' }, 'azure-openai'],
    [{ OLLAMA_MODEL_NAME: 'm' }, 'ollama'],
  ])('of %j is %s', (env, name) => {
    expect(pickDefaultProvider(createProviders(env), env)).toBe(name);
  });
});

test.each([
  { GROQ_TEMPERATURE: 'warm' },
  { AZURE_OPENAI_ENDPOINT: 'example.test' },
  { AWS_BEDROCK_READ_TIMEOUT: '0' },
  { AWS_BEDROCK_ENABLE_PROMPT_CACHE: 'maybe' },
  { VERTEXAI_THINKING_BUDGET: '100', VERTEXAI_THINKING_ENABLED: 'true' },
  { OPENAI_REASONING_EFFORT: 'heroic' },
  { OLLAMA_HOST: 'no such host' },
])('%j is refused at start-up, by name', (env) => {
  expect(() => createProviders(env)).toThrow(`${Object.keys(env)[0]} must be`);
});

describe('thinking and effort', () => {
  const thinking = (prefix) => ({
    [`${prefix}_THINKING_ENABLED`]: 'true',
    [`${prefix}_THINKING_BUDGET`]: '2048',
  });
  const claude = { thinking: { type: 'enabled', budget_tokens: 2048 } };
  const gemini = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });

  test.each([
    ['anthropic-claude', thinking('ANTHROPIC'), claude],
    ['aws-bedrock, Messages', thinking('AWS_BEDROCK'), claude],
    ['gcp-vertexai', thinking('VERTEXAI'), gemini({ includeThoughts: true, thinkingBudget: 2048 })],
    ['google-gemini', { GOOGLE_REASONING_EFFORT: 'max' }, gemini({ thinkingLevel: 'high' })],
    [
      'anthropic-claude',
      { ANTHROPIC_REASONING_EFFORT: 'low' },
      { output_config: { effort: 'low' } },
    ],
    [
      'openai, Responses',
      { OPENAI_REASONING_EFFORT: 'low', OPENAI_REASONING_SUMMARY: 'auto' },
      { reasoning: { effort: 'low', summary: 'auto' }, store: false },
    ],
    [
      'azure-openai, Chat Completions',
      { AZURE_OPENAI_REASONING_EFFORT: 'low' },
      { reasoning_effort: 'low' },
    ],
    [
      'aws-bedrock, Converse',
      { AWS_BEDROCK_REASONING_EFFORT: 'low' },
      { additionalModelRequestFields: { reasoningConfig: { maxReasoningEffort: 'low' } } },
    ],
    ['groq', { GROQ_REASONING_EFFORT: 'low' }, { reasoning_effort: 'low' }],
    ['ollama', { OLLAMA_THINKING_ENABLED: 'false' }, { think: false }],
  ])('%s follows %j, whatever the harness wishes', async (name, env, expected) => {
    const request = { hints: { effort: 'medium' } };
    const { body } = await sent(name, { env, request });
    expect(body).toMatchObject(expected);
  });

  const wish = { hints: { effort: 'high', thinking: 'adaptive' } };

  test.each([
    ['anthropic-claude', { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } }],
    ['openai, Responses', { reasoning: { effort: 'high' } }],
    ['google-gemini', gemini({ includeThoughts: true, thinkingLevel: 'high' })],
    ['groq', { reasoning_effort: 'high' }],
  ])("%s grants a harness's wish", async (name, expected) => {
    expect((await sent(name, { request: wish })).body).toMatchObject(expected);
  });

  test.each([
    ['openai, Chat Completions', 'gpt-4o'],
    ['google-gemini', 'gemini-2.0-flash'],
    ['aws-bedrock, Converse', 'meta.llama3-3-70b-instruct-v1:0'],
    ['groq', 'llama-3.3-70b-versatile'],
    ['ollama', 'llama3.2'],
  ])('%s keeps the wish from %s, which would refuse it', async (name, id) => {
    expect((await sent(name, { id, request: wish })).raw).not.toMatch(/think|effort|reasoning/i);
  });

  test.each([
    ['anthropic-claude', thinking('ANTHROPIC')],
    ['openai, Responses', {}],
    ['azure-openai, Chat Completions', { AZURE_OPENAI_REASONING_EFFORT: 'low' }],
  ])('%s sends no temperature to a model that reasons', async (name, env) => {
    expect((await sent(name, { env })).body).not.toHaveProperty('temperature');
  });

  test('an effort that is set for OpenAI leaves its older models alone', async () => {
    const env = { OPENAI_REASONING_EFFORT: 'low' };
    const { body } = await sent('openai, Chat Completions', { id: 'gpt-4o', env });
    expect(body).not.toHaveProperty('reasoning_effort');
    expect(body.temperature).toBe(0);
  });
});

describe('prompt caching', () => {
  const on = { AWS_BEDROCK_ENABLE_PROMPT_CACHE: 'true' };
  const wish = { hints: { cachePrompt: true } };

  test.each([
    ['anthropic-claude', {}, {}, 2],
    ['anthropic-claude', {}, { tools: [] }, 0],
    ['anthropic-claude', { ANTHROPIC_ENABLE_PROMPT_CACHE: 'false' }, wish, 0],
    ['aws-bedrock, Messages', {}, {}, 0],
    ['aws-bedrock, Messages', {}, wish, 2],
    ['aws-bedrock, Messages', on, {}, 2],
    ['aws-bedrock, Converse', {}, wish, 0],
    ['aws-bedrock, Converse', on, {}, 2],
  ])('%s with %j and %j has %i marks', async (name, env, request, marks) => {
    const { raw } = await sent(name, { env, request });
    expect(raw.match(/"cache_control"|"cachePoint"/g) ?? []).toHaveLength(marks);
  });
});

test.each(Object.keys(SERVICES))(
  '%s hears of strict tools only if it defaults to them',
  async (name) => {
    const { raw } = await sent(name);
    expect(raw.match(/"strict":\w+/)?.[0]).toBe(
      name.endsWith('Responses') ? '"strict":false' : undefined,
    );
  },
);

test('Azure without a dated version uses its v1 API, and needs a deployment', async () => {
  const name = 'azure-openai, Chat Completions';
  const env = { AZURE_OPENAI_API_VERSION: '', AZURE_OPENAI_DEPLOYMENT: 'usual' };
  expect(await sent(name, { id: '', env })).toMatchObject({
    path: '/openai/v1/chat/completions',
    body: { model: 'usual' },
  });
  await expect(sent(name, { id: '' })).rejects.toThrow('set AZURE_OPENAI_DEPLOYMENT');
});

test('Ollama is told the context size, and not to cut the prompt', async () => {
  expect((await sent('ollama')).body).toMatchObject({
    options: { num_ctx: 32_768 },
    truncate: false,
    shift: false,
  });
  expect((await sent('ollama', { window: 9000 })).body.options.num_ctx).toBe(9000);
});
