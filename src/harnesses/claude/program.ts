import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import {
  query,
  type Query,
  type SDKResultMessage,
  type SDKUserMessage,
  type SpawnOptions,
} from '@anthropic-ai/claude-agent-sdk';
import { EngineError, messageOf } from '../../contract/errors.ts';
import type { Dialogue } from '../dialogue.ts';
import type { ClaudeOptions } from './descriptor.ts';
import { programEnvironment } from './environment.ts';
import type { FacadeAddress } from './facade.ts';
import { promptOf, seedSession } from './seed.ts';
import { toolServer } from './tool-server.ts';
import { TOOL_SERVER } from './wire.ts';

/** One process of the SDK's program, seeded with a history and then given prompts. */
export class ClaudeProgram {
  readonly #prompts = new PassThrough({ objectMode: true });
  readonly #query: Query;
  #child: ChildProcess | undefined;
  #dialogue: Dialogue;
  #killed = false;

  constructor(home: string, facade: FacadeAddress, dialogue: Dialogue) {
    this.#dialogue = dialogue;
    // The program looks upwards for a repository to describe. This ends its search.
    mkdirSync(join(home, '.git'), { recursive: true, mode: 0o700 });

    this.#query = query({
      prompt: this.#prompts,
      options: {
        ...seedSession(home, dialogue),
        model: dialogue.turn.modelId,
        maxTurns: (dialogue.turn.options as ClaudeOptions).max_turns,
        // The agent's prompt may change with each turn, so it is added at each step.
        systemPrompt: { type: 'custom', prompt: '', snapshot: false },
        mcpServers: { [TOOL_SERVER]: toolServer(() => this.#dialogue) },
        allowedTools: [`mcp__${TOOL_SERVER}`],
        permissionMode: 'dontAsk',

        tools: [],
        settingSources: [],
        strictMcpConfig: true,
        persistSession: false,
        // Otherwise `@/path` in a message reads that file, and `/name` runs a command.
        verbatimPrompts: true,
        cwd: home,
        env: programEnvironment(home, facade),
        spawnClaudeCodeProcess: (options) => this.#spawn(options),
      },
    });
  }

  get running(): boolean {
    return !this.#killed && this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Sends the dialogue's last message. Resolves to false if the loop gave up but could go on. */
  async answer(dialogue: Dialogue): Promise<boolean> {
    this.#dialogue = dialogue;
    const prompt: SDKUserMessage = {
      type: 'user',
      message: { role: 'user', content: promptOf(dialogue) },
      parent_tool_use_id: null,
    };
    this.#prompts.write(prompt);

    for (;;) {
      const { done, value: message } = await this.#query.next().catch(programLost);
      if (done) return programLost('It ended during the turn.');
      if (message.type === 'result') return hasAnswered(message);
    }
  }

  /** Asked politely, it would first send one more model request. */
  kill(): void {
    this.#killed = true;
    this.#child?.kill('SIGKILL');
    this.#query.close();
  }

  #spawn({ command, args, cwd, env }: SpawnOptions) {
    const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
    this.#child = child;
    if (this.#killed) child.kill('SIGKILL');
    return child;
  }
}

/** The engine recovers the run, as it does when the worker itself dies. */
function programLost(reason: unknown): never {
  throw new EngineError('worker_lost', `The SDK's program stopped. ${messageOf(reason)}`);
}

function hasAnswered(result: SDKResultMessage): boolean {
  // It stops after a few summaries in quick succession, which large tool results can call for.
  if (result.terminal_reason === 'rapid_refill_breaker') return false;
  if (result.subtype === 'error_max_turns') throw new EngineError('limit_exceeded', 'max_turns');
  if (result.subtype !== 'success') throw new Error(result.errors.join('\n'));
  if (result.is_error) throw new Error(result.result);
  return true;
}
