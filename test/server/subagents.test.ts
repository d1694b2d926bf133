import { expect, test } from 'vitest';
import { APPROVE } from '../../src/conformance/rig/api.ts';
import { call, calls, historyOf, say } from '../../src/conformance/rig/script.ts';
import { byTask, subagent, task, using } from '../../src/conformance/scenarios/subagents.ts';
import { DESCRIPTORS } from '../../src/harnesses/descriptors.ts';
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
