import type {
  HarnessMessage,
  HarnessTool,
  InvokeHarnessRequest,
} from '@aws-sdk/client-bedrock-agentcore';
import { EventSourceParserStream } from 'eventsource-parser/stream';

export type Frame = [eventType: string, body: object];

interface Chunk {
  usage?: { prompt_tokens: number; completion_tokens: number };
  choices: {
    finish_reason?: string;
    delta: {
      content?: string;
      reasoning_content?: string;
      tool_calls?: { index: number; id?: string; function: { name?: string; arguments: string } }[];
    };
  }[];
}

const STOP_REASONS: Record<string, string> = {
  stop: 'end_turn',
  tool_calls: 'tool_use',
  length: 'max_tokens',
};

const BLOCKS = { reasoning: 0, text: 1, firstCall: 2 };

/** Calls an OpenAI-compatible model as the service does, and gives its answer as the service's events. */
export async function* callModel(
  { model, systemPrompt = [], messages = [], tools = [] }: Partial<InvokeHarnessRequest>,
  signal: AbortSignal,
): AsyncGenerator<Frame> {
  const { apiBase, modelId } = model?.openAiModelConfig ?? {};
  if (!apiBase) throw new Error('The stand-in has no Bedrock. Give it an api_base.');
  const system = { role: 'system', content: systemPrompt.map(({ text }) => text).join('\n') };
  const response = await fetch(`${apiBase}/chat/completions`, {
    method: 'POST',
    signal,
    body: JSON.stringify({
      model: modelId,
      stream: true,
      messages: [system, ...messages.flatMap(toChatMessages)],
      tools: tools.length > 0 ? tools.map(toFunction) : undefined,
    }),
  });
  if (!response.ok || !response.body) throw new Error(await response.text());

  yield ['messageStart', { role: 'assistant' }];
  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  for await (const { data } of events) if (data !== '[DONE]') yield* framesOf(JSON.parse(data));
}

function* framesOf({ choices: [choice], usage }: Chunk): Generator<Frame> {
  const delta = (contentBlockIndex: number, fields: object): Frame => [
    'contentBlockDelta',
    { contentBlockIndex, delta: fields },
  ];
  const { content: text, reasoning_content: reasoning, tool_calls = [] } = choice?.delta ?? {};
  if (reasoning) yield delta(BLOCKS.reasoning, { reasoningContent: { text: reasoning } });
  if (text) yield delta(BLOCKS.text, { text });
  for (const { index, id: toolUseId, function: called } of tool_calls) {
    const contentBlockIndex = BLOCKS.firstCall + index;
    const start = { toolUse: { toolUseId, name: called.name, type: 'tool_use' } };
    if (called.name) yield ['contentBlockStart', { contentBlockIndex, start }];
    yield delta(contentBlockIndex, { toolUse: { input: called.arguments } });
  }
  if (choice?.finish_reason) {
    yield ['messageStop', { stopReason: STOP_REASONS[choice.finish_reason] }];
  }
  if (usage) {
    const { prompt_tokens: inputTokens, completion_tokens: outputTokens } = usage;
    const totalTokens = inputTokens + outputTokens;
    yield ['metadata', { usage: { inputTokens, outputTokens, totalTokens } }];
  }
}

function toFunction({ name, config }: HarnessTool) {
  const { description, inputSchema: parameters } = config?.inlineFunction ?? {};
  return { type: 'function', function: { name, description, parameters } };
}

function toChatMessages({ role, content = [] }: HarnessMessage): object[] {
  if (role === 'user') {
    return content.map(({ text, toolResult: result }) =>
      result
        ? { role: 'tool', tool_call_id: result.toolUseId, content: result.content?.[0]?.text }
        : { role, content: text },
    );
  }
  const calls = content.flatMap(({ toolUse }) => {
    if (!toolUse) return [];
    const called = { name: toolUse.name, arguments: JSON.stringify(toolUse.input) };
    return [{ type: 'function', id: toolUse.toolUseId, function: called }];
  });
  const text = content.map((block) => block.text ?? '').join('');
  return [{ role, content: text || null, tool_calls: calls.length > 0 ? calls : undefined }];
}
