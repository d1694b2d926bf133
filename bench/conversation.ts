import { randomUUID } from 'node:crypto';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { ANSWER, writePrompt } from './model/script.ts';
import type { System, TurnRequest } from './systems/system.ts';

// Room for 50 worker processes to start at once on a small machine.
const TURN_TIMEOUT_MS = 120_000;

// `node:http` adds less than `fetch` to the first-token time. Idle connections are dropped before
// a server would drop them, so that a turn never starts on one that is closing.
const agent = new Agent({ keepAlive: true, timeout: 2000 });

export interface TurnTiming {
  firstTokenMs: number;
}

/** One client's conversation with a running system. */
export class Conversation {
  readonly #id = randomUUID();
  readonly #system: System;
  readonly #serverUrl: string;
  #turn = 0;

  constructor(system: System, serverUrl: string) {
    this.#system = system;
    this.#serverUrl = serverUrl;
  }

  /** Reads the stream to its end, and rejects unless it held exactly the model's answer. */
  async takeTurn({ chunkDelayMs = 0, toolCalls = 0 } = {}): Promise<TurnTiming> {
    this.#turn += 1;
    const prompt = writePrompt({ turn: this.#turn, chunkDelayMs, toolCalls });

    const startedAt = performance.now();
    const response = await post(this.#serverUrl, this.#system.turnRequest(this.#id, prompt));
    if (response.statusCode !== 200) {
      throw new Error(`The turn was refused with ${response.statusCode}: ${await text(response)}`);
    }

    const { answer, firstTokenAt, done } = await readStream(this.#system, response);
    if (answer !== ANSWER || firstTokenAt === undefined) {
      throw new Error(`Turn ${this.#turn} gave a wrong answer: ${JSON.stringify(answer)}`);
    }
    if (this.#system.sendsDone && !done) {
      throw new Error(`The stream of turn ${this.#turn} closed before its last event.`);
    }
    return { firstTokenMs: firstTokenAt - startedAt };
  }
}

function post(serverUrl: string, { path, headers, body }: TurnRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const outgoing = request(serverUrl + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      agent,
      signal: AbortSignal.timeout(TURN_TIMEOUT_MS),
    });
    outgoing.on('response', resolve);
    outgoing.on('error', reject);
    outgoing.end(JSON.stringify(body));
  });
}

interface Reply {
  answer: string;
  firstTokenAt?: number;
  done: boolean;
}

async function readStream(system: System, response: IncomingMessage): Promise<Reply> {
  const reply: Reply = { answer: '', done: false };
  const parser = createParser({
    onEvent(message) {
      const event = system.readEvent(message);
      if (event?.type === 'done') {
        reply.done = true;
      } else if (event?.text) {
        reply.firstTokenAt ??= performance.now();
        reply.answer += event.text;
      }
    },
  });

  for await (const chunk of response.setEncoding('utf8')) {
    parser.feed(chunk as string);
  }
  return reply;
}
