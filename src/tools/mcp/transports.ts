import {
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export type McpServerConfig = { id: string; timeoutSeconds: number } & (
  | { transport: 'http'; endpoint: string; headers: Record<string, string> }
  | {
      transport: 'stdio';
      command: string;
      args: string[];
      env: Record<string, string>;
      cwd: string;
    }
);

/** The JSON-RPC code that stands for a response stream that ended with no response in it. */
export const RESPONSE_LOST = -31_999;

/** Whatever in a server's settings may be a credential. */
export function secretsOf(config: McpServerConfig): string[] {
  if (config.transport === 'stdio') return Object.values(config.env);
  return [...Object.values(config.headers), ...new URL(config.endpoint).searchParams.values()];
}

export function createTransport(
  config: McpServerConfig,
  onStderr: (text: string) => void,
): Transport {
  if (config.transport === 'http') {
    return new HttpTransport(new URL(config.endpoint), {
      requestInit: { headers: config.headers },
    });
  }
  // The SDK passes on a few harmless variables such as PATH, and never our provider keys.
  const { command, args, env, cwd } = config;
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
  transport.stderr?.on('data', (chunk: Buffer) => onStderr(chunk.toString()));
  return transport;
}

/** Left alone, the SDK waits out the whole timeout for a call whose server died under it. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>) {
    if (!isJSONRPCRequest(message) || message.method !== 'tools/call') {
      return super.send(message, options);
    }
    const error = { code: RESPONSE_LOST, message: 'The connection closed' };
    return super.send(message, {
      ...options,
      // Ignored by the client if the real response has already arrived.
      onRequestStreamEnd: () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error }),
    });
  }
}
