import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { recordResult } from '../../src/agents/certificates.ts';
import { checksFor, targetsFor } from '../../src/conformance/kit.ts';
import { startModel } from '../../src/conformance/rig/model.ts';
import { say } from '../../src/conformance/rig/script.ts';
import { FAULTY_ADAPTER, writeAdapter, writeManifest } from '../support/adapters.ts';
import { untilTestEnds } from '../support/cleanup.ts';
import { catalogEntry, LOCAL_HARNESSES, runCommand, startEngine } from '../support/engine.ts';
import { HARNESSES } from '../support/kit.ts';

async function runKit({ configFile, dataDir }, ...args) {
  const flags = ['--config', configFile, '--data-dir', dataDir];
  const command = runCommand(['conformance', ...args, ...flags], {
    cwd: dirname(configFile),
    env: { PATH: process.env.PATH },
  });
  return { code: await command.exited, output: command.output };
}

function shippedResult(id) {
  const file = join(import.meta.dirname, `../../src/harnesses/conformance/${id}.json`);
  return JSON.parse(readFileSync(file, 'utf8'));
}

const certificationOf = async (engine, id) => (await catalogEntry(engine, id)).certification;

test('a whole run certifies exactly the adapter that it ran', { timeout: 240_000 }, async () => {
  const entry = writeAdapter('export const adapter = example;');
  const manifest = writeManifest({ entry });
  const engine = await startEngine({ harness: 'thinker', manifest });
  expect((await runKit(engine, 'thinker', '--only', 'reasoning is streamed')).code).toBe(0);
  expect(await certificationOf(engine, 'thinker')).toBe('experimental');

  expect(await runKit(engine, 'thinker')).toEqual({
    code: 0,
    output: expect.stringContaining('thinker is certified'),
  });
  await expect.poll(() => certificationOf(engine, 'thinker')).toBe('certified');

  appendFileSync(entry, '// Changed\n');
  await expect.poll(() => certificationOf(engine, 'thinker')).toBe('experimental');
});

test("an operator's failed result outweighs the shipped one, unless it is for another SDK", async () => {
  const failed = { ...shippedResult('strands'), certified: false };
  const engine = await startEngine();

  recordResult(failed, engine.dataDir);
  await expect.poll(() => certificationOf(engine, 'strands')).toBe('experimental');
  recordResult({ ...failed, subject: { ...failed.subject, sdk: {} } }, engine.dataDir);
  await expect.poll(() => certificationOf(engine, 'strands')).toBe('certified');
});

test.each(LOCAL_HARNESSES)("%s's shipped result is of today's scenarios", (id) => {
  const harness = HARNESSES.get(id);
  const checks = targetsFor(harness).flatMap((target) => checksFor(harness, target));
  expect(shippedResult(id).scenarios_passed).toBe(checks.length);
});

const declares = (id, level) => ({ capabilities: { [id]: { level } } });

test.each([
  [declares('context.compaction', 'native'), 'before it fills the window', 'FAIL'],
  [declares('tools.files', 'native'), 'files can be written', 'FAIL'],
  [
    declares('stream.replay', 'native'),
    'every cursor',
    'declared native, but was seen to be emulated',
  ],
  [declares('stream.reasoning', 'unsupported'), 'it lacks', 'declared unsupported, but it works'],
  [{ entry: FAULTY_ADAPTER }, 'a turn with a tool call', 'finished before the model had answered'],
])('the kit fails an adapter with %j', async (fields, only, reason) => {
  const engine = await startEngine({ harnesses: { thinker: { manifest: writeManifest(fields) } } });
  expect(await runKit(engine, 'thinker', '--only', only)).toEqual({
    code: 1,
    output: expect.stringContaining(reason),
  });
});

test.each([
  [['other'], "There is no harness 'other'"],
  [['strands', '--only', 'no such words'], 'no scenario has'],
  [['strands', '--model-url', 'http://127.0.0.1:1'], 'no effect without --profile'],
  [
    ['agentcore', '--profile', 'default', '--model-url', 'http://127.0.0.1:1'],
    'must be a shared one',
  ],
  [['agentcore', '--profile', 'default'], 'needs --model-url'],
  [['agentcore', '--profile', 'other'], "a profile 'other'"],
])('conformance %j is refused', async (args, reason) => {
  const engine = await startEngine({ harness: 'agentcore' });
  expect(await runKit(engine, ...args)).toEqual({
    code: 1,
    output: expect.stringContaining(reason),
  });
});

const user = { role: 'user', content: 'Hi' };

test.each([
  [
    '/v1/chat/completions',
    'messages',
    { role: 'assistant', tool_calls: [{ id: 'a' }] },
    { role: 'tool', tool_call_id: 'a' },
  ],
  [
    '/v1/messages',
    'messages',
    { role: 'assistant', content: [{ type: 'tool_use', id: 'a' }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a' }] },
  ],
  [
    '/v1/responses',
    'input',
    { type: 'function_call', call_id: 'a' },
    { type: 'function_call_output', call_id: 'a' },
  ],
])('the scripted model refuses an unanswered call on %s', async (path, key, step, result) => {
  const model = await untilTestEnds(startModel(() => say('Ok')));
  const statusOf = async (...history) =>
    (await fetch(model.url + path, { method: 'POST', body: JSON.stringify({ [key]: history }) }))
      .status;

  expect(await statusOf(user, step, result, user)).toBe(200);
  expect(await statusOf(user, step)).toBe(400);
  expect(await statusOf(user, step, user, result)).toBe(400);
  expect(await statusOf(user, result)).toBe(400);
});
