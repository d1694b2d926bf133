import type { Usage } from './events.ts';
import type { Message, Reasoning, ToolSpec } from './messages.ts';
import type { ModelHints } from './worker-protocol.ts';

export type Environment = Record<string, string | undefined>;

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  hints?: ModelHints;
}

export interface ModelReply {
  text: string;
  reasoning: Omit<Reasoning, 'provider' | 'model'>[];
  /** `input` is as the model wrote it, so it may not be JSON. */
  calls: { id: string; name: string; input: string }[];
  usage: Usage;
  /** The model ran into its output limit or a content filter. */
  cutShort: boolean;
}

export interface ReplyListener {
  signal: AbortSignal;
  /** Hears all that the model writes, as it arrives. If it throws, the call ends with that error. */
  onDelta(kind: 'text' | 'reasoning' | 'arguments', text: string): void;
}

/** Makes one attempt. A reply that the provider did not finish is an error, never a short reply. */
export type Generate = (request: ModelRequest, listener: ReplyListener) => Promise<ModelReply>;

export function emptyReply(): ModelReply {
  return {
    text: '',
    reasoning: [],
    calls: [],
    usage: { input_tokens: 0, output_tokens: 0 },
    cutShort: false,
  };
}

export function replyOf(text: string): ModelReply {
  return { ...emptyReply(), text };
}

/** The provider answered with an error, in a response or inside a stream. */
export class ProviderError extends Error {
  readonly status: number;
  readonly retryAfterSeconds: number;

  constructor(status: number, message: string, retryAfter?: string) {
    super(message);
    this.status = status;
    this.retryAfterSeconds = Number(retryAfter) || 0;
  }
}
