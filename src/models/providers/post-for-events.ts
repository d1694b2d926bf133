import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { createParser } from 'eventsource-parser';
import { LIMITS } from '../../contract/limits.ts';
import { ProviderError } from '../provider.ts';

const SILENCE_LIMIT_MS = 300_000;

/** POSTs JSON and hands over the data of each server-sent event. Resolves when the stream ends. */
export async function postForEvents(
  target: { url: string; headers: Record<string, string> },
  body: unknown,
  signal: AbortSignal,
  onData: (data: string) => void,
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
    request.end(JSON.stringify(body));
  });

  const status = response.statusCode ?? 0;
  if (status !== 200) {
    throw new ProviderError(status, await text(response), response.headers['retry-after']);
  }

  const parser = createParser({
    maxBufferSize: LIMITS.eventChars,
    onEvent: (event) => onData(event.data),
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
  await finished(response);
}
