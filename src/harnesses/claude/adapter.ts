import type { AskEngine, HarnessAdapter, HarnessSession } from '../../contract/adapter.ts';
import { unlessAborted } from '../../contract/abort.ts';
import type { Turn } from '../../contract/worker-protocol.ts';
import { Dialogue } from '../dialogue.ts';
import { Facade } from './facade.ts';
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
    signal.throwIfAborted();

    if (!this.#program?.running || this.#reached !== placeOf(dialogue, -2)) {
      this.#program?.kill();
      this.#program = new ClaudeProgram(this.#scratch, address, dialogue);
    }
    try {
      await unlessAborted(this.#program.answer(dialogue), signal);
      this.#reached = placeOf(dialogue, -1);
    } catch (error) {
      // It would write its own account of the interruption. The next one is seeded with ours.
      this.#program.kill();
      throw error;
    }
  }

  close(): void {
    this.#program?.kill();
    this.#facade.close();
  }
}

/** All that a running program cannot be told of later, up to one of the messages. */
function placeOf({ turn, summary, messages }: Dialogue, position: number): string {
  const { modelId, options, tools } = turn;
  const toolNames = tools.map(({ name }) => name);
  return JSON.stringify([modelId, options, toolNames, summary, messages.at(position)?.index]);
}
