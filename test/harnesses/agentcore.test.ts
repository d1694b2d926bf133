import { describe, expect, onTestFinished, test } from 'vitest';
import { APPROVE, TOKEN } from '../../src/conformance/rig/api.ts';
import { listen } from '../../src/conformance/rig/loopback.ts';
import { call, calls, say, systemPromptOf } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { profileSchema, reachesAws } from '../../src/harnesses/agentcore/profile.ts';
import { Refusal } from '../../src/harnesses/agentcore/stand-in/refusal.ts';
import {
  STAND_IN_ENV,
  STAND_IN_PROFILE,
  startStandIn,
} from '../../src/harnesses/agentcore/stand-in/server.ts';
import { healthOf, runCommand, startEngine } from '../support/engine.ts';

const SAVED = { agent_id: 'saved' };
const LESSER_ROLE = 'arn:aws:iam::123456789012:role/lesser';

/** An engine with a profile of each kind, and a stand-in that holds the operator's shared harness. */
async function start(script = () => say('Ok')) {
  const aws = await startStandIn();
  onTestFinished(aws.stop);
  const shared = aws.harnesses.create({ harnessName: 'operators', executionRoleArn: 'role' });
  aws.harnesses.get(shared.harnessId);

  const env = { ...STAND_IN_ENV, HARNESS_ENGINE_AGENTCORE_ENDPOINT_URL: aws.url };
  const engine = await startEngine({ script, env });
  const model = {
    model_id: 'mock-1',
    api_key_arn: STAND_IN_PROFILE.api_key_arn,
    api_base: `${engine.model.url}/v1`,
  };
  const profiles = {
    own: { ...STAND_IN_PROFILE, ...model },
    lesser: { ...STAND_IN_PROFILE, ...model, execution_role_arn: LESSER_ROLE },
    shared: { arn: shared.arn, ...model },
  };
  const harnesses = { agentcore: { profiles } };
  engine.writeConfig({ harnesses });
  await engine.restart();

  function save({ system = 'First', profile_id = 'own', id = 'agentcore', ...preconditions } = {}) {
    const tools = { bindings: [{ tool_id: 'tracker.*' }] };
    const blueprint = {
      id: 'saved',
      name: 'Saved',
      harness: { id, profile_id },
      prompt: { system },
      tools,
    };
    return engine.request('PUT', '/agents/saved', { blueprint, ...preconditions });
  }
  return {
    ...engine,
    aws,
    harnesses,
    save,
    remove: () => engine.request('DELETE', '/agents/saved'),
    owned: () => [...aws.harnesses.all.values()].filter((harness) => harness !== shared),
    invocations: () => aws.requests.filter(({ url }) => url.pathname === '/harnesses/invoke'),
  };
}

const readyWith = (text) => [{ status: 'READY', systemPrompt: [{ text }] }];

