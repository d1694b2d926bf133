import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, calls, historyOf, say, systemPromptOf } from '../../src/conformance/rig/script.ts';
import { faultyManifest, writeAdapter, writeManifest } from '../support/adapters.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { healthOf, LOCAL_HARNESSES, startEngine, workersOf } from '../support/engine.ts';

const startFaulty = (settings) =>
  startEngine({ harness: 'faulty', manifest: faultyManifest(), ...settings });

test('it gets its options and runs its own tool, in a worker even when others have none', async () => {
  const entry = writeAdapter('globalThis.adapterLoaded = true; export const adapter = example;');
  const engine = await startEngine({
    placement: 'in_process',
    harness: 'thinker',
    manifest: writeManifest({ entry }),
    agent: { harness_options: { guidance: 'Think twice.' } },
    script: [calls(call('think', { thought: 'Hm' })), say('Done')],
  });

  expect(await engine.turn('Go')).toMatchObject({ text: 'Done', results: ['Noted.'] });
  expect(systemPromptOf(engine.model.requests[0])).toMatch(/\n\nThink twice\.$/);
  expect(globalThis.adapterLoaded).toBeUndefined();
});

test.each([
  ['throw', 'harness_error'],
  ['exit', 'worker_lost'],
  ['hang', 'harness_error'],
  ['spin', 'harness_error'],
  ['chatter', 'harness_event_invalid'],
  ['oversized', 'harness_event_invalid'],
  ['two steps at once', 'harness_event_invalid'],
  ['duplicate request', 'harness_event_invalid'],
  ['duplicate result', 'harness_event_invalid'],
  ['result before call', 'harness_event_invalid'],
  ['step after the answer', 'harness_event_invalid'],
])('%s: the run ends with %s, and the conversation goes on', async (fault, code) => {
  const engine = await startFaulty({
    limits: { worker_silence_seconds: 2 },
    script: (request) =>
      historyOf(request).at(-1).includes('result') ? calls(call('think')) : say('Ok'),
  });
  const failed = await engine.turn(fault);

  expect(failed).toMatchObject({ end: 'run.failed', data: { code } });
  expect(failed.data.message).not.toContain('secret');
  expect(failed.of('tool.completed')).toHaveLength(failed.of('tool.started').length);
  expect(await healthOf(engine, 'faulty')).toMatchObject({ status: 'degraded' });

  expect((await engine.turn('Hi')).end).toBe('run.completed');
  expect(await healthOf(engine, 'faulty')).toMatchObject({ status: 'healthy' });
});

test('a request that comes after its run has ended does nothing, and costs the worker its life', async () => {
  const engine = await startFaulty({ script: () => say('Ok') });
  await engine.chat('start', { message: 'late' });
  await expect.poll(() => workersOf(engine, 'faulty')).toEqual({ busy: 0, idle: 0, warm: 0 });

  const namespace = JSON.stringify(['helper', 'c1', 'filesystem']);
  expect((await engine.request('GET', `/files/list?fs_namespace=${namespace}`)).files).toEqual([]);
});

test.each([
  'export const adapter = ;',
  'export const other = example;',
  'throw new Error("secret");',
])('a module that cannot be loaded is reported as that: %s', async (code) => {
  const manifest = writeManifest({ entry: writeAdapter(code) });
  const engine = await startEngine({ harness: 'thinker', manifest });
  const message = 'The harness could not be loaded. The server log has details.';
  expect((await engine.turn('Hi')).data).toEqual({ code: 'harness_error', message });
  expect(await healthOf(engine, 'thinker')).toMatchObject({ status: 'degraded', message });
});

test('a session is closed before its idle worker goes', async () => {
  const marker = join(temporaryFolder(), 'closed');
  const entry = writeAdapter(`import { writeFile } from 'node:fs/promises';
    const close = () => writeFile(${JSON.stringify(marker)}, '');
    export const adapter = { openSession: () => ({ ...example.openSession(), close }) };`);
  const engine = await startEngine({
    harness: 'thinker',
    manifest: writeManifest({ entry }),
    script: [say('Ok')],
  });
  await engine.turn('Hi');
  expect(existsSync(marker)).toBe(false);

  await engine.clear();
  await expect.poll(() => existsSync(marker)).toBe(true);
});

const withOption = (schema) => ({ options_schema: { type: 'object', properties: { a: schema } } });

