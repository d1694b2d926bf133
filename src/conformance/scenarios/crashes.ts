import { expect } from 'expect';
import { APPROVE } from '../rig/api.ts';
import { call, calls, historyOf, say } from '../rig/script.ts';
import { eventually, latch } from '../rig/waiting.ts';
import { type Scenario, scenario } from '../scenario.ts';
import {
  asksForSummary,
  holdsSummary,
  LONG_TEXT,
  SMALL_WINDOW,
  SUMMARY,
  summarising,
} from './context.ts';

const close = (id: number) => call('tracker_close_issue', { id }, `close_${id}`);
const look = (id: string) => call('tracker_get_issue', { id: 7 }, id);

const CLOSE_THREE = { text: ['Closing.'], tool_calls: [close(1), close(2), close(3)] };

const DECISIONS = {
  type: 'tool_approval',
  decisions: [{ decision: 'approve' }, { decision: 'reject' }, { decision: 'approve' }],
};

const THE_STEP_AND_ITS_RESULTS = [
  'user: Close them',
  'assistant: Closing. tracker_close_issue({"id":1}) tracker_close_issue({"id":2}) tracker_close_issue({"id":3})',
  'tool: Closed issue 1',
  expect.stringContaining('User rejected'),
  'tool: Closed issue 3',
];

const CLOSED = ['close_issue {"id":1}', 'close_issue {"id":3}'];

export const CRASHES: Scenario[] = [
  scenario(
    'kill -9: parallel approvals are answered afterwards, and each tool runs once',
    ['human_input.resume', 'tools.broker', 'thread.persistence'],
    async (rig) => {
      const engine = await rig.startKillable([say('Hello'), CLOSE_THREE, say('Closed.')]);
      await engine.turn('Hi');
      const paused = await engine.turn('Close them');

      await engine.crashAndRestart();
      expect((await engine.session()).pending_interrupt).toEqual(paused.data);
      expect(await engine.resume(paused, DECISIONS)).toMatchObject({
        end: 'run.completed',
        text: 'Closed.',
      });

      await engine.crashAndRestart();
      expect(await engine.answer(paused, APPROVE)).toMatchObject({ code: 'nothing_pending' });
      expect(engine.tracker.sortedCalls()).toEqual(CLOSED);
      expect(engine.model.requests).toHaveLength(3);
      expect(historyOf(engine.model.requests[2])).toEqual([
        'user: Hi',
        'assistant: Hello',
        ...THE_STEP_AND_ITS_RESULTS,
      ]);
    },
  ),

  scenario(
    'kill -9: parallel approvals are answered after a compaction too',
    ['context.compaction', 'human_input.resume', 'tools.broker', 'thread.persistence'],
    async (rig) => {
      const engine = await rig.startKillable(
        summarising((request) => {
          if (historyOf(request).at(-1) === 'user: Close them') return CLOSE_THREE;
          return say(holdsSummary(request) ? 'Short' : LONG_TEXT);
        }),
        SMALL_WINDOW,
      );
      for (const message of ['one', 'two', 'three', 'four', 'five']) await engine.turn(message);
      const paused = await engine.turn('Close them');
      const before = historyOf(engine.model.requests.at(-1));

      await engine.crashAndRestart();
      expect((await engine.resume(paused, DECISIONS)).end).toBe('run.completed');

      expect(engine.tracker.sortedCalls()).toEqual(CLOSED);
      expect(engine.model.requests.filter(asksForSummary)).toHaveLength(1);
      expect(before[0]).toContain(SUMMARY);
      expect(historyOf(engine.model.requests.at(-1))).toEqual([
        ...before.slice(0, -1),
        ...THE_STEP_AND_ITS_RESULTS,
      ]);
    },
  ),

  scenario(
    'kill -9: a step that was cut is done again with no client, and queued messages follow',
    ['thread.persistence', 'tools.broker'],
    async (rig) => {
      const engine = await rig.startKillable([
        calls(look('a')),
        { text: ['Half'], hold: latch().opened },
        say('Whole'),
        say('Next'),
      ]);
      const runId = await engine.start('Look');
      const queued = await engine.start('Then', { on_busy: 'queue' });
      await engine.untilEvent(runId, 'content.delta');

      await engine.crashAndRestart();
      await eventually(() => expect(engine.model.requests).toHaveLength(4));

      const { events } = await engine.follow(runId);
      expect(events.map(({ id }) => Number(id))).toEqual(events.map((_, index) => index + 1));
      expect(events.slice(4).map(({ event, data }) => data.text ?? event)).toEqual([
        'Half',
        'step.abandoned',
        'Whole',
        'usage.updated',
        'run.completed',
      ]);
      expect((await engine.follow(queued)).text).toBe('Next');
      expect(engine.tracker.calls).toHaveLength(1);
    },
  ),

  scenario(
    'kill -9: a call that was under way is not sent again, and a repeat needs approval',
    ['tools.broker', 'human_input.resume', 'thread.persistence'],
    async (rig) => {
      const steps = ['a', 'b', 'c'].map((id) => calls(look(id)));
      const engine = await rig.startKillable([...steps, say('Done')]);
      engine.tracker.hold = latch().opened;
      const runId = await engine.start('Look');
      await eventually(() => expect(engine.tracker.calls).toHaveLength(1));

      await engine.crashAndRestart();
      engine.tracker.hold = Promise.resolve();
      const paused = await engine.follow(runId);
      expect(paused.of('tool.completed')).toMatchObject([{ outcome: 'unknown' }]);
      expect(historyOf(engine.model.requests[1]).at(-1)).toContain('may or may not have taken');
      expect(paused.end).toBe('run.paused');
      expect(engine.tracker.calls).toHaveLength(1);

      expect((await engine.resume(paused, APPROVE)).end).toBe('run.completed');
      expect(engine.tracker.calls).toHaveLength(3);
    },
  ),
];