describe('a per_agent profile', () => {
  test('gives an agent one harness, updated in place, and deleted with it', async () => {
    const engine = await start();
    const saves = await Promise.all([engine.save(), engine.save()]);
    expect(saves.map(({ status }) => status)).toEqual([200, 200]);
    expect(engine.owned()).toMatchObject(readyWith('First'));
    const [{ arn }] = engine.owned();
    await engine.turn('Hi', SAVED);

    await engine.restart();
    await engine.save({ system: 'Second' });
    expect(engine.owned()).toMatchObject([{ arn, ...readyWith('Second')[0] }]);
    expect(engine.aws.requests.filter(({ method }) => method === 'PATCH')).toHaveLength(1);

    await engine.turn('Still?', SAVED);
    await engine.turn('Hi', { ...SAVED, conversation_id: 'c2' });
    expect(engine.model.requests.map(systemPromptOf)).toEqual(['First', 'First', 'Second']);

    await engine.save({ id: 'strands', profile_id: 'default' });
    expect((await engine.turn('Still?', SAVED)).of('run.started')).toMatchObject([
      { harness_id: 'agentcore' },
    ]);
    expect((await engine.remove()).data.deleted).toBe(true);
    expect(engine.owned()).toEqual([]);
  });

  test('publishes a version only once its harness is ready', async () => {
    const engine = await start();
    const ready = latch();
    engine.aws.hooks.before = async ({ method }) => {
      if (method === 'GET' && engine.owned().length > 0) await ready.opened;
    };
    const saving = engine.save();
    await expect.poll(engine.owned).toMatchObject([{ status: 'CREATING' }]);
    expect((await engine.submit({ ...SAVED, message: 'Hi' })).code).toBe('agent_not_runnable');

    ready.open();
    expect((await saving).status).toBe(200);
  });

  test('a failed create fails the save and leaves nothing, and so does a conflict', async () => {
    const engine = await start();
    expect((await engine.save({ expected_revision: 3 })).code).toBe('agent_revision_conflict');
    engine.aws.harnesses.failing.add('CREATE');

    expect(await engine.save()).toMatchObject({ status: 502, code: 'provisioning_failed' });
    expect(engine.owned()).toEqual([]);
    expect((await engine.request('GET', '/agents/saved')).status).toBe(404);
  });

  test('a failed update is changed back, and the earlier version still runs', async () => {
    const engine = await start();
    await engine.save();
    engine.aws.hooks.before = async ({ method, body }) => {
      if (method !== 'PATCH') return;
      engine.aws.harnesses.failing[body.systemPrompt[0].text === 'Second' ? 'add' : 'delete'](
        'UPDATE',
      );
    };

    expect((await engine.save({ system: 'Second' })).status).toBe(502);
    expect(engine.owned()).toMatchObject(readyWith('First'));
    expect((await engine.turn('Hi', SAVED)).of('run.started')).toMatchObject([
      { agent_version: 1 },
    ]);
  });

  test('a failed delete keeps the agent, and can be tried again', async () => {
    const engine = await start();
    await engine.save();
    engine.aws.harnesses.failing.add('DELETE');
    expect(await engine.remove()).toMatchObject({ status: 502, code: 'provisioning_failed' });
    expect((await engine.request('GET', '/agents/saved')).status).toBe(200);

    engine.aws.harnesses.failing.clear();
    expect((await engine.remove()).data.deleted).toBe(true);
    expect(engine.owned()).toEqual([]);
  });

  test('a harness that a failed save could not take back is deleted at the next start', async () => {
    const engine = await start();
    engine.aws.hooks.before = async () => {
      if (engine.owned().length > 0) throw new Refusal('AccessDeniedException', 'Expired');
    };
    expect((await engine.save()).status).toBe(502);
    expect(engine.owned()).toHaveLength(1);

    engine.aws.hooks.before = async () => {};
    await engine.restart();
    await expect.poll(engine.owned).toEqual([]);
  });

  test('follows an agent into and out of the config file', async () => {
    const engine = await start();
    const { harnesses } = engine;
    const agent = {
      execution_harness_id: 'agentcore',
      harness_profile_id: 'own',
      system_prompt: 'Mine',
    };
    await engine.reconfigure({ harnesses, agent });
    await expect.poll(engine.owned).toMatchObject(readyWith('Mine'));

    await engine.reconfigure({ harnesses, config: { agents: [] } });
    await expect.poll(engine.owned).toEqual([]);
  });

  test("a harness that someone has deleted in AWS is made again, with the current version's role", async () => {
    const engine = await start();
    await engine.save();
    await engine.turn('Hi', SAVED);
    await engine.save({ profile_id: 'lesser' });
    engine.aws.harnesses.all.delete(engine.owned()[0].harnessId);

    expect((await engine.turn('Hi', SAVED)).data.code).toBe('harness_unavailable');
    expect((await engine.turn('Hi', SAVED)).text).toBe('Ok');
    expect(engine.owned()).toMatchObject([{ executionRoleArn: LESSER_ROLE }]);
  });

  test('a save that the control plane refuses leaves the live version running', async () => {
    const engine = await start();
    await engine.save();
    engine.aws.hooks.before = async ({ url }) => {
      if (url.pathname !== '/harnesses/invoke') throw new Refusal('AccessDeniedException', 'No');
    };
    expect((await engine.save({ system: 'Second' })).status).toBe(502);
    expect((await engine.turn('Hi', SAVED)).text).toBe('Ok');
  });
});

