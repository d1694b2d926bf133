import type { AgentDocument } from '../caipe/agent-document.ts';
import { BUILTIN, DEFAULT_HARNESS } from '../contract/blueprint.ts';
import { DESCRIPTORS, findDescriptor } from '../harnesses/descriptors.ts';
import { builtinToolNames } from '../tools/broker.ts';
import type { ConfigDocument, Fault } from './schema.ts';

/** The mistakes that only show when one field is read beside another. */
export function* referenceFaults(config: ConfigDocument, providers: string[]): Generator<Fault> {
  yield* repeatedIds('agents', config.agents);
  yield* repeatedIds('mcp_servers', config.mcp_servers);
  for (const [index, server] of config.mcp_servers.entries()) {
    yield* under(['mcp_servers', index], transportFaults(server));
  }
  const servers = config.mcp_servers.map((server) => server.id);
  for (const [index, agent] of config.agents.entries()) {
    yield* under(['agents', index], agentFaults(agent, servers, providers));
  }
}

function* under(prefix: PropertyKey[], faults: Iterable<Fault>): Generator<Fault> {
  for (const fault of faults) yield { ...fault, path: [...prefix, ...fault.path] };
}

function* repeatedIds(list: string, entries: { id: string }[]): Generator<Fault> {
  const seen = new Set<string>();
  for (const [index, { id }] of entries.entries()) {
    if (seen.has(id)) yield { path: [list, index, 'id'], message: `'${id}' is used twice` };
    seen.add(id);
  }
}

function* transportFaults(server: ConfigDocument['mcp_servers'][number]): Generator<Fault> {
  const { transport } = server;
  const required = transport === 'http' ? 'endpoint' : 'command';
  if (!server[required]) {
    yield { path: [required], message: `is required with transport: ${transport}` };
  }

  const foreign =
    transport === 'http'
      ? (['command', 'args', 'env'] as const)
      : (['endpoint', 'headers'] as const);
  for (const key of foreign) {
    if (Object.keys(server[key] ?? {}).length === 0) continue;
    yield { path: [key], message: `has no effect with transport: ${transport}` };
  }
}

function* agentFaults(
  agent: AgentDocument,
  servers: string[],
  providers: string[],
): Generator<Fault> {
  const harness = findDescriptor(agent.execution_harness_id || DEFAULT_HARNESS);
  if (!harness) {
    yield notOneOf(
      ['execution_harness_id'],
      DESCRIPTORS.map(({ id }) => id),
    );
  }

  const provider = agent.model?.provider || agent.model_provider;
  if (provider && !providers.includes(provider)) {
    yield notOneOf(agent.model?.provider ? ['model', 'provider'] : ['model_provider'], providers);
  }

  const { [BUILTIN]: builtinRules = {}, ...serverRules } = agent.interrupt_on;
  const sections = { allowed_tools: agent.allowed_tools, interrupt_on: serverRules };
  for (const [section, byServer] of Object.entries(sections)) {
    for (const server of Object.keys(byServer).filter((id) => !servers.includes(id))) {
      yield { path: [section, server], message: 'names no entry of mcp_servers' };
    }
  }

  if (!harness) return;
  const builtins = ['*', ...builtinToolNames(harness)];
  for (const tool of Object.keys(builtinRules).filter((name) => !builtins.includes(name))) {
    yield notOneOf(['interrupt_on', BUILTIN, tool], builtins);
  }
}

function notOneOf(path: PropertyKey[], choices: string[]): Fault {
  return { path, message: `must be one of: ${choices.join(', ')}` };
}
