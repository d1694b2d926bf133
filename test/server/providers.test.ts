import { describe, expect, test } from 'vitest';
import { call, calls, historyOf, say } from '../../src/conformance/rig/script.ts';
import { API_KEY } from '../../src/conformance/rig/world.ts';
import { startEngine } from '../support/engine.ts';

const MODELS = [
  { path: '/v1/chat/completions', id: 'mock-1', provider: 'openai', variable: 'OPENAI_API_KEY' },
  { path: '/v1/responses', id: 'gpt-5.4', provider: 'openai', variable: 'OPENAI_API_KEY' },
  {
    path: '/v1/messages',
    id: 'claude-sonnet-4-6',
    provider: 'anthropic-claude',
    variable: 'ANTHROPIC_API_KEY',
  },
];

describe.each(MODELS)('$provider over $path', ({ path, id, provider, variable }) => {
  const start = (script, settings) =>
    startEngine({ script, agent: { model: { id, provider } }, ...settings });

  test('streams reasoning, text and calls, and sends the results back', async () => {
    const engine = await start([
      {
        reasoning: 'Hmm.',
        text: ['Let me ', 'look.'],
        tool_calls: [call('tracker_get_issue', { id: 7 }), call('tracker_broken')],
      },
      say('Slow.'),
    ]);
    const run = await engine.turn('What is 7?');

    expect(run).toMatchObject({ end: 'run.completed', text: 'Let me look.Slow.' });
    expect(run.of('reasoning.delta')).toEqual([{ text: 'Hmm.' }]);
    expect(run.of('usage.updated').at(-1).usage).toEqual({ input_tokens: 22, output_tokens: 14 });
    expect(engine.tracker.sortedCalls()).toEqual(['broken {}', 'get_issue {"id":7}']);

    const { headers, ...second } = engine.model.requests[1];
    expect(second).toMatchObject({ path, model: id, stream: true });
    expect(headers.authorization ?? headers['x-api-key']).toContain(API_KEY);
    for (const text of [
      'You help with the issue tracker.',
      'Let me look.',
      'login page is slow',
      'database is offline',
    ]) {
      expect(JSON.stringify(second)).toContain(text);
    }
    expect(JSON.stringify(second).includes('signed')).toBe(path !== '/v1/chat/completions');
  });

  test('a passing failure is retried', async () => {
    const engine = await start([{ status: 529 }, say('Ok')], { limits: { model_retries: 1 } });
    expect(await engine.turn('Hi')).toMatchObject({ end: 'run.completed', text: 'Ok' });
  });

  test.each([
    [401, 'model_rejected', variable],
    [404, 'model_rejected', `no model '${id}'`],
    [400, 'model_rejected', 'HTTP 400'],
  ])(
    'HTTP %i is explained at once, without the words of the provider',
    async (status, code, hint) => {
      const body = {
        type: 'error',
        error: { type: 'x', message: status === 401 ? `Bad key ${API_KEY}` : 'internal detail' },
      };
      const engine = await start([{ status, body }], { limits: { model_retries: 3 } });
      const { data } = await engine.turn('Hi');

      expect(data).toEqual({ code, message: expect.stringContaining(hint) });
      expect(data.message).not.toContain('internal detail');
      expect(engine.logs.join('')).not.toContain(API_KEY);
      expect(engine.model.requests).toHaveLength(1);
    },
  );

  test.each(['end', 'reset'])(
    'a stream that stops (%s) is a failure, not a short answer',
    async (cut) => {
      const engine = await start([{ text: ['Half'], chunk_delay_ms: 50, cut }]);
      expect((await engine.turn('Hi')).data.code).toBe('model_stream_broken');
    },
  );

  test('an answer that hits the output limit says so', async () => {
    const engine = await start([{ text: ['Half'], finish_reason: 'length' }]);
    expect((await engine.turn('Hi')).of('warning')).toMatchObject([{ code: 'answer_cut_short' }]);
  });
});

