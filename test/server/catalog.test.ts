import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { APPROVE } from '../../src/conformance/rig/api.ts';
import { call, calls, historyOf, say } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { DESCRIPTORS } from '../../src/harnesses/descriptors.ts';
import { faultyManifest } from '../support/adapters.ts';
import { catalogEntry, healthOf, startEngine, workersOf } from '../support/engine.ts';

const harnessOf = (run) => run.of('run.started')[0].harness_id;

test('the catalog lists each harness, certified by the results that are shipped', async () => {
  const engine = await startEngine();
  const ready = {
    availability: 'available',
    certification: 'certified',
    health: { status: 'healthy' },
  };

  // If this fails after an SDK or the kit has changed, `npm run certify` records new results.
  expect((await engine.request('GET', '/harnesses')).data.harnesses).toMatchObject([
    {
      id: 'agentcore',
      execution_mode: 'provider_managed',
      availability: 'misconfigured',
      certification: 'experimental',
      profiles: [],
      capabilities: { 'model.configured': { level: 'unsupported' } },
    },
    { id: 'claude_agent_sdk', ...ready, capabilities: { 'tools.files': { level: 'emulated' } } },
    { id: 'dynamic_agents', ...ready, capabilities: { 'tools.files': { level: 'native' } } },
    { id: 'strands', ...ready, execution_mode: 'in_process', profiles: [{ id: 'default' }] },
  ]);
  expect(await engine.request('GET', '/harnesses/other/health')).toMatchObject({ status: 404 });
});

test('only the harnesses folder names a harness', () => {
  const ids = new RegExp(`\\b(${DESCRIPTORS.map(({ manifest }) => manifest.id).join('|')})\\b`);
  const cwd = join(import.meta.dirname, '../../src');
  const files = globSync('**/*.{ts,html}', { cwd, exclude: ['harnesses/**'] });

  expect(files.length).toBeGreaterThan(100);
  expect(files.filter((file) => ids.test(readFileSync(join(cwd, file), 'utf8')))).toEqual([]);
});

test.each([
  [{ enabled: false }, { enabled: false, health: { status: 'disabled' } }],
  [{ certification: 'blocked' }, { certification: 'blocked', health: { status: 'blocked' } }],
])('%j stops a harness at once, and loses no approval', async (switches, listed) => {
  const engine = await startEngine({
    harness: 'strands',
    script: [calls(call('tracker_close_issue', { id: 1 })), say('Done')],
  });
  const paused = await engine.turn('Close it');
  await engine.reconfigure({ harnesses: { strands: switches } });

  expect(await catalogEntry(engine, 'strands')).toMatchObject({
    availability: 'unavailable',
    ...listed,
  });
  expect(await workersOf(engine, 'strands')).toEqual({ busy: 0, idle: 0, warm: 0 });
  expect(await engine.answer(paused, APPROVE)).toMatchObject({
    status: 409,
    code: 'harness_disabled',
  });
  expect(engine.logs.join('')).toContain("Agent 'helper' cannot run. harness.id:");

  await engine.reconfigure({});
  expect((await engine.resume(paused, APPROVE)).results).toEqual(['Closed issue 1']);
});

test("one harness's capacity is its own", async () => {
  const engine = await startEngine({
    harness: 'strands',
    harnesses: { strands: { max_workers: 1 } },
    moreAgents: [{ id: 'other' }],
    limits: { worker_wait_seconds: 0 },
    script: [{ text: ['A'], hold: latch().opened }, say('B')],
  });
  await engine.untilEvent(await engine.start('hog'), 'content.delta');

  expect((await engine.turn('Hi', { conversation_id: 'c2' })).data.code).toBe('at_capacity');
  expect((await engine.turn('Hi', { agent_id: 'other' })).text).toBe('B');
});

test('a profile gives a model to the agents that name none', async () => {
  const engine = await startEngine({
    harness: 'strands',
    harnesses: { strands: { profiles: { fast: { name: 'Fast', model: { id: 'small' } } } } },
    agent: { harness_profile_id: 'fast' },
    script: () => say('Ok'),
  });
  await engine.turn('Hi');
  await engine.chat('start', { message: 'Hi', config_override: { model: { id: 'own' } } });

  expect(engine.model.requests.map(({ model }) => model)).toEqual(['small', 'own']);
  expect((await catalogEntry(engine, 'strands')).profiles[1]).toEqual({
    id: 'fast',
    harness_id: 'strands',
    display_name: 'Fast',
    description: '',
    available: true,
  });
});