test.each([
  [{ contract_version: 1, legacy: true }, 'incompatible', 'is for contract 1'],
  [{ id: 'another' }, 'misconfigured', "id: must be 'thinker'"],
  [{ entry: './missing.js' }, 'misconfigured', "'./missing.js'"],
  [{ certification: 'certified' }, 'misconfigured', 'Unrecognized key'],
  [{ capabilities: { magic: { level: 'native' } } }, 'misconfigured', 'capabilities'],
  [withOption({ type: 'string' }), 'misconfigured', 'needs enum or maxLength'],
  [withOption({ type: 'integer' }), 'misconfigured', 'minimum'],
  [withOption({ type: 'boolean', default: 'yes' }), 'misconfigured', 'default'],
  [withOption({ type: 'number', minimum: 2, maximum: 1 }), 'misconfigured', 'above maximum'],
  [withOption({ type: 'object', required: ['b'] }), 'misconfigured', 'does not have'],
  [
    withOption({ type: 'object', properties: { maxTurns: { type: 'boolean' } } }),
    'misconfigured',
    'named in lower case',
  ],
  [{ options_schema: { type: 'object', required: ['a'] } }, 'misconfigured', '"required"'],
  [{ sdk: ['some-missing-sdk'] }, 'dependency_missing', 'npm install some-missing-sdk'],
])(
  'a manifest with %j is listed as %s, and only its agents are refused',
  async (fields, status, reason) => {
    const engine = await startEngine({
      script: [say('Ok')],
      harnesses: { thinker: { manifest: writeManifest(fields) } },
      moreAgents: [{ id: 'other', execution_harness_id: 'thinker' }],
    });
    const message = expect.stringContaining(reason);

    expect(await healthOf(engine, 'thinker')).toMatchObject({ status, message });
    expect(await engine.submit({ agent_id: 'other', message: 'Hi' })).toMatchObject({
      status: 503,
      code: 'harness_unavailable',
      report: { issues: [{ path: 'harness.id', message }] },
    });
    expect((await engine.turn('Hi')).text).toBe('Ok');
  },
);

test('a manifest saved with a byte-order mark reads the same, and one in UTF-16 is named as that', async () => {
  const manifest = writeManifest({});
  const text = readFileSync(manifest, 'utf8');
  writeFileSync(manifest, `\ufeff${text}\r\n`);
  const engine = await startEngine({ harness: 'thinker', manifest });
  expect((await healthOf(engine, 'thinker')).status).toBe('healthy');

  writeFileSync(manifest, `\ufeff${text}`, 'utf16le');
  await engine.restart();
  expect((await healthOf(engine, 'thinker')).message).toContain('not UTF-8');
});

test('with one harness failing in every way under mixed load, no run on another fails', async () => {
  const engine = await startEngine({
    placement: 'process',
    harnesses: { faulty: { manifest: faultyManifest() } },
    moreAgents: ['faulty', ...LOCAL_HARNESSES].map((id) => ({ id, execution_harness_id: id })),
    limits: { max_workers: 3, worker_silence_seconds: 10, worker_wait_seconds: 50 },
    script: (request) => ({ text: ['<', historyOf(request)[0], '>'], chunk_delay_ms: 20 }),
  });
  const turn = (agent_id, conversation_id, message) =>
    engine.turn(message, { agent_id, conversation_id });

  // The first three fill the faulty harness's pool for as long as the others run.
  const faults = ['hang', 'hang', 'spin', 'exit', 'throw', 'chatter', 'oversized'];
  const failing = Promise.all(faults.map((fault, index) => turn('faulty', `f${index}`, fault)));
  const conversations = LOCAL_HARNESSES.flatMap((id) => [1, 2, 3].map((n) => [id, `${id} ${n}`]));
  const answers = await Promise.all(
    conversations.map(async ([id, name]) => {
      const runs = [await turn(id, name, name), await turn(id, name, 'Again')];
      return runs.map(({ end, text }) => `${end} ${text}`);
    }),
  );

  expect(answers).toEqual(
    conversations.map(([, name]) => Array(2).fill(`run.completed <user: ${name}>`)),
  );
  expect(new Set((await failing).map(({ end }) => end))).toEqual(new Set(['run.failed']));
  expect((await healthOf(engine, 'faulty')).status).toBe('unhealthy');
  for (const id of LOCAL_HARNESSES) expect((await healthOf(engine, id)).status).toBe('healthy');
});
