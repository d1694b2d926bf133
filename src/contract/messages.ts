import type { JsonObject } from './json.ts';

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export interface ToolCall {
  id: string;
  name: string;
  args: JsonObject;
}

/** Goes back only to the provider and model that wrote it. */
export interface Reasoning {
  provider: string;
  model: string;
  text: string;
  /** Signatures and the like, which the provider needs to see again unchanged. */
  metadata?: JsonObject;
}

export interface UserMessage {
  role: 'user';
  text: string;
}

/** One model step. */
export interface AssistantMessage {
  role: 'assistant';
  text: string;
  calls: ToolCall[];
  reasoning?: Reasoning[];
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  text: string;
  isError: boolean;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

/** A message with its place in the transcript, which never changes. */
export type Recorded<M extends Message = Message> = M & { index: number };

/** The model sees `summary` in place of the messages before index `cutoff`. */
export interface Compaction {
  summary: string;
  cutoff: number;
}

export type ToolOutcome =
  | 'success'
  | 'error'
  | 'rejected'
  /** The run stopped before the call was sent. */
  | 'cancelled'
  /** The call was sent and no answer was recorded, so it may or may not have taken effect. */
  | 'unknown';

export interface ToolResult {
  outcome: ToolOutcome;
  text: string;
}
