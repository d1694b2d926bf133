import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { LIMITS } from '../../contract/limits.ts';

/** Cuts one response into events. The function that it returns is fed the bytes as they arrive. */
export type Framing = (onData: (data: string) => void) => (chunk: Buffer) => void;

export const serverSentEvents: Framing = (onData) => {
  const decoder = new StringDecoder();
  const parser = createParser({
    maxBufferSize: LIMITS.eventChars,
    onEvent: ({ data }) => onData(data),
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw error;
    },
  });
  return (chunk) => parser.feed(decoder.write(chunk));
};

export const jsonLines: Framing = (onData) => {
  const decoder = new StringDecoder();
  let unfinished = '';
  return (chunk) => {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > LIMITS.eventChars) throw new Error('An event is too long.');
    for (const line of lines) if (line.trim()) onData(line);
  };
};
