import { type Fault, under } from './faults.ts';
import type { ConfigDocument } from './schema.ts';

/** The mistakes that only show when one field is read beside another. */
export function* referenceFaults(config: ConfigDocument): Generator<Fault> {
  yield* repeatedIds('agents', config.agents);
  yield* repeatedIds('mcp_servers', config.mcp_servers);
  for (const [index, server] of config.mcp_servers.entries()) {
    yield* under(['mcp_servers', index], transportFaults(server));
  }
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
