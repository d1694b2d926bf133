import { expect } from 'expect';
import { APPROVE, REJECT } from '../rig/api.ts';
import {
  call,
  calls,
  historyOf,
  type ModelRequest,
  type Reply,
  say,
  systemPromptOf,
  toolNamesOf,
} from '../rig/script.ts';
import { eventually, latch } from '../rig/waiting.ts';
import { type Scenario, scenario } from '../scenario.ts';

const NEEDS: Scenario['needs'] = ['tools.broker', 'human_input.resume', 'thread.persistence'];

export const task = (type: string, description: string) =>
  call('task', { subagent_type: type, description }, `task_${description.replaceAll(' ', '_')}`);

const close = (id: number) => call('tracker_close_issue', { id });
const look = (id: number) => call('tracker_get_issue', { id });
export const using = (...ids: string[]) => ({ subagents: ids.map((agent_id) => ({ agent_id })) });

/** Each conversation takes the steps listed for its first message, and then says its last results. */
export function byTask(steps: Record<string, Reply[]>) {
  return (request: ModelRequest): Reply => {
    const history = historyOf(request);
    const taken = history.filter((line) => line.startsWith('assistant'));
    const results = history.slice(history.findLastIndex((line) => !line.startsWith('tool')) + 1);
    const next = steps[history[0]?.replace('user: ', '') ?? '']?.[taken.length];
    return next ?? say(`(${results.map((line) => line.replace('tool: ', '')).join(' + ')})`);
  };
}

export function subagent(id: string, harness: string, fields?: object) {
  const tools = {
    allowed_tools: { tracker: true },
    interrupt_on: { tracker: { close_issue: true } },
  };
  return {
    id,
    execution_harness_id: harness,
    system_prompt: `You are ${id}.`,
    ...tools,
    ...fields,
  };
}

