import { EventStreamCodec } from '@smithy/core/event-streams';
import { LIMITS } from '../../contract/limits.ts';
import { ProviderError } from '../../contract/model.ts';
import type { Framing } from './framing.ts';

const LENGTH_BYTES = 4;

/** Any other exception inside a stream is the service's own failure. */
const STATUSES: Record<string, number> = { validationException: 400, throttlingException: 429 };

const toText = (bytes: Uint8Array) =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString();

const codec = new EventStreamCodec(toText, (text) => Buffer.from(text));

/** AWS's binary frames. `unwrap` makes an event's data from a frame's type and payload. */
export function awsEventStream(unwrap: (type: string, payload: string) => string): Framing {
  function read(frame: Buffer): string {
    const { headers, body } = codec.decode(frame);
    const type = headers[':event-type']?.value;
    if (typeof type === 'string') return unwrap(type, toText(body));
    const fault = (headers[':exception-type'] ?? headers[':error-code'])?.value as string;
    throw new ProviderError(STATUSES[fault] ?? 500, `${fault}: ${toText(body)}`);
  }

  return (onData) => {
    let unread: Buffer = Buffer.alloc(0);
    return (chunk) => {
      unread = unread.length > 0 ? Buffer.concat([unread, chunk]) : chunk;
      while (unread.length >= LENGTH_BYTES) {
        const length = unread.readUInt32BE(0);
        if (length > LIMITS.eventChars) throw new Error('The response is not an event stream.');
        if (unread.length < length) return;
        onData(read(unread.subarray(0, length)));
        unread = unread.subarray(length);
      }
    };
  };
}

export function encodeFrame(type: string, payload: unknown): Uint8Array {
  return codec.encode({
    headers: {
      ':message-type': { type: 'string', value: 'event' },
      ':event-type': { type: 'string', value: type },
    },
    body: Buffer.from(JSON.stringify(payload)),
  });
}
