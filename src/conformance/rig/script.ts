import type { IncomingHttpHeaders } from 'node:http';

export interface ScriptedCall {
  id: string;
  name: string;
  args?: object;
  /** The arguments as text, which need not be JSON. */
  raw?: string;
}

/** What the scripted model answers to one request. */
export interface Reply {
  /** Chunks, each sent on its own. */
  text?: string[];
  chunk_delay_ms?: number;
  reasoning?: string;
  tool_calls?: ScriptedCall[];
  finish_reason?: string;
  /** Awaited after the text. */
  hold?: Promise<void>;
  /** After the text, the stream ends or drops with no finish. */
  cut?: 'end' | 'reset';
  /** An HTTP error in place of a stream. */
  status?: number;
  body?: object;
  /** The events' data outright. The response stays open. */
  raw?: unknown[];
  /** It answers every later request too. */
  repeat?: boolean;
}

export interface ChatMessage {
  role: string;
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

/** A request in the Chat Completions format. One in another format has that one's fields. */
export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
}

/** Replies in order, or a function that gives each. */
export type Script = Reply[] | ((request: ModelRequest) => Reply);

export const say = (...text: string[]): Reply => ({ text });

export const calls = (...tool_calls: ScriptedCall[]): Reply => ({ tool_calls });

export function call(name: string, args: object = {}, id = `call_${name}`): ScriptedCall {
  return { id, name, args };
}

/** One short line for each message. */
export function historyOf(request: ModelRequest | undefined): string[] {
  return (request?.messages ?? [])
    .filter((message) => message.role !== 'system')
    .map(({ role, content, tool_calls = [] }) => {
      const called = tool_calls.map((item) => `${item.function.name}(${item.function.arguments})`);
      return `${role}: ${[content, ...called].filter(Boolean).join(' ')}`;
    });
}

export function systemPromptOf(request: ModelRequest | undefined): string {
  return request?.messages.find(({ role }) => role === 'system')?.content ?? '';
}

export function toolNamesOf(request: ModelRequest | undefined): string[] {
  return (request?.tools ?? []).map((tool) => tool.function.name);
}
