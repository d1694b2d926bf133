import { writeSync } from 'node:fs';
import { Dialogue } from 'harness-engine/adapter';

const think = { name: 'think', description: 'Think', inputSchema: {}, run: () => 'Noted.' };
const writeToChannel = (message) => writeSync(3, `${JSON.stringify(message)}\n`);
const forever = () => new Promise(() => {});

/** What it does for each user message. Any other message gets one honest step. */
const FAULTS = {
  throw() {
    throw new Error('secret stack');
  },
  exit: () => process.exit(1),
  hang: forever,
  spin() {
    for (;;);
  },
  async chatter(ask) {
    for (;;) await ask({ method: 'state.save', state: { version: 1, data: {} } });
  },
  oversized: (ask) => ask({ method: 'history.compact', summary: 'x'.repeat(2e6), cutoff: 0 }),
  'two steps at once': (_ask, dialogue) => Promise.all([dialogue.step(), dialogue.step()]),
  async 'duplicate request'(ask) {
    await ask({ method: 'files.list' });
    writeToChannel({ type: 'request', turnId: 1, id: 1, request: { method: 'files.list' } });
    await forever();
  },
  async 'duplicate result'(ask, dialogue) {
    const [{ id: callId }] = (await dialogue.step()).calls;
    await dialogue.result(callId);
    await ask({ method: 'tool.report', callId, text: 'Again', isError: false });
  },
  async 'result before call'(ask, dialogue) {
    const [{ id: callId }] = (await dialogue.step()).calls;
    await ask({ method: 'tool.report', callId, text: 'Early', isError: false });
  },
  async 'step after the answer'(_ask, dialogue) {
    await dialogue.step();
    await dialogue.step();
  },
  async late(ask, dialogue) {
    await dialogue.step();
    setTimeout(() => void ask({ method: 'files.write', path: '/late', content: 'x' }), 50);
  },
};

export const adapter = {
  openSession: () => ({
    async run(turn, ask) {
      const dialogue = new Dialogue(turn, ask, [think]);
      const fault = FAULTS[turn.history.at(-1).text];
      await (fault ? fault(ask, dialogue) : dialogue.step());
    },
  }),
};
