import {
  type ConversationManagerReduceOptions,
  type Message,
  type ModelStreamEvent,
  type StreamOptions,
  SummarizingConversationManager,
} from '@strands-agents/sdk';
import { groupResults } from '../../contract/messages.ts';
import type { Dialogue } from '../dialogue.ts';
import type { StrandsOptions } from './descriptor.ts';
import { EngineModel, eventsOf } from './gateway-model.ts';

/** Strands' own summariser, which also tells the engine what it has cut. */
export class Summarizer extends SummarizingConversationManager {
  readonly #dialogue: Dialogue;
  readonly #options: StrandsOptions;

  constructor(dialogue: Dialogue, options: StrandsOptions) {
    super({
      model: new SummaryModel(dialogue),
      summaryRatio: options.summary_ratio,
      preserveRecentMessages: options.preserve_recent_messages,
      proactiveCompression: true,
    });
    this.#dialogue = dialogue;
    this.#options = options;
  }

  override async reduce(request: ConversationManagerReduceOptions): Promise<boolean> {
    const dialogue = this.#dialogue;
    const { messages } = request.agent;
    const { summary_ratio: ratio, preserve_recent_messages: recent } = this.#options;
    // Left alone, it would summarise its own summary for as long as the model overflows.
    const replaced = Math.min(Math.floor(messages.length * ratio), messages.length - recent);
    if (replaced < (dialogue.summary ? 2 : 1)) return false;

    await dialogue.settle();
    if (!(await super.reduce(request))) return false;
    const [summary, ...kept] = messages;
    await dialogue.compact(textOf(summary), groupResults(dialogue.messages).at(-kept.length)?.[0]);
    // Strands would judge the next step by the count from before the summary.
    for (const message of kept) delete message.metadata?.usage;
    return true;
  }
}

/** It is given the oldest messages, and then the question. */
class SummaryModel extends EngineModel {
  async *stream(messages: Message[], options?: StreamOptions): AsyncIterable<ModelStreamEvent> {
    const { summary, messages: recorded } = this.dialogue;
    const oldest = groupResults(recorded).slice(0, messages.length - (summary ? 2 : 1));
    const text = await this.dialogue.summarise(
      oldest.flat(),
      typeof options?.systemPrompt === 'string' ? options.systemPrompt : '',
      textOf(messages.at(-1)),
    );
    yield* eventsOf({ text, calls: [] });
  }
}

function textOf(message: Message | undefined): string {
  const blocks = message?.content ?? [];
  return blocks.map((block) => (block.type === 'textBlock' ? block.text : '')).join('');
}
