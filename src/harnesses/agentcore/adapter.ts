import type { HarnessAdapter } from '../../contract/adapter.ts';
import { Dialogue } from '../dialogue.ts';

/**
 * The loop runs in AWS and stops whenever it needs an inline function. Each step here is one
 * invocation (`invocations.ts`), so all that is left to do is to carry the results back.
 */
export const adapter: HarnessAdapter = {
  openSession: () => ({
    async run(turn, ask) {
      const dialogue = new Dialogue(turn, ask);
      while ((await dialogue.step()).calls.length > 0);
    },
  }),
};
