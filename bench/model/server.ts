// Plays an OpenAI chat-completions model. It has a process of its own, so that its CPU is charged
// to no server and its pacing does not wait for the client.

import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ANSWER_CHUNKS, type Cue, MODEL_ID, readPrompt } from './script.ts';

const ChatRequest = z.object({
  stream: z.literal(true),
  messages: z.array(z.object({ role: z.string(), content: z.unknown() })),
});

async function readCue(request: IncomingMessage): Promise<Cue> {
  if (request.url !== '/v1/chat/completions') {
    throw new Error(`The model does not serve ${request.url}.`);
  }
  const { messages } = ChatRequest.parse(await json(request));

  // Content is a string or a list of parts; the JSON of either holds the prompt.
  const prompt = messages.findLast(({ role }) => role === 'user');
  const cue = readPrompt(JSON.stringify(prompt?.content ?? ''));
  if (!cue) {
    throw new Error("The last user message is not the benchmark's prompt.");
  }

  // A server that forgot its conversations would otherwise pass for a fast one.
  if (cue.turn > 1 && !messages.some(({ role }) => role === 'assistant')) {
    throw new Error(`Turn ${cue.turn} came without any history.`);
  }
  return cue;
}

async function streamAnswer(response: ServerResponse, { chunkDelayMs }: Cue): Promise<void> {
  const envelope = {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion.chunk',
    created: Math.floor(Date.now() / 1000),
    model: MODEL_ID,
  };
  const send = (fields: object) => {
    response.write(`data: ${JSON.stringify({ ...envelope, ...fields })}\n\n`);
  };
  const sendDelta = (delta: object, finishReason: 'stop' | null = null) => {
    send({ choices: [{ index: 0, delta, finish_reason: finishReason }] });
  };

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  sendDelta({ role: 'assistant', content: '' });
  for (const content of ANSWER_CHUNKS) {
    sendDelta({ content });
    if (chunkDelayMs > 0) {
      await sleep(chunkDelayMs);
    }
  }
  sendDelta({}, 'stop');
  send({
    choices: [],
    usage: {
      prompt_tokens: 20,
      completion_tokens: ANSWER_CHUNKS.length,
      total_tokens: 20 + ANSWER_CHUNKS.length,
    },
  });
  response.end('data: [DONE]\n\n');
}

function refuse(response: ServerResponse, error: unknown): void {
  response.writeHead(400, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({ error: { type: 'invalid_request_error', message: String(error) } }),
  );
}

const server = createServer((request, response) => {
  if (request.url === '/ready') {
    response.end();
    return;
  }
  readCue(request).then(
    (cue) => streamAnswer(response, cue),
    (error: unknown) => refuse(response, error),
  );
});

// Closing an idle connection could race with its reuse and charge a server for the retry.
server.keepAliveTimeout = 0;
server.listen(Number(process.env.PORT), '127.0.0.1');
