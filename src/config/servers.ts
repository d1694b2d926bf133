import { z } from 'zod';
import {
  flag,
  informational,
  mapping,
  unsupported,
  wholeNumber,
} from '../caipe/document-fields.ts';
import { BUILTIN } from '../contract/blueprint.ts';
import type { McpServerConfig } from '../tools/mcp/transports.ts';
import type { Fault } from './faults.ts';

const textMap = z.record(z.string(), z.string()).default({});

export const serverSchema = mapping({
  id: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'may hold only letters, digits, _ and -')
    .refine((id) => id !== BUILTIN, 'is reserved'),
  transport: z.enum(['stdio', 'http'], 'must be stdio or http').default('stdio'),
  endpoint: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), 'cannot hold a user or password; use headers')
    .optional(),
  headers: textMap,
  command: z.string().min(1).optional(),
  args: z.array(z.string()).default([]),
  env: textMap,
  timeout_seconds: wholeNumber(1, 86_400).default(300),
  enabled: flag.default(true),
  credential_sources: unsupported,
  name: informational,
  description: informational,
  source: informational,
  agentgateway_discovered: informational,
  agentgateway_endpoint: informational,
  agentgateway_target_endpoint: informational,
});

type ServerDocument = z.output<typeof serverSchema>;

export function toServerConfig(server: ServerDocument, cwd: string): McpServerConfig {
  const {
    id,
    timeout_seconds: timeoutSeconds,
    endpoint = '',
    headers,
    command = '',
    args,
    env,
  } = server;
  return server.transport === 'http'
    ? { id, timeoutSeconds, transport: 'http', endpoint, headers }
    : { id, timeoutSeconds, transport: 'stdio', command, args, env, cwd };
}

export function* transportFaults(server: ServerDocument): Generator<Fault> {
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
