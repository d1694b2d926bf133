import {
  type RequestId,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { unlessAborted } from '../../contract/abort.ts';
import { MESSAGE_BYTES, RESPONSE_LOST } from './failures.ts';
import { createHttpClient, type TlsSettings } from './http.ts';

const GOODBYE_MS = 1000;

interface RemoteServer {
  transport: 'http' | 'sse';
  endpoint: string;
  headers: Record<string, string>;
  tls: TlsSettings;
}

interface LocalServer {
  transport: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export type McpServerConfig = (RemoteServer | LocalServer) & {
  id: string;
  timeoutSeconds: number;
  /** How long a run waits for the server's tools before it goes on without them. */
  waitSeconds: number;
  /** Tools that the operator declares read-only or idempotent. */
  repeatableTools: string[];
  trustAnnotations: boolean;
};

export interface TransportEvents {
  stderr(text: string): void;
  tooLarge(): void;
  /** A notification may have been missed. */
  interrupted(): void;
}

/** Whatever in a server's settings may be a credential. */
export function secretsOf(config: McpServerConfig): string[] {
  if (config.transport === 'stdio') return Object.values(config.env);
  return [...Object.values(config.headers), ...new URL(config.endpoint).searchParams.values()];
}

/** The client keeps the handlers that are set here, and calls them before its own. */
export function createTransport(config: McpServerConfig, events: TransportEvents): Transport {
  return config.transport === 'stdio' ? local(config, events) : remote(config, events);
}

function local({ command, args, env, cwd }: LocalServer, events: TransportEvents): Transport {
  // The SDK passes on a few harmless variables such as PATH, and never our provider keys.
  const transport = new StdioClientTransport({
    command,
    args,
    env,
    cwd,
    stderr: 'pipe',
    maxBufferSize: MESSAGE_BYTES,
  });
  transport.stderr?.on('data', (chunk: Buffer) => events.stderr(chunk.toString()));
  transport.onerror = ({ message }) => {
    if (message.startsWith('ReadBuffer exceeded')) events.tooLarge();
  };
  return transport;
}

function remote(server: RemoteServer, events: TransportEvents): Transport {
  const http = createHttpClient(server.tls, () => events.tooLarge());
  const url = new URL(server.endpoint);
  const options = { fetch: http.fetch, requestInit: { headers: server.headers } };
  const transport =
    server.transport === 'http'
      ? new HttpTransport(url, options)
      : new SSEClientTransport(url, options);
  transport.onclose = () => void http.close();
  transport.onerror = (error) => {
    events.interrupted();
    // An HTTP+SSE session ends with its stream. The SDK would open another and skip the handshake.
    if (error instanceof SseError) queueMicrotask(() => void transport.close());
  };
  return transport;
}

type Sending = Parameters<StreamableHTTPClientTransport['send']>;

/**
 * Ties each request to its response stream. Left alone, the SDK waits out the whole timeout when a
 * server dies under a call, and keeps the socket of a cancelled call open.
 */
class HttpTransport extends StreamableHTTPClientTransport {
  readonly #unanswered = new Map<unknown, AbortController>();

  override onmessage: StreamableHTTPClientTransport['onmessage'] = (message) => {
    if (!('method' in message)) this.#unanswered.delete(message.id);
  };

  override async send(...[message, options]: Sending): Promise<void> {
    if (!('method' in message) || options?.onRequestStreamEnd) return super.send(message, options);
    if ('id' in message) return this.#request(message.id, message, options);
    try {
      await super.send(message, options);
    } finally {
      if (message.method === 'notifications/cancelled') this.#hangUp(message.params?.requestId);
    }
  }

  /** Lets the server free the session, if it answers soon. */
  override async close(): Promise<void> {
    await unlessAborted(this.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
    await super.close();
  }

  async #request(id: RequestId, ...[message, options]: Sending): Promise<void> {
    const stream = new AbortController();
    this.#unanswered.set(id, stream);
    // In the newer protocol, closing the stream is how the SDK cancels.
    options?.requestSignal?.addEventListener('abort', () => this.#hangUp(id));
    const onRequestStreamEnd = () => {
      if (!this.#unanswered.delete(id)) return;
      const error = { code: RESPONSE_LOST, message: 'The stream ended with no response' };
      this.onmessage?.({ jsonrpc: '2.0', id, error });
    };
    try {
      await super.send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd });
    } catch (error) {
      this.#unanswered.delete(id);
      throw error;
    }
  }

  #hangUp(id: unknown): void {
    this.#unanswered.get(id)?.abort();
    this.#unanswered.delete(id);
  }
}
