import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { Agents } from '../agents/agents.ts';
import { buildCatalog, type ExecutionMode } from '../agents/catalog.ts';
import { createApp } from '../api/app.ts';
import { createAuthenticator } from '../auth/authenticator.ts';
import { type Config, loadConfig, watchConfig } from '../config/config.ts';
import { DEFAULT_HARNESS } from '../contract/blueprint.ts';
import { messageOf } from '../contract/errors.ts';
import { ModelGateway } from '../models/gateway.ts';
import type { Environment } from '../models/provider.ts';
import { createProviders, DEMO_PROVIDER, pickDefaultProvider } from '../models/providers/index.ts';
import { inProcessPlacement } from '../placements/in-process.ts';
import type { Placement } from '../placements/placement.ts';
import { processPlacement } from '../placements/process.ts';
import { bundleWorker } from '../placements/worker-bundle.ts';
import { type PoolSettings, WorkerPool } from '../placements/worker-pool.ts';
import { Runs } from '../runs/runs.ts';
import { openSqliteStore } from '../store/sqlite/sqlite-store.ts';
import type { Log } from '../telemetry/log.ts';
import { ToolBroker } from '../tools/broker.ts';
import { readAccess } from './access.ts';

export interface ServeOptions {
  host: string;
  port: number;
  dataDir: string;
  config?: string;
  placement: ExecutionMode;
  env: Environment;
  log: Log;
  /** Starts workers in place of the built-in placement of that name. */
  launcher?: Placement;
}

export type RunningServer = Awaited<ReturnType<typeof serve>>;

const DEFAULT_CONFIG = 'harness-engine.yaml';
const EXAMPLES = fileURLToPath(new URL('../../examples/harness-engine.yaml', import.meta.url));
const MEMORY_PER_WORKER = 400 * 1024 * 1024;
const MEMORY = Math.min(totalmem(), process.constrainedMemory() || Infinity);
const PROCESSES_THAT_FIT = Math.max(2, Math.min(64, Math.floor(MEMORY / MEMORY_PER_WORKER)));
const SHUTDOWN_GRACE_MS = 10_000;

/** Wires the parts together and listens. */
export async function serve(options: ServeOptions) {
  const { env, log, placement } = options;
  refuseUnsupported(env);
  mkdirSync(options.dataDir, { recursive: true, mode: 0o700 });
  const access = readAccess(env, options.host, options.dataDir);

  const providers = createProviders(env);
  const providerNames = [...providers.keys()];
  const configFile = options.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : EXAMPLES);
  const usingExamples = configFile === EXAMPLES;
  // Only the examples fall back on the script. Anyone's own agent must fail rather than pretend.
  const defaultProvider =
    pickDefaultProvider(providers, env) ?? (usingExamples ? DEMO_PROVIDER : undefined);
  let config = loadConfig(configFile, env, providerNames);

  const launcher = options.launcher ?? (await createPlacement(placement));
  const store = openSqliteStore(join(options.dataDir, 'engine.db'));
  const catalog = buildCatalog(placement);
  const broker = new ToolBroker(log);
  const gateway = new ModelGateway({
    providers,
    defaultProvider,
    settings: () => ({
      retries: config.limits.model_retries,
      contextWindows: config.contextWindows,
    }),
    log,
  });
  const agents = new Agents(store.agents(), {
    catalogRevision: catalog.catalog_revision,
    providerNames,
    hasServer: (id) => broker.hasServer(id),
  });
  const pool = new WorkerPool(launcher, DEFAULT_HARNESS, () => poolSettings(config, placement));
  const runs = new Runs(store, { agents, gateway, broker, pool, files: store.files, log });

  function apply(next: Config): void {
    config = next;
    for (const warning of config.warnings) log.warn(warning);
    agents.configure(config.agents);
    broker.configure(config.servers);
    pool.refill();
  }

  const app = createApp({
    agents,
    catalog,
    runs,
    pool,
    store,
    log,
    authenticate: createAuthenticator(access),
    allowedHosts: access.allowedHosts,
    corsOrigins: access.corsOrigins,
    persistInvokes: env.INVOKE_PERSIST_HISTORY?.toLowerCase() === 'true',
    heartbeatSeconds: () => config.limits.heartbeat_seconds,
  });
  const handleRequest = getRequestListener(app.fetch);
  const server = createServer((request, response) => void handleRequest(request, response));
  const url = await listen(server, options).catch(async (error: unknown) => {
    await store.close();
    throw error;
  });

  apply(config);
  await runs.recover();
  const stopWatching = watchConfig(configFile, () => {
    try {
      apply(loadConfig(configFile, env, providerNames));
      log.info({ file: configFile }, 'Reloaded the config');
    } catch (error) {
      log.error(`Keeping the last good config. ${messageOf(error)}`);
    }
  });

  async function close(graceMs = SHUTDOWN_GRACE_MS): Promise<void> {
    stopWatching();
    server.close();
    await runs.close(graceMs);
    server.closeAllConnections();
    pool.close();
    await broker.close();
    await store.close();
  }

  const defaultModel = defaultProvider && {
    provider: defaultProvider,
    id: providers.get(defaultProvider)?.defaultModel,
  };
  return { url, access, agents, pool, configFile, usingExamples, defaultModel, close };
}

/** Ignoring these would put data, or identity checks, somewhere the operator does not expect. */
function refuseUnsupported(env: Environment): void {
  if (env.MONGODB_URI) {
    throw new Error('MONGODB_URI is set, but this release stores data only in SQLite.');
  }
  if (!/^(|0|false|no|off)$/i.test(env.HARNESS_ENGINE_CAIPE ?? '')) {
    throw new Error('HARNESS_ENGINE_CAIPE is set, but this release runs only standalone.');
  }
}

async function createPlacement(kind: ExecutionMode): Promise<Placement> {
  return kind === 'process' ? processPlacement(await bundleWorker()) : inProcessPlacement();
}

function poolSettings({ limits }: Config, placement: ExecutionMode): PoolSettings {
  return {
    maxWorkers: limits.max_workers ?? (placement === 'process' ? PROCESSES_THAT_FIT : 1000),
    warmWorkers: limits.warm_workers,
    idleSeconds: limits.worker_idle_seconds,
    waitSeconds: limits.worker_wait_seconds,
  };
}

async function listen(server: Server, { host, port }: ServeOptions): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    throw new Error(`Cannot listen on ${host}:${port}; try another --port. ${messageOf(cause)}`, {
      cause,
    });
  }
  const reachable = host === '0.0.0.0' || host === '::' ? 'localhost' : host;
  const address = server.address() as AddressInfo;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${address.port}`;
}
