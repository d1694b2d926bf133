import {
  type ContentBlock,
  type JSONValue,
  Message,
  TextBlock,
  ToolResultBlock,
  ToolUseBlock,
} from '@strands-agents/sdk';
import { groupResults, type Message as EngineMessage } from '../../contract/messages.ts';
import type { Dialogue } from '../dialogue.ts';

/** One Strands message for the summary, and one for each message or group of results after it. */
export function toStrandsMessages({ history }: Dialogue): Message[] {
  return groupResults(history).map((group) => {
    const role = group[0].role === 'assistant' ? 'assistant' : 'user';
    return new Message({ role, content: group.flatMap(toBlocks) });
  });
}

function toBlocks(message: EngineMessage): ContentBlock[] {
  const text = new TextBlock(message.text);
  if (message.role === 'user') return [text];
  if (message.role === 'tool') {
    const status = message.isError ? 'error' : 'success';
    return [new ToolResultBlock({ toolUseId: message.callId, status, content: [text] })];
  }
  const calls = message.calls.map(
    ({ id, name, args }) => new ToolUseBlock({ toolUseId: id, name, input: args as JSONValue }),
  );
  return [text, ...calls];
}
