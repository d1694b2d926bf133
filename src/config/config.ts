import { readFileSync, statSync, unwatchFile, watchFile } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import { toBlueprint } from '../caipe/agent-document.ts';
import type { Blueprint } from '../contract/blueprint.ts';
import { messageOf } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Environment } from '../models/provider.ts';
import type { McpServerConfig } from '../tools/mcp/transports.ts';
import { referenceFaults } from './references.ts';
import { type ConfigDocument, configSchema, type Fault } from './schema.ts';
import { ConfigError, YamlSource } from './yaml-source.ts';

export interface Config {
  agents: { blueprint: Blueprint; enabled: boolean }[];
  servers: McpServerConfig[];
  contextWindows: Map<string, number>;
  limits: ConfigDocument['limits'];
  warnings: string[];
}

const POLL_MS = 250;

/** Throws a `ConfigError` that lists every mistake. */
export function loadConfig(file: string, env: Environment, providers: string[]): Config {
  const source = new YamlSource(file, readText(file));
  const data = source.read(env);
  // An editor that is saving may leave the file empty for a moment.
  if (data === null) {
    throw new ConfigError(`${file}:1: the file is empty. Write "agents: []" for none.`);
  }

  const parsed = configSchema.safeParse(data, { reportInput: true });
  if (!parsed.success) throw source.error(parsed.error.issues.flatMap(toFaults));
  const document = parsed.data;
  const faults = [...referenceFaults(document, providers)];
  if (faults.length > 0) throw source.error(faults);

  const windows = document.models.flatMap(({ model_id, context_window }) =>
    context_window ? [[model_id, context_window] as const] : [],
  );
  return {
    agents: document.agents.map((agent) => ({
      blueprint: toBlueprint(agent),
      enabled: agent.enabled,
    })),
    servers: document.mcp_servers
      .filter((server) => server.enabled)
      .map((server) => toServerConfig(server, dirname(resolve(file)))),
    contextWindows: new Map(windows),
    limits: document.limits,
    warnings: source.warnings,
  };
}

/**
 * Calls back once the file has changed and then been still for a moment, so that a save in progress
 * is not read. Polling also sees editors that rename, and mounts that swap a link.
 */
export function watchConfig(file: string, onChange: () => void): () => void {
  let settling: NodeJS.Timeout | undefined;
  const listener = () => {
    clearTimeout(settling);
    settling = setTimeout(onChange, POLL_MS * 1.5).unref();
  };
  watchFile(file, { interval: POLL_MS, persistent: false }, listener);
  return () => {
    clearTimeout(settling);
    unwatchFile(file, listener);
  };
}

function readText(file: string): string {
  try {
    if (statSync(file).size > LIMITS.configBytes) {
      throw new Error(`it is larger than ${LIMITS.configBytes} bytes`);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const reason =
      error instanceof TypeError ? 'it is not UTF-8. Save it as UTF-8.' : messageOf(error);
    throw new ConfigError(`${file}: cannot be read: ${reason}`);
  }
}

const EXPECTED: Record<string, string> = { string: 'text', array: 'a list' };

function toFaults(issue: z.core.$ZodIssue): Fault[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], message: 'is not a known setting' }));
  }
  if (issue.code !== 'invalid_type') return [{ path, message: issue.message }];
  const expected = `must be ${EXPECTED[issue.expected] ?? 'a mapping of keys to values'}`;
  return [{ path, message: issue.input === undefined ? 'is required' : expected }];
}

function toServerConfig(
  server: ConfigDocument['mcp_servers'][number],
  cwd: string,
): McpServerConfig {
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
