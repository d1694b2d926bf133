import { expect } from 'expect';
import { APPROVE, REJECT } from '../rig/api.ts';
import { call, calls, historyOf, say } from '../rig/script.ts';
import { type Scenario, scenario } from '../scenario.ts';

// Where an SDK's defaults tend to differ from the engine's promises.

const count = (length: number) => Array.from({ length }, (_, index) => index + 1);

export const LOOPS: Scenario[] = [
  scenario('a turn may take 150 steps', ['tools.broker'], async (rig) => {
    const steps = count(150).map((id) => calls(call('tracker_get_issue', { id }, `look_${id}`)));
    const engine = await rig.start([...steps, say('Done')]);

    expect((await engine.turn('Go')).text).toBe('Done');
    expect(historyOf(engine.model.requests.at(-1))).toHaveLength(301);
  }),

  scenario(
    'a long history that fits the window is sent whole',
    ['thread.persistence'],
    async (rig) => {
      const engine = await rig.start(() => say('Ok'));
      for (const number of count(60)) await engine.turn(`Message ${number}`);

      expect(
        historyOf(engine.model.requests.at(-1)).filter((line) => line.startsWith('user')),
      ).toEqual(count(60).map((number) => `user: Message ${number}`));
    },
  ),

  scenario(
    "each of the harness's own tools waits for its approval, and reports its result",
    ['tools.broker', 'human_input.resume'],
    async (rig) => {
      // With no arguments, a tool has little chance to do anything.
      const names = ['ls', ...rig.nativeTools.filter((name) => name !== 'ls')];
      const step = calls(...names.map((name) => call(name)));
      const engine = await rig.start([step, step, say('Done')], {
        agent: { interrupt_on: { builtin: Object.fromEntries(names.map((name) => [name, true])) } },
      });
      const first = await engine.turn('Go');
      expect(first.data.tool_approvals).toMatchObject(names.map((tool_name) => ({ tool_name })));

      const second = await engine.resume(first, REJECT);
      expect(second.of('tool.completed')).toMatchObject(names.map(() => ({ outcome: 'rejected' })));

      await engine.restart();
      const last = await engine.resume(second, APPROVE);
      const reported = { outcome: expect.stringMatching(/^(success|error)$/) };
      expect(last.of('tool.completed')).toMatchObject(names.map(() => reported));
      expect(last.text).toBe('Done');
    },
  ),
];
