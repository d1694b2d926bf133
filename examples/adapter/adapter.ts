import { Dialogue, type HarnessAdapter, type OwnTool } from 'harness-engine/adapter';

/** The harness runs this one itself. The engine still records each call, and can gate it. */
const think: OwnTool = {
  name: 'think',
  description: 'Write down a thought. It changes nothing.',
  inputSchema: { type: 'object', properties: { thought: { type: 'string' } } },
  run: () => 'Noted.',
};

export const adapter: HarnessAdapter = {
  openSession: () => ({
    async run(turn, ask) {
      const dialogue = new Dialogue(turn, ask, [think]);
      for (;;) {
        const { calls } = await dialogue.step(String(turn.options.guidance));
        if (calls.length === 0) return;
        await Promise.all(calls.map(({ id }) => dialogue.result(id)));
      }
    },
  }),
};