export const SUBAGENTS: Scenario[] = [
  scenario(
    "a subagent has its own prompt and tools, its parent's files, and a namespace",
    [...NEEDS, 'tools.files'],
    async (rig) => {
      const write = call('write_file', { file_path: '/a.md', content: 'shared' });
      const script = byTask({
        Go: [
          calls(task('child', 'look')),
          calls(call('read_file', { file_path: '/a.md' }), look(2)),
        ],
        look: [calls(write), calls(look(1))],
      });
      const engine = await rig.start(script, {
        agent: { allowed_tools: {}, interrupt_on: {}, ...using('child') },
        moreAgents: [subagent('child', rig.harnessId)],
      });
      const run = await engine.turn('Go');

      expect(run.of('tool.completed').slice(0, 3)).toMatchObject([
        { namespace: ['task_look'] },
        { namespace: ['task_look'], result: 'Issue 1: login page is slow' },
        { tool_call_id: 'task_look', result: '(Issue 1: login page is slow)' },
      ]);
      expect(run.text).toMatch(/^\(.*shared \+ .*no such tool/s);
      expect(systemPromptOf(engine.model.requests[1])).toMatch(/^You are child\./);
      expect(toolNamesOf(engine.model.requests[1])).not.toContain('task');
    },
  ),

  scenario(
    'approvals from three levels come together at a capacity of one worker, and repeat no sibling',
    NEEDS,
    async (rig) => {
      const script = byTask({
        Go: [calls(task('first', 'a'), task('third', 'b'), task('third', 'c'))],
        a: [calls(task('second', 'aa'))],
        aa: [calls(task('third', 'aaa'), task('third', 'aab'))],
        aaa: [calls(close(1))],
        aab: [calls(close(2))],
        b: [calls(look(9)), calls(close(3))],
        c: [calls(look(8))],
      });
      const deep = (id: string) => ({ ...using(id), max_delegation_depth: 3 });
      const engine = await rig.startKillable(script, {
        agent: { ...deep('first'), ...using('first', 'third') },
        moreAgents: [
          subagent('first', rig.harnessId, deep('second')),
          subagent('second', rig.harnessId, deep('third')),
          subagent('third', rig.harnessId),
        ],
        limits: { max_workers: 1 },
      });
      const paused = await engine.turn('Go');
      expect(paused.data.tool_approvals).toMatchObject([
        { agent: 'third', tool_args: { id: 1 }, namespace: ['task_a', 'task_aa', 'task_aaa'] },
        { agent: 'third', tool_args: { id: 2 }, namespace: ['task_a', 'task_aa', 'task_aab'] },
        { agent: 'third', tool_args: { id: 3 }, namespace: ['task_b'] },
      ]);

      await engine.crashAndRestart();
      const answer = (id: unknown) => ({
        type: 'tool_approval',
        decisions: [
          { decision: 'edit', edited_args: { id } },
          { decision: 'reject' },
          { decision: 'approve' },
        ],
      });
      expect(await engine.answer(paused, answer('ten'))).toMatchObject({ code: 'answer_invalid' });
      const run = await engine.resume(paused, answer(10));

      expect(run.text).toMatch(
        /^\(\(\(\(Closed issue 10.*User rejected.*\(Closed issue 3\) \+ \(Issue 8/s,
      );
      expect(engine.tracker.sortedCalls()).toEqual([
        'close_issue {"id":10}',
        'close_issue {"id":3}',
        'get_issue {"id":8}',
        'get_issue {"id":9}',
      ]);
    },
  ),

  scenario(
    "general-purpose works under its parent's rules, and its form comes before a sibling's approval",
    NEEDS,
    async (rig) => {
      const form = call('request_user_input', {
        prompt: 'Which?',
        fields: [{ field_name: 'title' }],
      });
      const engine = await rig.start(
        byTask({
          Go: [calls(task('general-purpose', 'close'), task('general-purpose', 'ask'))],
          close: [calls(close(1))],
          ask: [calls(form)],
        }),
      );
      const asked = await engine.turn('Go');
      expect(asked.data).toMatchObject({ type: 'form_input', namespace: ['task_ask'] });
      const paused = await engine.resume(asked, { values: { title: 'Slow' } });
      expect(engine.tracker.calls).toEqual([]);

      expect((await engine.resume(paused, APPROVE)).text).toBe(
        '((Closed issue 1) + ({"title": "Slow"}))',
      );
    },
  ),

  scenario(
    'a cycle, an unknown subagent and a failed one are results that the parent can act on',
    NEEDS,
    async (rig) => {
      const script = byTask({
        Go: [calls(task('child', 'back'), task('other', 'x'), task('child', 'fail'))],
        back: [calls(task('helper', 'again'))],
        fail: [{ status: 500 }],
      });
      const engine = await rig.start(script, {
        agent: { ...using('child', 'gone'), max_delegation_depth: 5 },
        moreAgents: [
          subagent('child', rig.harnessId, using('helper')),
          subagent('other', rig.harnessId),
        ],
      });
      const run = await engine.turn('Go');

      expect(run.of('warning')).toMatchObject([{ code: 'subagent_unavailable' }]);
      expect(run.text).toMatch(/one of: general-purpose.*one of: child, .*the subagent stopped/s);
    },
  ),

  scenario('a cancel reaches every descendant', NEEDS, async (rig) => {
    const script = byTask({
      Go: [calls(task('child', 'a'))],
      a: [calls(task('general-purpose', 'aa'))],
      aa: [calls(look(1)), calls(look(2))],
    });
    const engine = await rig.start(script, {
      agent: { ...using('child'), max_delegation_depth: 2 },
      moreAgents: [subagent('child', rig.harnessId)],
    });
    engine.tracker.hold = latch().opened;
    const runId = await engine.start('Go');
    await eventually(() => expect(engine.tracker.calls).toHaveLength(1));
    await engine.request('DELETE', `/runs/${runId}`);

    const run = await engine.follow(runId);
    expect(run.end).toBe('run.cancelled');
    expect(run.of('tool.completed').map(({ tool_call_id }) => tool_call_id)).toEqual([
      look(1).id,
      'task_aa',
      'task_a',
    ]);
    const { data: health } = await engine.request('GET', `/harnesses/${rig.harnessId}/health`);
    expect(health.workers).toMatchObject({ busy: 0 });
    expect(engine.model.requests).toHaveLength(3);
  }),

  scenario(
    'kill -9: a subagent goes on where it was, and no event of it is repeated',
    NEEDS,
    async (rig) => {
      const half: Reply = { text: ['Half'], hold: latch().opened };
      const engine = await rig.startKillable([
        calls(task('general-purpose', 'a')),
        calls(look(1)),
        half,
        say('Whole'),
        say('Done'),
      ]);
      const runId = await engine.start('Go');
      await engine.untilEvent(runId, 'content.delta');
      await engine.crashAndRestart();

      const run = await engine.follow(runId);
      const relayed = run.events.filter(
        ({ event, data }) => data.namespace && event !== 'usage.updated',
      );
      expect(relayed.map(({ event, data }) => data.text ?? event)).toEqual([
        'tool.started',
        'tool.completed',
        'Half',
        'step.abandoned',
        'Whole',
      ]);
      expect([run.results.at(-1), run.text]).toEqual(['Whole', 'Done']);
      expect(engine.tracker.calls).toHaveLength(1);
    },
  ),

  scenario(
    "a subagent's call with an unknown outcome needs approval from its parent or a sibling too",
    NEEDS,
    async (rig) => {
      const script = byTask({
        Go: [
          calls(task('general-purpose', 'a')),
          calls(task('general-purpose', 'b')),
          calls(look(1)),
        ],
        a: [calls(look(1))],
        b: [calls(look(1))],
      });
      const engine = await rig.start(script, { server: { timeout_seconds: 1 } });
      engine.tracker.hold = latch().opened;
      const sibling = await engine.turn('Go');
      expect(sibling.data.tool_approvals).toMatchObject([{ namespace: ['task_b'] }]);

      expect((await engine.resume(sibling, REJECT)).data.tool_name).toBe(look(1).name);
      expect(engine.tracker.calls).toHaveLength(1);
    },
  ),
];
