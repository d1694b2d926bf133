import { isDeepStrictEqual } from 'node:util';
import { BUILTIN } from '../contract/blueprint.ts';
import { type EventDraft, warning } from '../contract/events.ts';
import type { Manifest } from '../contract/manifest.ts';
import type { ToolCall, ToolResult, ToolSpec } from '../contract/messages.ts';
import type { Log } from '../telemetry/log.ts';
import { FILE_TOOLS, type FileTool } from './file-tools.ts';
import { FORM_TOOL } from './form.ts';
import { McpConnection } from './mcp/connection.ts';
import type { McpServerConfig } from './mcp/transports.ts';
import { portableToolName } from './names.ts';
import type { ToolIdentity, ToolPolicy } from './policy.ts';
import { notRun } from './results.ts';

export type Tool = ToolIdentity &
  (
    | { kind: 'mcp'; spec: ToolSpec; run(call: ToolCall, signal: AbortSignal): Promise<ToolResult> }
    | { kind: 'form'; spec: ToolSpec }
    | ({ kind: 'file' } & FileTool)
    | { kind: 'native'; repeatable: boolean }
  );

/** The tools of one run, by the name that the model sees. */
export interface Toolset {
  tools: Map<string, Tool>;
  /** Servers that the agent may use and that did not answer. */
  unavailable: string[];
  warnings: EventDraft[];
}

/** Holds the connections to tool servers, and hands each run the tools that its policy allows. */
export class ToolBroker {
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

  hasServer(id: string): boolean {
    return this.#connections.has(id);
  }

  /** A server that does not answer costs a warning, not the run. */
  async load(policy: ToolPolicy, harness: Manifest, fresh: boolean): Promise<Toolset> {
    const toolset: Toolset = {
      tools: builtinTools(policy, harness),
      unavailable: [],
      warnings: [],
    };
    const servers = policy.servers.filter((id) => this.hasServer(id));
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
    return toolset;
  }

  async close(): Promise<void> {
    await Promise.all(this.#connections.values().map((connection) => connection.close()));
  }

  async #serverTools(
    source: string,
    fresh: boolean,
  ): Promise<Extract<Tool, { kind: 'mcp' }>[] | undefined> {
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

/** What a rule or a binding may name under `builtin` on this harness. */
export function builtinToolNames(harness: Manifest): string[] {
  const supplied = FILE_TOOLS.map(({ spec }) => spec.name);
  return [...new Set([FORM_TOOL.name, ...supplied, ...Object.keys(harness.native_tools)])];
}

function builtinTools(policy: ToolPolicy, harness: Manifest): Map<string, Tool> {
  const builtin = { source: BUILTIN, sensitive: false };
  const tools = new Map<string, Tool>();
  if ((harness.capabilities['tools.files']?.level ?? 'emulated') === 'emulated') {
    for (const supplied of FILE_TOOLS) {
      const tool = supplied.spec.name;
      tools.set(tool, { ...builtin, ...supplied, kind: 'file', tool });
    }
  }
  for (const [tool, { repeatable }] of Object.entries(harness.native_tools)) {
    tools.set(tool, { ...builtin, kind: 'native', tool, repeatable });
  }
  const form: Tool = { ...builtin, kind: 'form', tool: FORM_TOOL.name, spec: FORM_TOOL };
  if (policy.allows(form)) tools.set(form.tool, form);
  return tools;
}
