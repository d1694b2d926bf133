import { awsEventStream, encodeFrame } from './aws-event-stream.ts';
import { MESSAGES } from './claude-messages.ts';
import type { StreamFormat } from './condensed-fetch.ts';

/** Anthropic's own events, each inside a frame as base64. */
export const INVOKED_MESSAGES: StreamFormat = {
  ...MESSAGES,
  transport: {
    framing: awsEventStream((_type, payload) =>
      Buffer.from(JSON.parse(payload).bytes, 'base64').toString(),
    ),
  },
};

interface ConverseEvent {
  type: string;
  payload: {
    contentBlockIndex?: number;
    delta?: { text?: string; reasoningContent?: { text?: string }; toolUse?: { input?: string } };
  };
}

export const CONVERSE: StreamFormat<ConverseEvent> = {
  transport: {
    framing: awsEventStream(
      (type, payload) => `{"type":${JSON.stringify(type)},"payload":${payload}}`,
    ),
  },
  pieceOf({ payload: { contentBlockIndex: block, delta } }) {
    if (delta?.toolUse) return { kind: 'arguments', key: 'input', block, holder: delta.toolUse };
    if (delta?.reasoningContent) {
      return { kind: 'reasoning', key: 'text', block, holder: delta.reasoningContent };
    }
    return delta && { kind: 'text', key: 'text', block, holder: delta };
  },
  // The usage follows the end of the message, so the response is read to its end.
  isLast: () => false,
  respond: (events) =>
    new Response(Buffer.concat(events.map(({ type, payload }) => encodeFrame(type, payload)))),
};
