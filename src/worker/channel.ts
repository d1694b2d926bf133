import type { Duplex } from 'node:stream';
import { LIMITS } from '../contract/limits.ts';

/** Sends one JSON message as one line. */
export function writeLine(stream: Duplex, message: unknown): void {
  stream.write(`${JSON.stringify(message)}\n`);
}

/** Hands over each line as JSON. An endless or unreadable line goes to `onGarbage` and ends reading. */
export function readLines(
  stream: Duplex,
  onMessage: (message: unknown) => void,
  onGarbage: () => void,
): void {
  let partial = '';

  function refuse(): void {
    stream.off('data', read);
    onGarbage();
  }

  function read(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    if (partial.length > LIMITS.workerMessageChars) return refuse();
    for (const line of lines) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        return refuse();
      }
      onMessage(message);
    }
  }

  stream.setEncoding('utf8').on('data', read);
}
