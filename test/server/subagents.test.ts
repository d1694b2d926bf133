import { join } from 'node:path';
import { expect, test } from 'vitest';
import { APPROVE } from '../../src/conformance/rig/api.ts';
import { call, calls, historyOf, say } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { byTask, subagent, task, using } from '../../src/conformance/scenarios/subagents.ts';
import { DESCRIPTORS } from '../../src/harnesses/descriptors.ts';
import { openSqliteStore } from '../../src/store/sqlite/sqlite-store.ts';
import { startEngine } from '../support/engine.ts';

const IDS = DESCRIPTORS.map(({ manifest }) => manifest.id);
const close = calls(call('tracker_close_issue', { id: 1 }));

test.each(IDS)('%s delegates to every harness at once', async (parent) => {
  const engine = await startEngine({
    // This gives AgentCore its stand-in, whichever harness the parent is on.
    harness: 'agentcore',
    agent: { execution_harness_id: parent, ...using(...IDS) },
    moreAgents: IDS.map((id) => subagent(id, id)),
    script: byTask({
      Go: [calls(...IDS.map((id) => task(id, id)))],
      ...Object.fromEntries(IDS.map((id) => [id, [close]])),
    }),
  });
  const paused = await engine.turn('Go');
  expect(paused.data.tool_approvals).toMatchObject(IDS.map((agent) => ({ agent })));

  const run = await engine.resume(paused, APPROVE);
  expect(run.text).toBe(`(${IDS.map(() => '(Closed issue 1)').join(' + ')})`);
  expect(engine.tracker.calls).toHaveLength(IDS.length);
});

const withChild = { agent: using('child'), moreAgents: [subagent('child', 'strands')] };
const closing = byTask({ Go: [calls(task('child', 'close'))], close: [close] });

test.each([
  ['taken off the list', { ...withChild, agent: {} }],
  ['disabled', { ...withChild, moreAgents: [subagent('child', 'strands', { enabled: false })] }],
])(
  'a subagent that is %s during a pause runs nothing, even when approved',
  async (_name, change) => {
    const engine = await startEngine({ ...withChild, script: closing });
    const paused = await engine.turn('Go');
    await engine.reconfigure(change);

    expect((await engine.resume(paused, APPROVE)).results).toEqual([
      expect.stringMatching(/^ERROR: /),
    ]);
    expect(engine.tracker.calls).toEqual([]);
  },
);

test("a subagent's approval is not spent while its server is down", async () => {
  const engine = await startEngine({ ...withChild, script: closing });
  const paused = await engine.turn('Go');
  engine.tracker.stop();
  const again = await engine.resume(paused, APPROVE);
  expect(again.of('warning')).toMatchObject([{ code: 'tool_unavailable' }]);

  await engine.tracker.restart();
  await engine.restart();
  expect((await engine.resume(again, APPROVE)).text).toBe('((Closed issue 1))');
});

test("a new message declines a subagent's approval, and invoke leaves out a subagent's text", async () => {
  const engine = await startEngine({
    ...withChild,
    script: [
      calls(task('child', 'close')),
      close,
      say('Fine'),
      calls(task('child', 'a')),
      say('Inner'),
      say('Outer'),
    ],
  });
  await engine.chat('start', { message: 'Go' });
  await engine.chat('start', { message: 'Never mind' });
  expect(historyOf(engine.model.requests[2]).at(-1)).toBe('user: Never mind');
  expect(engine.tracker.calls).toEqual([]);

  const reply = await engine.request('POST', '/chat/invoke', { ...engine.pair, message: 'Go' });
  expect(reply).toMatchObject({ content: 'Outer', thinking: null });
});

test('restarts do not add up against a parent whose subagent keeps taking steps', async () => {
  const look = (id) => calls(call('tracker_get_issue', { id }));
  const stall = { text: ['Half'], hold: latch().opened };
  const engine = await startEngine({
    script: [
      calls(task('general-purpose', 'a')),
      ...[1, 2, 3, 4, 5].flatMap((id) => [look(id), stall]),
      say('Inner'),
      say('Outer'),
    ],
  });
  const runId = await engine.start('Go');
  for (const steps of [3, 5, 7, 9, 11]) {
    await expect.poll(() => engine.model.requests).toHaveLength(steps);
    await engine.restart();
  }
  expect((await engine.follow(runId)).text).toBe('Outer');
});

test.each([
  ['its parent is disabled', { ...withChild, agent: { ...withChild.agent, enabled: false } }],
  ['it is taken off the list', { ...withChild, agent: {} }],
  ['delegation is switched off', { ...withChild, agent: { max_delegation_depth: 0 } }],
])(
  'a subagent is ended, and left unfinished nowhere, when %s across a restart',
  async (_name, change) => {
    const engine = await startEngine({
      ...withChild,
      script: [calls(task('child', 'a')), { text: ['Half'], hold: latch().opened }, say('Ok')],
    });
    const runId = await engine.start('Go');
    await engine.untilEvent(runId, 'content.delta');
    engine.writeConfig(change);
    await engine.restart();
    expect((await engine.follow(runId)).results).toEqual([
      expect.stringContaining('may have done part'),
    ]);

    await engine.stop();
    const store = openSqliteStore(join(engine.dataDir, 'engine.db'));
    expect(await store.log().findBusy()).toEqual([]);
    await store.close();
  },
);

test('subagents that use one call id are told apart on the chat routes', async () => {
  const look = [calls(call('tracker_get_issue', { id: 1 }))];
  const script = byTask({ Go: [calls(task('child', 'a'), task('child', 'b'))], a: look, b: look });
  const frames = await (
    await startEngine({ ...withChild, script })
  ).chat('start', { message: 'Go' });
  const idsOf = (type) =>
    new Set(frames.filter(({ event }) => event === type).map(({ data }) => data.tool_call_id));

  expect(idsOf('tool_start').size).toBe(4);
  expect(idsOf('tool_end')).toEqual(idsOf('tool_start'));
});
