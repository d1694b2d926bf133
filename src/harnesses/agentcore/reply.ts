import type {
  HarnessContentBlockDeltaEvent,
  HarnessContentBlockStartEvent,
  HarnessReasoningContentBlockDelta,
  HarnessTokenUsage,
  InvokeHarnessStreamOutput,
} from '@aws-sdk/client-bedrock-agentcore';
import { EngineError } from '../../contract/errors.ts';
import {
  emptyReply,
  type ModelReply,
  ProviderError,
  type ReplyListener,
} from '../../contract/model.ts';

const FINISHED = new Set(['end_turn', 'tool_use', 'stop_sequence']);
const CUT_SHORT = new Set(['max_tokens', 'max_output_tokens_exceeded', 'content_filtered']);

type BlockIndex = number | undefined;

/** Reads one model step from an invocation's stream. */
export class ReplyReader {
  /** The loop in AWS answered a call itself, as it does one of a tool that does not exist. */
  wentOn = false;
  readonly #listener: ReplyListener;
  readonly #reply = emptyReply();
  readonly #calls = new Map<BlockIndex, ModelReply['calls'][number]>();
  readonly #reasoning = new Map<BlockIndex, ModelReply['reasoning'][number]>();
  #stopReason: string | undefined;

  constructor(listener: ReplyListener) {
    this.#listener = listener;
  }

  async read(stream: AsyncIterable<InvokeHarnessStreamOutput>): Promise<ModelReply> {
    for await (const event of stream) {
      if (event.metadata?.usage) this.#count(event.metadata.usage);
      else if (event.contentBlockStart) this.#start(event.contentBlockStart);
      else if (event.contentBlockDelta) this.#add(event.contentBlockDelta);
      else if (event.messageStop) this.#stopReason ??= event.messageStop.stopReason;
      if (this.wentOn) break;
    }
    return this.#finish();
  }

  #start({ contentBlockIndex, start }: HarnessContentBlockStartEvent): void {
    const { toolUse, toolResult } = start ?? {};
    if (toolResult?.status === 'success' || (toolUse?.type ?? 'tool_use') !== 'tool_use') {
      throw invalid('ran a tool of its own');
    }
    if (toolResult) this.wentOn = true;
    if (!toolUse) return;
    if (this.#stopReason) throw invalid('sent a call after the end of its message');
    const call = { id: toolUse.toolUseId ?? '', name: toolUse.name ?? '', input: '' };
    this.#calls.set(contentBlockIndex, call);
    this.#reply.calls.push(call);
  }

  #add({ contentBlockIndex, delta }: HarnessContentBlockDeltaEvent): void {
    if (this.#stopReason) throw invalid('sent more after the end of its message');
    if (delta?.text) {
      this.#reply.text += delta.text;
      this.#listener.onDelta('text', delta.text);
    } else if (delta?.toolUse) {
      const call = this.#calls.get(contentBlockIndex);
      if (!call) throw invalid('sent arguments for a call that it had not started');
      call.input += delta.toolUse.input ?? '';
      this.#listener.onDelta('arguments', delta.toolUse.input ?? '');
    } else if (delta?.reasoningContent) this.#reason(contentBlockIndex, delta.reasoningContent);
  }

  #reason(index: BlockIndex, delta: HarnessReasoningContentBlockDelta): void {
    const { text = '', signature, redactedContent } = delta;
    const block = this.#reasoning.get(index) ?? { text: '' };
    this.#reasoning.set(index, block);
    block.text += text;
    if (signature) block.metadata = { signature };
    if (redactedContent) {
      block.metadata = { redacted: Buffer.from(redactedContent).toString('base64') };
    }
    this.#listener.onDelta('reasoning', text);
  }

  #count(usage: HarnessTokenUsage): void {
    const { inputTokens = 0, cacheReadInputTokens = 0, cacheWriteInputTokens = 0 } = usage;
    this.#reply.usage = {
      input_tokens: inputTokens + cacheReadInputTokens + cacheWriteInputTokens,
      output_tokens: usage.outputTokens ?? 0,
    };
  }

  #finish(): ModelReply {
    const reason = this.#stopReason;
    // The client raises nothing when a stream simply ends.
    if (!reason) throw new Error('The stream ended with no messageStop.');
    const filledWindow = reason === 'model_context_window_exceeded' && this.#reply.text !== '';
    const cutShort = CUT_SHORT.has(reason) || filledWindow;
    if (!FINISHED.has(reason) && !cutShort) {
      throw new ProviderError(
        reason === 'timeout_exceeded' ? 408 : 502,
        `It stopped with ${reason}.`,
      );
    }
    const reasoning = [...this.#reasoning.values()];
    return { ...this.#reply, reasoning, cutShort };
  }
}

function invalid(what: string): EngineError {
  return new EngineError('harness_event_invalid', `AgentCore ${what}.`);
}
