import { isDeepStrictEqual } from 'node:util';
import { warning } from '../../contract/events.ts';
import type { ToolCall, ToolResult, ToolSpec } from '../../contract/messages.ts';
import type { Log } from '../../telemetry/log.ts';
import type { Toolset } from '../broker.ts';
import { portableToolName } from '../names.ts';
import type { ToolIdentity, ToolPolicy } from '../policy.ts';
import { notRun } from '../results.ts';
import { McpConnection } from './connection.ts';
import type { McpServerConfig } from './transports.ts';

export interface McpTool extends ToolIdentity {
  kind: 'mcp';
  spec: ToolSpec;
  run(call: ToolCall, signal: AbortSignal): Promise<ToolResult>;
}

/** The configured MCP servers, whose connections all runs share. */
export class McpServers {
  readonly #log: Log;
  #connections = new Map<string, McpConnection>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** Servers whose settings are unchanged keep their connection. */
  configure(servers: McpServerConfig[]): void {
    const previous = this.#connections;
    this.#connections = new Map();
    for (const config of servers) {
      const existing = previous.get(config.id);
      const unchanged = existing && isDeepStrictEqual(existing.config, config);
      if (unchanged) previous.delete(config.id);
      this.#connections.set(config.id, unchanged ? existing : new McpConnection(config, this.#log));
    }
    for (const connection of previous.values()) void connection.close();
  }

  /** A server that does not answer costs a warning, not the run. */
  async addTools(toolset: Toolset, policy: ToolPolicy, fresh: boolean): Promise<void> {
    const servers = policy.servers.filter((id) => this.#connections.has(id));
    const listings = await Promise.all(servers.map((id) => this.#serverTools(id, fresh)));

    for (const [index, server] of servers.entries()) {
      const offered = listings[index];
      if (!offered) {
        toolset.unavailable.push(server);
        const message = `MCP server '${server}' is unavailable. Tools from this server will not work.`;
        toolset.warnings.push(warning('mcp_unavailable', message));
        continue;
      }
      const strays = policy
        .gatedByName(server)
        .filter((name) => !offered.some(({ tool }) => tool === name));
      for (const name of strays) {
        const message = `An approval rule names '${name}', but MCP server '${server}' has no such tool, so all of its tools need approval. Name a tool without the server's prefix.`;
        this.#log.warn(message);
        toolset.warnings.push(warning('approval_rule_unmatched', message));
      }
      for (const tool of offered.filter((candidate) => policy.allows(candidate))) {
        const { name } = tool.spec;
        if (!toolset.tools.has(name)) {
          toolset.tools.set(name, { ...tool, mayBeMisspelt: strays.length > 0 });
        } else toolset.warnings.push(warning('tool_name_taken', `Two tools are named '${name}'.`));
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#connections.values().map((connection) => connection.close()));
  }

  async #serverTools(source: string, fresh: boolean): Promise<McpTool[] | undefined> {
    const listing = await this.#connections.get(source)?.listTools(fresh);
    return listing?.map((definition) => ({
      kind: 'mcp',
      source,
      tool: definition.name,
      sensitive: definition.annotations?.destructiveHint === true,
      spec: {
        name: portableToolName(`${source}_${definition.name}`),
        description: definition.description ?? '',
        inputSchema: definition.inputSchema,
      },
      // Looked up at the time of the call, because a reload may have changed the server.
      run: async (call, signal) =>
        this.#connections.get(source)?.call(definition, call, signal) ??
        notRun(call.name, 'its server has been removed'),
    }));
  }
}
