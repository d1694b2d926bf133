import type { AskEngine, HarnessAdapter, HarnessSession } from '../../contract/adapter.ts';
import { unlessAborted } from '../../contract/abort.ts';
import type { Recorded } from '../../contract/messages.ts';
import type { Turn } from '../../contract/worker-protocol.ts';
import { Dialogue } from '../dialogue.ts';
import { Facade, type FacadeAddress } from './facade.ts';
import { ClaudeProgram } from './program.ts';

export const adapter: HarnessAdapter = {
  openSession: (scratch) => new ClaudeSession(scratch),
};

/** Keeps the SDK's program running between turns, for as long as it knows what the engine knows. */
class ClaudeSession implements HarnessSession {
  readonly #scratch: string;
  readonly #facade = new Facade();
  #program: ClaudeProgram | undefined;
  /** Where the program's last turn ended. */
  #reached = '';

  constructor(scratch: string) {
    this.#scratch = scratch;
  }

  async run(turn: Turn, ask: AskEngine, signal: AbortSignal): Promise<void> {
    const dialogue = new Dialogue(turn, ask);
    const address = await this.#facade.serve(dialogue);
    const previous = dialogue.messages.at(-2);
    let program = this.#reached === placeOf(dialogue, previous) ? this.#program : undefined;

    try {
      for (;;) {
        signal.throwIfAborted();
        if (!program?.running) program = this.#seed(address, dialogue);
        if (await unlessAborted(program.answer(dialogue), signal)) break;
        program.kill();
        await dialogue.settle();
      }
      this.#reached = placeOf(dialogue, dialogue.messages.at(-1));
    } catch (error) {
      // It would write its own account of the interruption. The next one is seeded with ours.
      this.#program?.kill();
      throw error;
    }
  }

  close(): void {
    this.#program?.kill();
    this.#facade.close();
  }

  #seed(facade: FacadeAddress, dialogue: Dialogue): ClaudeProgram {
    this.#program?.kill();
    this.#program = new ClaudeProgram(this.#scratch, facade, dialogue);
    return this.#program;
  }
}

/** All that a running program cannot be told of later, up to one of the messages. */
function placeOf({ turn, summary }: Dialogue, upTo: Recorded | undefined): string {
  const { modelId, options, tools } = turn;
  const toolNames = tools.map(({ name }) => name);
  return JSON.stringify([modelId, options, toolNames, summary, upTo?.index]);
}
