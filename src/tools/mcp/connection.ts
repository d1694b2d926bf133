import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool,
} from '@modelcontextprotocol/client';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';
import type { ToolCall, ToolResult } from '../../contract/messages.ts';
import { PRODUCT } from '../../contract/product.ts';
import type { Log } from '../../telemetry/log.ts';
import { failed, notRun, outcomeUnknown } from '../results.ts';
import { createTransport, type McpServerConfig, RESPONSE_LOST } from './transports.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const LISTING_LIFETIME_MS = 30_000;

/** One MCP server. It connects on first use and again after a break, but never resends a call. */
export class McpConnection {
  readonly config: McpServerConfig;
  readonly #log: Log;
  readonly #calls = new Set<Promise<unknown>>();
  #session: { client: Client; ready: Promise<void> } | undefined;
  #listing: { tools: Promise<Tool[]>; expiresAt: number } | undefined;

  constructor(config: McpServerConfig, log: Log) {
    this.config = config;
    this.#log = log;
  }

  /** With `fresh`, an answer also proves that the server is there now. */
  listTools(fresh: boolean): Promise<Tool[]> {
    if (fresh || !this.#listing || this.#listing.expiresAt < Date.now()) {
      const tools = this.#fetchTools();
      this.#listing = { tools, expiresAt: Date.now() + LISTING_LIFETIME_MS };
      tools.catch(() => (this.#listing = undefined));
    }
    return this.#listing.tools;
  }

  async call(tool: string, call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const client = await this.#connect().catch(() => undefined);
    if (!client) return notRun(call.name, `MCP server '${this.config.id}' is unavailable`);
    if (signal.aborted) return notRun(call.name, 'the run was stopped');

    const timeout = this.config.timeoutSeconds * 1000;
    const sent = client.callTool({ name: tool, arguments: call.args }, { signal, timeout });
    this.#calls.add(sent);
    try {
      const result = await sent;
      const text = flatten(result);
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
    if (this.#session) await this.#retire(this.#session.client);
  }

  #explain(error: unknown, name: string, client: Client): ToolResult {
    if (error instanceof ProtocolError && error.code !== RESPONSE_LOST) {
      return failed(name, error.message);
    }
    this.#log.warn({ server: this.config.id, tool: name, err: error }, 'An MCP call broke off');
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return outcomeUnknown(name, `it gave no answer in ${this.config.timeoutSeconds} seconds`);
    }
    void this.#retire(client);
    if (error instanceof SdkHttpError && error.status < 500) {
      return failed(name, `the server refused the call with HTTP ${error.status}`);
    }
    return outcomeUnknown(name, 'the connection to its server broke');
  }

  async #fetchTools(): Promise<Tool[]> {
    const reused = this.#session !== undefined;
    const client = await this.#connect();
    try {
      const options = { timeout: CONNECT_TIMEOUT_MS, cacheMode: 'refresh' } as const;
      return (await client.listTools(undefined, options)).tools;
    } catch (error) {
      void this.#retire(client);
      // A server that restarted has forgotten our session, and a new one will do.
      if (reused) return this.#fetchTools();
      throw error;
    }
  }

  async #connect(): Promise<Client> {
    if (!this.#session) {
      const client = new Client(PRODUCT, {
        jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
        // Probing a stdio server for its protocol version would start its command twice.
        versionNegotiation: { mode: this.config.transport === 'http' ? 'auto' : 'legacy' },
      });
      client.onclose = () => this.#forget(client);
      const transport = createTransport(this.config, this.#log);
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
    await client.close().catch((error: unknown) => this.#log.debug({ err: error }, 'MCP close'));
  }
}

function flatten({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent) return JSON.stringify(structuredContent);
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
    return block.type === 'resource_link' ? block.uri : `[${block.type} content left out]`;
  });
  return parts.join('');
}