test('one field moves an agent, and a conversation that has begun stays with its options', async () => {
  const engine = await startEngine({
    harness: 'claude_agent_sdk',
    agent: { harness_options: { max_turns: 1 } },
    script: [say('a'), calls(call('tracker_get_issue', { id: 1 })), say('b')],
  });
  await engine.turn('one');
  await engine.reconfigure({ agent: { execution_harness_id: 'deepagents' } });

  const run = await engine.turn('two');
  expect([harnessOf(run), run.data.code]).toEqual(['claude_agent_sdk', 'limit_exceeded']);

  await engine.clear();
  expect(harnessOf(await engine.turn('three'))).toBe('dynamic_agents');
});

describe('fallback', () => {
  const down = { strands: { enabled: false, fallback: 'deepagents' } };

  test('takes new conversations only, says so everywhere, and is for good', async () => {
    const engine = await startEngine({ harness: 'strands', script: () => say('Ok') });
    await engine.turn('Hi', { conversation_id: 'old' });
    await engine.reconfigure({ harnesses: down });
    const run = await engine.turn('Hi');

    const fellBack = { harness_id: 'dynamic_agents', fallback_from: 'strands' };
    expect(run.of('run.started')).toMatchObject([fellBack]);
    expect(run.of('warning')).toMatchObject([{ code: 'harness_fallback' }]);
    expect((await engine.request('GET', `/runs/${run.runId}`)).data).toMatchObject(fellBack);
    expect(engine.logs.map((line) => JSON.parse(line)).filter(({ audit }) => audit)).toMatchObject([
      { audit: 'harness_fallback', agent_id: 'helper', from: 'strands', to: 'dynamic_agents' },
    ]);
    expect((await engine.submit({ conversation_id: 'old', message: 'Hi' })).code).toBe(
      'harness_disabled',
    );

    await engine.reconfigure({});
    expect(harnessOf(await engine.turn('Again'))).toBe('dynamic_agents');
    expect(historyOf(engine.model.requests.at(-1))).toHaveLength(3);
  });

  test('never drops an option', async () => {
    const agent = { harness_options: { summary_ratio: 0.5 } };
    const engine = await startEngine({ harness: 'strands', agent, harnesses: down });
    expect((await engine.submit({ message: 'Hi' })).code).toBe('harness_disabled');
  });

  test.each([
    ['default', {}, 'harness_disabled'],
    ['fast', {}, 'harness_disabled'],
    ['fast', { fast: { model: { id: 'spare' } } }, 'spare'],
  ])(
    "replaces profile %s's model only by one in %j",
    async (harness_profile_id, profiles, outcome) => {
      const chosen = { model: { id: 'chosen' } };
      const engine = await startEngine({
        harness: 'strands',
        agent: { harness_profile_id },
        harnesses: {
          strands: { ...down.strands, profiles: { default: chosen, fast: chosen } },
          deepagents: { profiles },
        },
        script: ({ model }) => say(model),
      });
      const { code, data } = await engine.submit({ message: 'Hi' });
      expect(code ?? (await engine.follow(data.run_id)).text).toBe(outcome);
    },
  );

  test('begins once three conversations have failed, and repeats no failed run', async () => {
    const engine = await startEngine({
      agent: { execution_harness_id: 'faulty' },
      harnesses: { faulty: { manifest: faultyManifest(), fallback: 'strands' } },
      script: () => say('Ok'),
    });
    const revision = async () => (await engine.request('GET', '/harnesses')).data.catalog_revision;
    const before = await revision();
    for (const conversation_id of ['a', 'a', 'a', 'b', 'c']) {
      expect((await engine.turn('throw', { conversation_id })).data.code).toBe('harness_error');
    }

    expect((await healthOf(engine, 'faulty')).status).toBe('unhealthy');
    expect(harnessOf(await engine.turn('Hi'))).toBe('strands');
    expect(engine.model.requests).toHaveLength(1);
    expect(await revision()).toBe(before);
  });
});
