import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool,
} from '@modelcontextprotocol/client';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';
import { unlessAborted } from '../../contract/abort.ts';
import type { ToolCall, ToolResult } from '../../contract/messages.ts';
import { PRODUCT } from '../../contract/product.ts';
import { type Log, redact } from '../../telemetry/log.ts';
import { failed, notRun, outcomeUnknown } from '../results.ts';
import { resultText } from './content.ts';
import { createTransport, type McpServerConfig, RESPONSE_LOST, secretsOf } from './transports.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const STDERR_TAIL_CHARS = 1500;
const PATIENCE_WHEN_DOWN_MS = 2000;
const LISTING_LIFETIME_MS = 30_000;

/** One MCP server. It connects on first use and again after a break, but never resends a call. */
export class McpConnection {
  readonly config: McpServerConfig;
  readonly #log: Log;
  readonly #calls = new Set<Promise<unknown>>();
  #session: { client: Client; ready: Promise<void> } | undefined;
  #listing: { tools: Promise<Tool[] | undefined>; expiresAt: number } | undefined;
  #stderr = '';
  #wasDown = false;
  #closed = false;

  constructor(config: McpServerConfig, log: Log) {
    this.config = config;
    this.#log = log;
  }

  /** Undefined if the server is unavailable. With `fresh`, an answer proves that it is there now. */
  async listTools(fresh: boolean): Promise<Tool[] | undefined> {
    if (fresh || !this.#listing || this.#listing.expiresAt < Date.now()) {
      this.#listing = { tools: this.#tryListing(), expiresAt: Date.now() + LISTING_LIFETIME_MS };
    }
    const { tools } = this.#listing;
    if (fresh || !this.#wasDown) return tools;
    // A server that hangs must not hold up every turn. The attempt goes on, for a later one.
    return Promise.race([tools, sleep(PATIENCE_WHEN_DOWN_MS, undefined, { ref: false })]);
  }

  async call(tool: Tool, call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const client = await unlessAborted(this.#liveClient(), signal).catch(() => undefined);
    if (signal.aborted) return notRun(call.name, 'the run was stopped');
    if (!client) return this.#unavailable(call.name);

    const timeout = this.config.timeoutSeconds * 1000;
    // Given the definition, the SDK never resends. Without the output schema, it cannot turn a call
    // that took effect into a failure that invites a retry.
    const toolDefinition = { ...tool, outputSchema: undefined };
    const sent = client.callTool(
      { name: tool.name, arguments: call.args },
      { signal, timeout, toolDefinition },
    );
    this.#calls.add(sent);
    try {
      const result = await sent;
      const text = resultText(result);
      return result.isError ? failed(call.name, text) : { outcome: 'success', text };
    } catch (error) {
      if (signal.aborted) return outcomeUnknown(call.name, 'the run was stopped during the call');
      return this.#explain(error, call.name, client);
    } finally {
      this.#calls.delete(sent);
    }
  }

  /** Calls that are under way finish first. */
  async close(): Promise<void> {
    this.#closed = true;
    if (this.#session) await this.#retire(this.#session.client);
  }

  #explain(error: unknown, name: string, client: Client): ToolResult {
    if (error instanceof ProtocolError && error.code !== RESPONSE_LOST) {
      return failed(name, error.message);
    }
    this.#warn('An MCP call broke off', error);
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return outcomeUnknown(name, `it gave no answer in ${this.config.timeoutSeconds} seconds`);
    }
    void this.#retire(client);
    const neverSent = error instanceof TypeError && rootCause(error).includes('ECONNREFUSED');
    if (neverSent) return this.#unavailable(name);
    if (error instanceof SdkHttpError && error.status < 500) {
      return failed(name, `the server refused the call with HTTP ${error.status}`);
    }
    return outcomeUnknown(name, 'the connection to its server broke');
  }

  #unavailable(name: string): ToolResult {
    return notRun(name, `MCP server '${this.config.id}' is unavailable`);
  }

  #warn(message: string, error: unknown): void {
    const reason = redact(`${rootCause(error)}\n${this.#stderr}`.trim(), secretsOf(this.config));
    this.#stderr = '';
    this.#log.warn({ server: this.config.id, reason }, message);
  }

  async #tryListing(): Promise<Tool[] | undefined> {
    try {
      const tools = await this.#fetchTools();
      this.#wasDown = false;
      return tools;
    } catch (error) {
      this.#warn('An MCP server is unavailable', error);
      this.#wasDown = true;
      this.#listing = undefined;
      return undefined;
    }
  }

  #fetchTools(): Promise<Tool[]> {
    const options = { timeout: CONNECT_TIMEOUT_MS, cacheMode: 'refresh' } as const;
    return this.#reconnecting(async (client) => (await client.listTools(undefined, options)).tools);
  }

  /** A call cannot be resent, so a session that its server may have forgotten is tested first. */
  #liveClient(): Promise<Client> {
    return this.#reconnecting(async (client) => {
      if (client.transport?.sessionId) {
        await client.ping({ timeout: CONNECT_TIMEOUT_MS }).catch(ignoreRefusal);
      }
      return client;
    });
  }

  /** For harmless requests only: one that fails on an old session is made again on a new one. */
  async #reconnecting<Result>(request: (client: Client) => Promise<Result>): Promise<Result> {
    const reused = this.#session !== undefined;
    const client = await this.#connect();
    try {
      return await request(client);
    } catch (error) {
      void this.#retire(client);
      if (reused) return request(await this.#connect());
      throw error;
    }
  }

  async #connect(): Promise<Client> {
    if (this.#closed) throw new Error('The connection has been closed.');
    if (!this.#session) {
      const client = new Client(PRODUCT, {
        jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
        // Probing a stdio server for its protocol version would start its command twice.
        versionNegotiation: { mode: this.config.transport === 'http' ? 'auto' : 'legacy' },
      });
      client.onclose = () => this.#forget(client);
      const transport = createTransport(this.config, (text) => {
        this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL_CHARS);
      });
      const ready = client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
      ready.catch(() => this.#retire(client));
      this.#session = { client, ready };
    }
    const { client, ready } = this.#session;
    await ready;
    return client;
  }

  #forget(client: Client): void {
    if (this.#session?.client === client) this.#session = undefined;
  }

  async #retire(client: Client): Promise<void> {
    this.#forget(client);
    await Promise.allSettled(this.#calls);
    await client
      .close()
      .catch((error: unknown) => this.#warn('An MCP connection did not close', error));
  }
}

/** A server that answers a ping with an error is still there. */
function ignoreRefusal(error: unknown): void {
  if (!(error instanceof ProtocolError)) throw error;
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? rootCause(inner) : error.message;
}
