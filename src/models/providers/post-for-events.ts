import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { createParser } from 'eventsource-parser';
import { LIMITS } from '../../contract/limits.ts';
import { ProviderError } from '../../contract/model.ts';

const SILENCE_LIMIT_MS = 300_000;

/** POSTs JSON and hands over each server-sent event's data, until `onData` says it was the last. */
export async function postForEvents(
  target: { url: string; headers: Record<string, string> },
  json: string,
  signal: AbortSignal,
  onData: (data: string) => boolean,
): Promise<void> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (target.url.startsWith('https:') ? https : http).request(target.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...target.headers },
      timeout: SILENCE_LIMIT_MS,
      signal,
    });
    request.on('response', resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error('The provider fell silent.')));
    request.end(json);
  });

  const status = response.statusCode ?? 0;
  if (status !== 200) {
    throw new ProviderError(status, await text(response), response.headers['retry-after']);
  }

  // The response is left to end by itself, so that its connection can be used again.
  const last = Promise.withResolvers<void>();
  let listening = true;
  const parser = createParser({
    maxBufferSize: LIMITS.eventChars,
    onEvent({ data }) {
      listening &&= !onData(data);
      if (!listening) last.resolve();
    },
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw error;
    },
  });
  response.setEncoding('utf8').on('data', (chunk: string) => {
    try {
      parser.feed(chunk);
    } catch (error) {
      response.destroy(error as Error);
    }
  });
  await Promise.race([last.promise, finished(response)]);
}
