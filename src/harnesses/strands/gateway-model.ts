import {
  type BaseModelConfig,
  ContextWindowOverflowError,
  Model,
  type ModelStreamEvent,
} from '@strands-agents/sdk';
import { hasCode } from '../../contract/errors.ts';
import type { AssistantMessage } from '../../contract/messages.ts';
import type { Dialogue } from '../dialogue.ts';

/** A Strands model on the engine's ModelGateway, whose settings are not the harness's to change. */
export abstract class EngineModel extends Model {
  protected readonly dialogue: Dialogue;

  constructor(dialogue: Dialogue) {
    super();
    this.dialogue = dialogue;
  }

  getConfig(): BaseModelConfig {
    const { modelId, contextWindow } = this.dialogue.turn;
    return { modelId, contextWindowLimit: contextWindow };
  }

  updateConfig(): void {}
}

/** Takes the agent's steps. It sees only finished ones: the gateway publishes the deltas itself. */
export class GatewayModel extends EngineModel {
  async *stream(): AsyncIterable<ModelStreamEvent> {
    const step = await this.dialogue.step().catch((error: unknown) => {
      throw hasCode(error, 'context_overflow')
        ? new ContextWindowOverflowError(error.message)
        : error;
    });
    yield* eventsOf(step);
    const { tokens } = this.dialogue;
    const usage = { inputTokens: tokens, outputTokens: 0, totalTokens: tokens };
    yield { type: 'modelMetadataEvent', usage };
  }
}

export function* eventsOf({
  text,
  calls,
}: Pick<AssistantMessage, 'text' | 'calls'>): Generator<ModelStreamEvent> {
  yield { type: 'modelMessageStartEvent', role: 'assistant' };
  yield { type: 'modelContentBlockStartEvent' };
  yield { type: 'modelContentBlockDeltaEvent', delta: { type: 'textDelta', text } };
  yield { type: 'modelContentBlockStopEvent' };
  for (const { id, name, args } of calls) {
    const input = JSON.stringify(args);
    yield {
      type: 'modelContentBlockStartEvent',
      start: { type: 'toolUseStart', toolUseId: id, name },
    };
    yield { type: 'modelContentBlockDeltaEvent', delta: { type: 'toolUseInputDelta', input } };
    yield { type: 'modelContentBlockStopEvent' };
  }
  yield { type: 'modelMessageStopEvent', stopReason: calls.length > 0 ? 'toolUse' : 'endTurn' };
}
