import type {
  HarnessContentBlock,
  HarnessMessage,
  HarnessTool,
  HarnessToolUseBlock,
} from '@aws-sdk/client-bedrock-agentcore';
import type { Message, Reasoning, ToolSpec } from '../../contract/messages.ts';

type Document = HarnessToolUseBlock['input'];

const LONGEST_PATTERN = 64;

/** Bedrock wants the roles to alternate, so neighbours with one role become one message. */
export function toHarnessMessages(messages: Message[]): HarnessMessage[] {
  const merged: { role: 'user' | 'assistant'; content: HarnessContentBlock[] }[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = merged.at(-1);
    if (last?.role === role) last.content.push(...toBlocks(message));
    else merged.push({ role, content: toBlocks(message) });
  }
  return merged;
}

export function toInlineFunction({ name, description, inputSchema }: ToolSpec): HarnessTool {
  const inlineFunction = { description: description || name, inputSchema: inputSchema as Document };
  return { type: 'inline_function', name, config: { inlineFunction } };
}

/**
 * Leaves out the service's own shell and file tools, which would bypass the broker. The list is
 * never empty, since that could be read as the default, which allows them.
 */
export function allowOnly(tools: ToolSpec[]): string[] {
  const patterns = tools.map(({ name }) =>
    name.length < LONGEST_PATTERN ? `@${name}` : `@${name.slice(0, LONGEST_PATTERN - 2)}*`,
  );
  return patterns.length > 0 ? patterns : ['@none'];
}

function toBlocks(message: Message): HarnessContentBlock[] {
  const { text } = message;
  if (message.role === 'user') return [{ text }];
  if (message.role === 'tool') {
    const status = message.isError ? 'error' : 'success';
    return [{ toolResult: { toolUseId: message.callId, status, content: [{ text }] } }];
  }
  const calls = message.calls.map(({ id, name, args }) => ({
    toolUse: { toolUseId: id, name, input: args as Document },
  }));
  return [...(message.reasoning ?? []).flatMap(signedBlock), ...(text ? [{ text }] : []), ...calls];
}

/** A model refuses reasoning that it cannot verify. */
function signedBlock({ text, metadata = {} }: Reasoning): HarnessContentBlock[] {
  const { signature, redacted } = metadata;
  if (typeof redacted === 'string') {
    return [{ reasoningContent: { redactedContent: Buffer.from(redacted, 'base64') } }];
  }
  if (typeof signature !== 'string') return [];
  return [{ reasoningContent: { reasoningText: { text, signature } } }];
}
