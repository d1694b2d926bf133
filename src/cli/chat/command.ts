import { randomBytes } from 'node:crypto';
import { readSavedToken } from '../../auth/token.ts';
import { ApiError, EngineClient, type Pair } from '../../client/client.ts';
import { messageOf } from '../../contract/errors.ts';
import { DEFAULTS } from '../defaults.ts';
import { askAbout } from './questions.ts';
import { showEvent } from './show-event.ts';
import { EndOfInput, Terminal } from './terminal.ts';

interface ChatFlags {
  url?: string;
  conversation?: string;
  dataDir: string;
}

const HELP =
  'Ctrl-C stops an answer, /clear forgets the history, /exit leaves. To reject with a reason: r <reason>';

export async function chatCommand(agentId: string | undefined, flags: ChatFlags): Promise<void> {
  const { env } = process;
  const token = env.HARNESS_ENGINE_TOKEN?.trim() || readSavedToken(flags.dataDir);
  if (!token) {
    throw new Error(
      `${flags.dataDir} holds no token. Start the server first, or set HARNESS_ENGINE_TOKEN.`,
    );
  }
  const url = flags.url ?? `http://${DEFAULTS.host}:${env.PORT || DEFAULTS.port}`;
  if (!/^https?:\/\//.test(url)) throw new Error(`--url must be a URL, such as ${DEFAULTS.url}.`);
  const client = new EngineClient(url, token);

  const agents = (await client.listAgents()).filter((agent) => agent.enabled);
  const agent = agents.find(({ id }) => agentId === undefined || id === agentId);
  if (!agent) {
    throw new Error(
      `There is no such agent. The server has: ${agents.map(({ id }) => id).join(', ') || 'none'}.`,
    );
  }

  const pair = {
    agent_id: agent.id,
    conversation_id: flags.conversation ?? randomBytes(4).toString('hex'),
  };
  const terminal = new Terminal();
  terminal.line(`${agent.name}, on ${agent.harness_id}`, 'bold');
  terminal.line(HELP, 'dim');

  await new Chat(client, terminal, pair).run();
  terminal.line(`To carry on later, add: --conversation ${pair.conversation_id}`, 'dim');
  terminal.close();
}

class Chat {
  readonly #client: EngineClient;
  readonly #terminal: Terminal;
  readonly #pair: Pair;
  /** A message that the server did not take. It is offered again. */
  #unsent = '';

  constructor(client: EngineClient, terminal: Terminal, pair: Pair) {
    this.#client = client;
    this.#terminal = terminal;
    this.#pair = pair;
  }

  async run(): Promise<void> {
    for (let unreachable = false; ;) {
      try {
        if (unreachable) await this.#terminal.ask('Press Enter to try again. ');
        unreachable = false;
        await this.#nextExchange();
      } catch (error) {
        if (error instanceof EndOfInput) return;
        this.#terminal.line(messageOf(error), 'red');
        if (!process.stdin.isTTY) return void (process.exitCode = 1);
        // A refused answer is simply asked for again. Anything else would fail in a loop.
        unreachable = !(error instanceof ApiError && error.status === 409);
      }
    }
  }

  /** The server knows what comes next, so a chat can be left and picked up at any point. */
  async #nextExchange(): Promise<void> {
    const client = this.#client;
    const pair = this.#pair;
    const { active_run, pending_interrupt: interrupt } = await client.lookUpSession(pair);
    if (active_run) return this.#watch(active_run.run_id);

    if (interrupt) {
      const resume = await client.startRun({
        ...pair,
        command: 'resume',
        resumes_run_id: interrupt.run_id,
        interrupt_id: interrupt.interrupt_id,
        resume_data: await askAbout(this.#terminal, interrupt),
      });
      return this.#watch(resume.run_id);
    }

    this.#terminal.line('');
    const message = await this.#terminal.ask('you> ', this.#unsent);
    this.#unsent = '';
    if (message === '/help') {
      this.#terminal.line(HELP, 'dim');
    } else if (message === '/clear') {
      await client.clearSession(pair);
      this.#terminal.line('The history is cleared.', 'dim');
    } else if (message !== '') {
      this.#unsent = message;
      const run = await client.startRun({ ...pair, message });
      this.#unsent = '';
      await this.#watch(run.run_id);
    }
  }

  async #watch(runId: string): Promise<void> {
    const terminal = this.#terminal;
    // With no server to cancel on, the person can only mean to leave.
    terminal.onInterrupt = () => void this.#client.cancelRun(runId).catch(() => process.exit(130));
    const onDisconnect = () =>
      terminal.line('Lost the server. Waiting for it to come back.', 'yellow');
    try {
      for await (const event of this.#client.follow(runId, onDisconnect)) {
        showEvent(terminal, event);
        if (event.event_type === 'run.failed' && !process.stdin.isTTY) process.exitCode = 1;
      }
    } finally {
      terminal.onInterrupt = undefined;
    }
  }
}