test('reasoning goes back only to the model that wrote it', async () => {
  const claude = (id) => ({ agent: { model: { id, provider: 'anthropic-claude' } } });
  const engine = await startEngine({
    script: () => ({ reasoning: 'Private.', text: ['Ok'] }),
    ...claude('claude-a'),
  });
  await engine.turn('one');
  await engine.reconfigure(claude('claude-b'));
  await engine.turn('two');
  expect(JSON.stringify(engine.model.requests[1])).not.toContain('Private.');
});

test('blank messages and replies do not block later turns', async () => {
  const engine = await startEngine({ script: [say(), say('Ok')] });
  await engine.chat('start', { message: '' });
  await engine.chat('start', { message: 'half a pair \ud83d' });
  expect(historyOf(engine.model.requests[1])).toEqual([
    'user: (empty)',
    'user: half a pair \ufffd',
  ]);
});

test('an agent that names no model gets the one in the environment, or an error that says what to set', async () => {
  const settings = { script: [say('Ok')], agent: { model: undefined } };
  const engine = await startEngine({
    ...settings,
    env: { OPENAI_API_KEY: '', OPENAI_MODEL_NAME: 'local-1' },
  });
  await engine.turn('Hi');
  expect(engine.model.requests[0].model).toBe('local-1');
  expect(engine.model.requests[0].headers.authorization).toBeUndefined();

  const bare = await startEngine({
    ...settings,
    env: { OPENAI_API_KEY: '', OPENAI_ENDPOINT: '', ANTHROPIC_API_KEY: '' },
  });
  expect(await bare.chat('start', { message: 'Hi' })).toMatchObject([
    {
      event: 'error',
      data: {
        error: expect.stringMatching(/^Agent has no LLM provider configured.*OPENAI_API_KEY/),
      },
    },
  ]);
});

test('a model that never stops is stopped', async () => {
  const endless = await startEngine({
    script: [say(...Array.from({ length: 110 }, () => 'x'.repeat(10_000)))],
  });
  expect((await endless.turn('Hi')).data.code).toBe('limit_exceeded');

  const looping = await startEngine({ script: () => calls(call('ls')) });
  expect((await looping.turn('Hi')).data.message).toContain('200 model steps');
});

test('Chat Completions as compatible servers really write it', async () => {
  const chunk = (delta) => ({ choices: [{ delta }] });
  const whole = (id, rest) => ({
    function: { name: 'tracker_get_issue', arguments: { id } },
    ...rest,
  });
  const engine = await startEngine({
    script: [
      {
        raw: [
          chunk({ reasoning_content: 'Hmm.' }),
          chunk({ tool_calls: [whole(1, { extra_content: { signature: 's' } }), whole(2)] }),
          '[DONE]',
        ],
      },
      { raw: [chunk({ content: [{ type: 'text', text: 'In parts' }] }), '[DONE]'] },
    ],
  });

  expect(await engine.turn('Go')).toMatchObject({ end: 'run.completed', text: 'In parts' });
  expect(engine.tracker.sortedCalls()).toEqual(['get_issue {"id":1}', 'get_issue {"id":2}']);
  expect(engine.model.requests[1].messages[2]).toMatchObject({
    reasoning_content: 'Hmm.',
    tool_calls: [{ extra_content: { signature: 's' } }, {}],
  });
});

test('a rate limit and a dead endpoint are told apart, and no key is logged', async () => {
  const engine = await startEngine({
    script: [{ status: 429, body: { error: `Slow down, ${API_KEY}` } }],
  });
  expect((await engine.chat('start', { message: 'Hi' }))[0].data.error).toContain(
    'rate limit or quota',
  );
  engine.model.stop();
  expect((await engine.chat('start', { message: 'Hi' }))[0].data.error).toContain(
    'could not be reached',
  );
  expect(engine.logs.join('')).toContain('Slow down, [redacted]');
});
