import type { JsonObject } from '../../contract/json.ts';
import type { Message } from '../../contract/messages.ts';
import type { Generate } from '../../contract/model.ts';
import { ChunkReader, type Echo } from './chat-chunks.ts';
import { postForEvents } from './post-for-events.ts';

/**
 * The Chat Completions API, which every OpenAI-compatible server speaks. It is read directly
 * because the work done for each chunk decides what a streamed answer costs.
 */
export function chatCompletions(target: {
  url: string;
  headers: Record<string, string>;
  options: JsonObject;
}): Generate {
  return async ({ system, messages, tools }, listener) => {
    const functions = tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    }));
    const body = {
      ...target.options,
      stream: true,
      stream_options: { include_usage: true },
      messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map(toWire)],
      tools: functions.length > 0 ? functions : undefined,
    };

    const reader = new ChunkReader(listener);
    await postForEvents(target, JSON.stringify(body), listener.signal, (data) => reader.read(data));
    return reader.finish();
  };
}

function toWire(message: Message): JsonObject {
  if (message.role === 'user') return { role: 'user', content: message.text };
  if (message.role === 'tool') {
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  }
  if (message.calls.length === 0) return { role: 'assistant', content: message.text };
  const [reasoning] = message.reasoning ?? [];
  const echo: Echo = reasoning?.metadata ?? {};
  return {
    role: 'assistant',
    content: message.text || null,
    reasoning_content: echo.reasoningContent && reasoning?.text,
    tool_calls: message.calls.map(({ id, name, args }, position) => ({
      type: 'function',
      id,
      function: { name, arguments: JSON.stringify(args) },
      extra_content: echo.extraContent?.[position],
    })),
  };
}
