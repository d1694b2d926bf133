import { SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import { unlessAborted } from '../../contract/abort.ts';
import { messageOf } from '../../contract/errors.ts';
import type { ToolCall, ToolResult } from '../../contract/messages.ts';
import { type Log, redact } from '../../telemetry/log.ts';
import { failed, notRun, outcomeUnknown } from '../results.ts';
import { resultText } from './content.ts';
import {
  backOff,
  classify,
  DEFAULT_RETRIES,
  httpStatus,
  isRefusal,
  type LoadFailure,
  MessageTooLarge,
  rootCause,
} from './failures.ts';
import type { ToolDefinition } from './listing.ts';
import { McpSession } from './session.ts';
import { type McpServerConfig, secretsOf } from './transports.ts';

const STDERR_TAIL_CHARS = 1500;
const PATIENCE_WHEN_DOWN_MS = 2000;
/** Not every server announces changes, so an older listing is renewed behind a run's back. */
const LISTING_LIFETIME_MS = 300_000;

type Listing = ToolDefinition[] | LoadFailure;

interface Attempt {
  result: ToolResult;
  /** The fault was the connection's, so another attempt may fare better. */
  broke?: boolean;
}

/** One MCP server. It connects on first use and again after a break. */
export class McpConnection {
  readonly config: McpServerConfig;
  readonly #log: Log;
  readonly #closed = new AbortController();
  #session: McpSession | undefined;
  #loading: { listing: Promise<Listing>; waitUntil: number } | undefined;
  #renewAt = 0;
  #stderr = '';
  #wasDown = false;

  constructor(config: McpServerConfig, log: Log) {
    this.config = config;
    this.#log = log;
  }

  /** With `fresh`, a list proves that the server is there now. */
  async listTools(fresh: boolean): Promise<Listing> {
    const known = !fresh && this.#session?.tools;
    if (known && Date.now() < this.#renewAt) return known;

    const waitMs = this.config.waitSeconds * 1000;
    this.#loading ??= {
      listing: this.#load().finally(() => (this.#loading = undefined)),
      waitUntil: Date.now() + (this.#wasDown ? Math.min(waitMs, PATIENCE_WHEN_DOWN_MS) : waitMs),
    };
    if (known) return known;
    // Runs share one deadline, so a server that hangs does not hold up each of them in turn.
    const { listing, waitUntil } = this.#loading;
    const patience = AbortSignal.timeout(fresh ? waitMs : Math.max(0, waitUntil - Date.now()));
    return unlessAborted(listing, patience).catch(() => 'transient');
  }

  /** Whether the operator allows one call of this tool to be sent twice. */
  mayRepeat({ name, annotations }: ToolDefinition): boolean {
    const { repeatableTools, trustAnnotations } = this.config;
    const hinted = annotations?.readOnlyHint === true || annotations?.idempotentHint === true;
    return repeatableTools.includes(name) || (trustAnnotations && hinted);
  }

  async call(
    tool: ToolDefinition,
    call: ToolCall,
    signal: AbortSignal,
    retries = DEFAULT_RETRIES,
  ): Promise<ToolResult> {
    let { result, broke } = await this.#attempt(tool, call, signal);
    if (!this.mayRepeat(tool)) return result;

    for (let attempt = 1; broke && attempt < retries.attempts; attempt++) {
      await backOff(attempt, retries, signal);
      const next = await this.#attempt(tool, call, signal);
      broke = next.broke;
      // "Not run" would be untrue if an earlier attempt was sent.
      if (next.result.outcome !== 'cancelled') result = next.result;
    }
    if (broke) retries.onExhausted?.();
    return result;
  }

  /** Calls that are under way finish first. */
  async close(): Promise<void> {
    this.#closed.abort(new Error('The connection has been closed.'));
    await this.#session?.end();
  }

  async #load(): Promise<Listing> {
    for (let attempt = 1; ; attempt++) {
      try {
        const tools = await this.#reconnecting((session) => session.listTools());
        this.#wasDown = false;
        this.#renewAt = Date.now() + LISTING_LIFETIME_MS;
        return tools;
      } catch (error) {
        const failure = classify(error);
        this.#warn('An MCP server is unavailable', error, { failure, attempt });
        this.#wasDown = true;
        if (failure !== 'transient' || attempt === DEFAULT_RETRIES.attempts) return failure;
        await backOff(attempt, DEFAULT_RETRIES, this.#closed.signal);
      }
    }
  }

  async #attempt(tool: ToolDefinition, call: ToolCall, signal: AbortSignal): Promise<Attempt> {
    const opening = this.#reconnecting(async (session) => {
      // Most calls cannot be resent, so a session that may have been forgotten is tested first.
      if (!this.mayRepeat(tool)) await session.confirm();
      return session;
    });
    const { timeoutSeconds, waitSeconds } = this.config;
    const patience = AbortSignal.timeout(Math.max(timeoutSeconds, waitSeconds) * 1000);
    const session = await unlessAborted(unlessAborted(opening, patience), signal).catch(
      (error: unknown) => {
        if (!signal.aborted) this.#warn('An MCP server is unavailable', error);
      },
    );
    if (signal.aborted) return { result: notRun(call.name, 'the run was stopped') };
    if (!session) return this.#unavailable(call.name);

    try {
      const answer = await session.call(tool, call.args, signal);
      const text = resultText(answer);
      return { result: answer.isError ? failed(call.name, text) : { outcome: 'success', text } };
    } catch (error) {
      if (signal.aborted) {
        return { result: outcomeUnknown(call.name, 'the run was stopped during the call') };
      }
      const attempt = this.#explain(error, call.name, this.mayRepeat(tool));
      // A rate limit says nothing against the session, which may hold state.
      if (attempt.broke && httpStatus(error) !== 429) void session.end();
      return attempt;
    }
  }

  #explain(error: unknown, name: string, repeatable: boolean): Attempt {
    if (isRefusal(error)) return { result: failed(name, this.#redact(messageOf(error))) };
    this.#warn('An MCP call broke off', error);
    // An unknown outcome makes a repeat wait for a person, which a harmless one need not.
    const unanswered = (reason: string) =>
      repeatable
        ? failed(name, `${reason}. It may have taken effect, but is safe to repeat.`)
        : outcomeUnknown(name, reason);

    if (error instanceof MessageTooLarge) return { result: unanswered(error.message) };
    const code = error instanceof SdkError && error.code;
    if (code === SdkErrorCode.RequestTimeout) {
      return { result: unanswered(`it gave no answer in ${this.config.timeoutSeconds} seconds`) };
    }
    if (code === SdkErrorCode.InvalidResult || code === SdkErrorCode.UnsupportedResultType) {
      return { result: unanswered('its server answered with something other than a result') };
    }
    const neverSent = error instanceof TypeError && rootCause(error).includes('ECONNREFUSED');
    if (neverSent) return this.#unavailable(name);
    const status = httpStatus(error);
    const result =
      status && status < 500
        ? failed(name, `the server refused the call with HTTP ${status}`)
        : unanswered('the connection to its server broke');
    return { result, broke: true };
  }

  #unavailable(name: string): Attempt {
    return { result: notRun(name, `MCP server '${this.config.id}' is unavailable`), broke: true };
  }

  /** For harmless requests only: one that fails on an old session is made again on a new one. */
  async #reconnecting<Result>(
    request: (session: McpSession) => Promise<Result>,
    mayRetry = true,
  ): Promise<Result> {
    this.#closed.signal.throwIfAborted();
    const old = this.#session?.ended === false ? this.#session : undefined;
    const session = (this.#session =
      old ??
      new McpSession(this.config, (text) => {
        this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL_CHARS);
      }));
    let connected = false;
    try {
      await session.ready;
      connected = true;
      return await request(session);
    } catch (error) {
      void session.end();
      if (old && connected && mayRetry) return this.#reconnecting(request, false);
      throw error;
    }
  }

  #warn(message: string, error: unknown, details?: object): void {
    if (this.#closed.signal.aborted) return;
    const reason = this.#redact(`${rootCause(error)}\n${this.#stderr}`.trim());
    this.#stderr = '';
    this.#log.warn(
      { server: this.config.id, status: httpStatus(error), reason, ...details },
      message,
    );
  }

  #redact(text: string): string {
    return redact(text, secretsOf(this.config));
  }
}
