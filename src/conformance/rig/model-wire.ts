import type { Reply, ScriptedCall } from './script.ts';

// Each provider's streaming format, written from its API reference. A reply is cut into an
// opening, one piece for each chunk of text, and a closing.

interface Wire {
  opening: string;
  text(chunk: string): string;
  closing: string;
}

const named = <Event extends { type: string }>(event: Event) =>
  `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
const argumentsOf = (call: ScriptedCall) => call.raw ?? JSON.stringify(call.args);

function halves(text: string): string[] {
  const middle = Math.floor(text.length / 2);
  return [text.slice(0, middle), text.slice(middle)];
}

function chatCompletions({ reasoning, tool_calls: calls = [], finish_reason }: Reply): Wire {
  const data = (body: object) =>
    `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', ...body })}\n\n`;
  const delta = (fields: object, reason: string | null = null) =>
    data({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });

  const callChunks = calls.flatMap((call, index) => [
    delta({
      tool_calls: [
        { index, id: call.id, type: 'function', function: { name: call.name, arguments: '' } },
      ],
    }),
    ...halves(argumentsOf(call)).map((part) =>
      delta({ tool_calls: [{ index, function: { arguments: part } }] }),
    ),
  ]);
  return {
    opening: delta({ role: 'assistant', content: '', reasoning_content: reasoning }),
    text: (content) => delta({ content }),
    closing: [
      ...callChunks,
      delta({}, finish_reason ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
      data({ choices: [], usage: { prompt_tokens: 11, completion_tokens: 7 } }),
      'data: [DONE]\n\n',
    ].join(''),
  };
}

function anthropicMessages({ reasoning, tool_calls: calls = [], finish_reason }: Reply): Wire {
  const start = (index: number, content_block: object) => ({
    type: 'content_block_start',
    index,
    content_block,
  });
  const delta = (index: number, fields: object) => ({
    type: 'content_block_delta',
    index,
    delta: fields,
  });
  const stop = (index: number) => ({ type: 'content_block_stop', index });

  const thinking = [
    start(0, { type: 'thinking', thinking: '' }),
    delta(0, { type: 'thinking_delta', thinking: reasoning }),
    delta(0, { type: 'signature_delta', signature: 'signed' }),
    stop(0),
  ];
  const textIndex = reasoning ? 1 : 0;
  const toolBlocks = calls.flatMap((call, position) => {
    const index = textIndex + 1 + position;
    return [
      start(index, { type: 'tool_use', id: call.id, name: call.name, input: {} }),
      ...halves(argumentsOf(call)).map((partial_json) =>
        delta(index, { type: 'input_json_delta', partial_json }),
      ),
      stop(index),
    ];
  });
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    content: [],
    usage: { input_tokens: 11 },
  };
  const stop_reason =
    finish_reason === 'length' ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  return {
    opening: [
      { type: 'message_start', message },
      ...(reasoning ? thinking : []),
      start(textIndex, { type: 'text', text: '' }),
    ]
      .map(named)
      .join(''),
    text: (text) => named(delta(textIndex, { type: 'text_delta', text })),
    closing: [
      stop(textIndex),
      ...toolBlocks,
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ]
      .map(named)
      .join(''),
  };
}

function responses({ reasoning, tool_calls: calls = [], finish_reason }: Reply): Wire {
  const added = (output_index: number, item: object) => ({
    type: 'response.output_item.added',
    output_index,
    item,
  });
  const done = (output_index: number, item: object) => ({
    type: 'response.output_item.done',
    output_index,
    item,
  });

  const thought = { type: 'reasoning', id: 'rs_1', encrypted_content: 'signed' };
  const summary = { item_id: 'rs_1', output_index: 0, summary_index: 0 };
  const thinking = [
    added(0, thought),
    { type: 'response.reasoning_summary_part.added', ...summary },
    { type: 'response.reasoning_summary_text.delta', ...summary, delta: reasoning },
    { type: 'response.reasoning_summary_part.done', ...summary },
    done(0, thought),
  ];
  const message = { type: 'message', id: 'msg_1' };
  const toolItems = calls.flatMap((call, position) => {
    const item = { type: 'function_call', id: `fc_${position}`, call_id: call.id, name: call.name };
    return [
      added(2 + position, { ...item, arguments: '' }),
      done(2 + position, { ...item, arguments: argumentsOf(call), status: 'completed' }),
    ];
  });
  const usage = { input_tokens: 11, output_tokens: 7 };
  const end =
    finish_reason === 'length'
      ? {
          type: 'response.incomplete',
          response: { usage, incomplete_details: { reason: 'max_output_tokens' } },
        }
      : { type: 'response.completed', response: { usage } };
  return {
    opening: [
      { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'mock' } },
      ...(reasoning ? thinking : []),
      added(1, message),
    ]
      .map(named)
      .join(''),
    text: (delta) =>
      named({ type: 'response.output_text.delta', item_id: 'msg_1', output_index: 1, delta }),
    closing: [done(1, message), ...toolItems, end].map(named).join(''),
  };
}

export const WIRE_FORMATS: Record<string, (reply: Reply) => Wire> = {
  '/v1/chat/completions': chatCompletions,
  '/v1/messages': anthropicMessages,
  '/v1/responses': responses,
};