test('a shared harness is used and never changed', async () => {
  const engine = await start();
  await engine.save({ profile_id: 'shared' });
  expect((await engine.turn('Hi', SAVED)).text).toBe('Ok');
  await engine.remove();

  expect(engine.aws.requests).toEqual(engine.invocations());
  expect(engine.aws.harnesses.all.size).toBe(1);
});

test("clients see nothing of AWS, and AWS nothing of a caller's token or ids", async () => {
  const engine = await start([
    calls(call('tracker_close_issue', { id: 1 })),
    say('Done'),
    say('Hi'),
  ]);
  const shown = [await engine.save(), await engine.request('GET', '/harnesses')];
  const paused = await engine.turn('Close it', { ...SAVED, conversation_id: 'private é' });
  shown.push(
    paused,
    await engine.resume(paused, APPROVE, { ...SAVED, conversation_id: 'private é' }),
  );
  await engine
    .as({ 'x-harness-engine-subject': 'someone' })
    .turn('Hi', { ...SAVED, conversation_id: 'private é' });

  expect(JSON.stringify(shown)).not.toMatch(/arn:|us-east-1|harness-session/);
  expect(JSON.stringify(engine.aws.requests)).not.toMatch(new RegExp(`${TOKEN}|private|someone`));
  const sessions = engine
    .invocations()
    .map(({ headers }) => headers['x-amzn-bedrock-agentcore-runtime-session-id']);
  expect(new Set(sessions).size).toBe(3);
});

test("a run's results go back to the session that is waiting for them", async () => {
  const engine = await start([calls(call('tracker_get_issue', { id: 1 })), say('Done')]);
  await engine.save();
  await engine.turn('Look', SAVED);

  const [first, second] = engine.invocations();
  const header = 'x-amzn-bedrock-agentcore-runtime-session-id';
  expect(second.headers[header]).toBe(first.headers[header]);
  expect(second.body.messages.map(({ role }) => role)).toEqual(['assistant', 'user']);
  expect(first.body.tools).toContainEqual(
    expect.objectContaining({ type: 'inline_function', name: 'tracker_get_issue' }),
  );
});

const text = ['contentBlockDelta', { contentBlockIndex: 0, delta: { text: 'Hi' } }];
const stop = ['messageStop', { stopReason: 'end_turn' }];
const toolUse = { toolUseId: 'a', name: 'shell', type: 'server_tool_use' };

test.each([
  ['text after the end', [text, stop, text], 'harness_event_invalid'],
  [
    'arguments with no call',
    [['contentBlockDelta', { contentBlockIndex: 1, delta: { toolUse: { input: '{}' } } }]],
    'harness_event_invalid',
  ],
  [
    'a tool of its own',
    [['contentBlockStart', { contentBlockIndex: 0, start: { toolUse } }]],
    'harness_event_invalid',
  ],
  [
    'too much text',
    [['contentBlockDelta', { contentBlockIndex: 0, delta: { text: 'x'.repeat(1_000_001) } }]],
    'limit_exceeded',
  ],
  ['a garbled call', [['messageStop', { stopReason: 'malformed_tool_use' }]], 'provider_error'],
  [
    'an overflow',
    new Refusal('ValidationException', 'Input is too long for requested model.'),
    'context_overflow',
  ],
  ['no end', [text], 'model_stream_broken'],
  [
    'a refusal',
    new Refusal('AccessDeniedException', 'arn:aws:iam::1:role/x'),
    'harness_unavailable',
  ],
  ['throttling', new Refusal('ThrottlingException', 'Slow down'), 'model_rate_limited'],
])('an invocation with %s ends the run cleanly', async (_name, answer, code) => {
  const engine = await start();
  await engine.save({ profile_id: 'shared' });
  engine.aws.hooks.before = async () =>
    answer instanceof Refusal ? Promise.reject(answer) : answer;

  expect((await engine.turn('Hi', SAVED)).data).toEqual({
    code,
    message: expect.not.stringContaining('arn:'),
  });
  expect((await healthOf(engine, 'dynamic_agents')).status).toBe('healthy');
  engine.aws.hooks.before = async () => {};
  expect((await engine.turn('Hi', SAVED)).text).toBe('Ok');
});

