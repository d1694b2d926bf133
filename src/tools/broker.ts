import { BUILTIN } from '../contract/blueprint.ts';
import type { EventDraft } from '../contract/events.ts';
import type { Manifest } from '../contract/manifest.ts';
import type { ToolSpec } from '../contract/messages.ts';
import type { Log } from '../telemetry/log.ts';
import type { BuiltinTool } from './builtin/define.ts';
import { BUILTIN_TOOLS } from './builtin/index.ts';
import { FILE_TOOLS, type FileTool } from './file-tools.ts';
import { FORM_TOOL } from './form.ts';
import { McpServers, type McpTool } from './mcp/servers.ts';
import type { McpServerConfig } from './mcp/transports.ts';
import type { ToolIdentity, ToolPolicy } from './policy.ts';

export const TASK_TOOL = 'task';

export type Tool = ToolIdentity &
  (
    | McpTool
    | { kind: 'form'; spec: ToolSpec }
    | ({ kind: 'file' } & FileTool)
    | ({ kind: 'builtin' } & BuiltinTool)
    | { kind: 'task'; spec: ToolSpec; repeatable: true }
    | { kind: 'native'; repeatable: boolean }
  );

/** The tools of one run, by the name that the model sees. */
export interface Toolset {
  tools: Map<string, Tool>;
  /** Servers that the agent may use and that did not answer. */
  unavailable: string[];
  warnings: EventDraft[];
}

/** Hands each run the tools that its policy allows. */
export class ToolBroker {
  readonly #servers: McpServers;

  constructor(log: Log) {
    this.#servers = new McpServers(log);
  }

  configure(servers: McpServerConfig[]): void {
    this.#servers.configure(servers);
  }

  async load(policy: ToolPolicy, harness: Manifest, fresh: boolean): Promise<Toolset> {
    const toolset: Toolset = {
      tools: builtinTools(policy, harness),
      unavailable: [],
      warnings: [],
    };
    await this.#servers.addTools(toolset, policy, fresh);
    return toolset;
  }

  close(): Promise<void> {
    return this.#servers.close();
  }
}

/** What a rule or a binding may name under `builtin` on this harness. */
export function builtinToolNames(harness: Manifest): string[] {
  const supplied = FILE_TOOLS.map(({ spec }) => spec.name);
  return [
    ...new Set([
      FORM_TOOL.name,
      TASK_TOOL,
      ...BUILTIN_TOOLS.keys(),
      ...supplied,
      ...Object.keys(harness.native_tools),
    ]),
  ];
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
  for (const [tool, definition] of BUILTIN_TOOLS) {
    const offered: Tool = { ...builtin, ...definition, kind: 'builtin', tool };
    if (policy.allows(offered)) tools.set(tool, offered);
  }
  for (const [tool, { repeatable }] of Object.entries(harness.native_tools)) {
    tools.set(tool, { ...builtin, kind: 'native', tool, repeatable });
  }
  const form: Tool = { ...builtin, kind: 'form', tool: FORM_TOOL.name, spec: FORM_TOOL };
  if (policy.allows(form)) tools.set(form.tool, form);
  return tools;
}
