import { expect } from 'expect';
import { APPROVE } from '../rig/api.ts';
import { call, calls, historyOf, say } from '../rig/script.ts';
import { latch } from '../rig/waiting.ts';
import { MODEL_ID } from '../rig/world.ts';
import { type Scenario, scenario } from '../scenario.ts';
import { byTask, task } from './subagents.ts';

// The scripted model counts 11 tokens in and 7 out for each call.

const look = (id: number) => calls(call('tracker_get_issue', { id }, `look_${id}`));
const budgeted = (budgets: object) => ({ agent: { budgets } });
const spent = (which: string) => ({
  code: 'budget_spent',
  message: expect.stringContaining(which),
});

export const BUDGETS: Scenario[] = [
  scenario(
    "a run's budget counts its subagents, and stops them too",
    ['tools.broker'],
    async (rig) => {
      const script = byTask({
        Go: [calls(task('general-purpose', 'a'))],
        a: [look(1), look(2), look(3)],
      });
      const engine = await rig.start(script, budgeted({ run: { tokens: 50 } }));

      expect((await engine.turn('Go')).data).toEqual(spent('budgets.run.tokens is 50'));
      expect(engine.model.requests).toHaveLength(3);
      expect((await engine.turn('Again')).end).toBe('run.completed');
    },
  ),

  scenario(
    "a conversation's budget outlives a restart, keeps an approval, and can be raised",
    ['thread.persistence', 'tools.broker', 'human_input.resume'],
    async (rig) => {
      const close = calls(call('tracker_close_issue', { id: 1 }));
      const engine = await rig.start(
        [say('Hi'), close, say('Done')],
        budgeted({ conversation: { tokens: 36 } }),
      );
      await engine.turn('Hi');
      const paused = await engine.turn('Close it');
      await engine.restart();
      expect((await engine.resume(paused, APPROVE)).data).toEqual(spent('conversation.tokens'));
      expect(engine.tracker.calls).toEqual([]);

      await engine.reconfigure(budgeted({ conversation: { tokens: 100 } }));
      expect((await engine.resume(paused, APPROVE)).text).toBe('Done');
    },
  ),

  scenario(
    "a day's budget of money is shared by an agent's conversations, and needs prices",
    ['tools.broker'],
    async (rig) => {
      const daily = budgeted({ day: { cost: 0.07 } });
      const engine = await rig.start(byTask({ Go: [calls(task('general-purpose', 'a'))] }), daily);
      expect((await engine.turn('Go')).data.code).toBe('model_not_configured');

      const models = [{ model_id: MODEL_ID, input_price: 1000, output_price: 1000 }];
      await engine.reconfigure({ ...daily, config: { models } });
      expect((await engine.turn('Go')).end).toBe('run.completed');
      await engine.restart();
      expect((await engine.turn('Hi', { conversation_id: 'c2' })).end).toBe('run.completed');
      expect((await engine.turn('Hi', { conversation_id: 'c3' })).data).toEqual(spent('day.cost'));
    },
  ),

  scenario(
    'a budget of time stops a step, and the next message before it starts',
    ['stream.text'],
    async (rig) => {
      const engine = await rig.start(
        [{ hold: latch().opened }],
        budgeted({ conversation: { seconds: 1 } }),
      );
      expect((await engine.turn('one')).data).toEqual(spent('conversation.seconds'));

      const refused = await engine.turn('two');
      expect(refused.events).toMatchObject([{ data: spent('conversation.seconds') }]);
      expect(engine.model.requests.flatMap(historyOf)).not.toContain('user: two');
    },
  ),
];
