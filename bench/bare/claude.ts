import { mkdirSync, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { query, type Query, type SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { programEnvironment } from '../../src/harnesses/claude/environment.ts';
import { CLAUDE_MODEL_ID, SYSTEM_PROMPT } from '../model/script.ts';
import { serveSessions } from './serve-sessions.ts';

const MODEL = {
  url: String(process.env.ANTHROPIC_BASE_URL),
  key: String(process.env.ANTHROPIC_API_KEY),
};

// The SDK stops its programs in an exit handler, which dying of the signal would skip.
process.once('SIGTERM', () => process.exit());

serveSessions(() => {
  const prompts = new PassThrough({ objectMode: true });
  const program = startProgram(prompts);

  return (content, onText) => {
    prompts.write({
      type: 'user',
      message: { role: 'user', content },
      parent_tool_use_id: null,
    } satisfies SDKUserMessage);
    return readTurn(program, onText);
  };
});

/** Has the engine's switches, so that neither side pays for a feature that the other turns off. */
function startProgram(prompts: AsyncIterable<SDKUserMessage>): Query {
  const home = resolve(mkdtempSync('home-'));
  // Ends the program's search for a repository to describe.
  mkdirSync(join(home, '.git'));

  return query({
    prompt: prompts,
    options: {
      model: CLAUDE_MODEL_ID,
      systemPrompt: SYSTEM_PROMPT,
      includePartialMessages: true,
      tools: [],
      settingSources: [],
      strictMcpConfig: true,
      permissionMode: 'dontAsk',
      persistSession: false,
      verbatimPrompts: true,
      cwd: home,
      env: programEnvironment(home, MODEL),
    },
  });
}

async function readTurn(program: Query, onText: (text: string) => void): Promise<void> {
  // Leaving a `for await` loop would end the program.
  for (;;) {
    const { done, value: message } = await program.next();
    if (done) {
      throw new Error("The SDK's program ended during the turn.");
    }
    if (message.type === 'result') {
      if (message.is_error) {
        throw new Error(JSON.stringify(message));
      }
      return;
    }
    if (message.type === 'stream_event') {
      const { event } = message;
      if (event.type === 'content_block_delta' && event.delta.type === 'text_delta') {
        onText(event.delta.text);
      }
    }
  }
}