test("one profile's failures leave the others up", async () => {
  const engine = await start();
  await engine.save({ profile_id: 'shared' });
  await engine.reconfigure({ harnesses: engine.harnesses, limits: { model_retries: 2 } });
  engine.aws.harnesses.all.clear();
  for (const conversation_id of ['a', 'b', 'c']) {
    await engine.turn('Hi', { ...SAVED, conversation_id });
  }

  expect(engine.invocations()).toHaveLength(3);
  expect(await healthOf(engine, 'agentcore')).toMatchObject({ status: 'degraded' });
});

test.each([
  [
    { old: { name: 'Old', arn: 'arn:aws:bedrock-agentcore:us-east-1:123456789012:harness/a' } },
    'healthy',
    '',
  ],
  [
    { old: { arn: 'arn:aws:bedrock-agentcore:us-east-1:123456789012:runtime/a' } },
    'misconfigured',
    'JSON.old.arn: must be',
  ],
  [['a list'], 'misconfigured', 'JSON: must be a mapping'],
])(
  'profiles %j in the environment make it %s, and stop nothing else',
  async (profiles, status, reason) => {
    const env = { HARNESS_ENGINE_AGENTCORE_RUNTIMES_JSON: JSON.stringify(profiles) };
    const engine = await startEngine({ env, script: [say('Ok')] });
    expect(await healthOf(engine, 'agentcore')).toMatchObject({
      status,
      message: expect.stringContaining(reason),
    });
    expect((await engine.turn('Hi')).text).toBe('Ok');
  },
);

test("the kit can use an operator's profile, and records nothing unless that reaches AWS", async () => {
  const { configFile, dataDir, env } = await start();
  const free = await listen(() => {});
  free.stop();
  const live = [
    '--profile',
    'shared',
    '--model-url',
    free.url,
    '--model-port',
    new URL(free.url).port,
  ];
  const flags = [
    '--config',
    configFile,
    '--data-dir',
    dataDir,
    '--only',
    'parallel approvals',
    ...live,
  ];
  const kit = runCommand(['conformance', 'agentcore', ...flags], {
    env: { ...env, PATH: process.env.PATH },
    cwd: dataDir,
  });

  expect(await kit.exited, kit.output).toBe(0);
  expect(kit.output).toMatch(/2 passed.*stand-in/s);
});

test('only a run that reaches AWS can certify it', () => {
  const profile = profileSchema.parse({ ...STAND_IN_PROFILE, model_id: 'mock-1' });
  const loopback = 'http://127.0.0.1:1';
  expect(reachesAws(profile, {})).toBe(true);
  expect(reachesAws({ ...profile, endpoint_url: loopback }, {})).toBe(false);
  expect(reachesAws(profile, { HARNESS_ENGINE_AGENTCORE_ENDPOINT_URL: loopback })).toBe(false);
  expect(reachesAws(profile, { AWS_ENDPOINT_URL_BEDROCK_AGENTCORE: loopback })).toBe(false);
});
