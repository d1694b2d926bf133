import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serve } from '../../src/cli/serve.ts';
import { DESCRIPTORS } from '../../src/harnesses/descriptors.ts';
import { createLog } from '../../src/telemetry/log.ts';
import { apiAt, TOKEN } from './api.ts';
import { temporaryFolder } from './loopback.ts';
import { startModel } from './model-server.ts';
import { startTracker } from './tracker.ts';

/** Every harness on every placement. The conformance tests run once for each. */
export const TARGETS = DESCRIPTORS.flatMap(({ id }) =>
  ['process', 'in_process'].map((placement) => ({ harness: id, placement })),
);

export const API_KEY = 'dummy-provider-key';

/** The stand-ins, and a config file with one agent, `helper`, that must ask before it closes issues. */
export async function prepareWorld({ script = [], harness, env, ...settings }) {
  const folder = temporaryFolder();
  const model = await startModel(script);
  const tracker = await startTracker();
  const configFile = join(folder, 'config.yaml');

  function writeConfig({ agent, server, limits, config }) {
    const helper = {
      id: 'helper',
      system_prompt: 'You help with the issue tracker.',
      execution_harness_id: harness,
      model: { id: 'mock-1', provider: 'openai' },
      allowed_tools: { tracker: true },
      builtin_tools: { request_user_input: { enabled: true } },
      interrupt_on: { tracker: { close_issue: true } },
      ...agent,
    };
    const document = {
      mcp_servers: [
        { id: 'tracker', transport: 'http', endpoint: `${tracker.url}/mcp`, ...server },
      ],
      agents: [helper],
      limits: { warm_workers: 0, model_retries: 0, ...limits },
      ...config,
    };
    writeFileSync(configFile, JSON.stringify(document, null, 2));
  }
  writeConfig(settings);

  return {
    model,
    tracker,
    configFile,
    writeConfig,
    dataDir: join(folder, 'data'),
    env: {
      HARNESS_ENGINE_TOKEN: TOKEN,
      OPENAI_API_KEY: API_KEY,
      OPENAI_ENDPOINT: `${model.url}/v1`,
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: model.url,
      AWS_EC2_METADATA_DISABLED: 'true',
      ...env,
    },
  };
}

/** A whole server inside the test's process, reached over HTTP. */
export async function startEngine({
  placement = 'in_process',
  launcher,
  dataDir,
  ...settings
} = {}) {
  const world = await prepareWorld(settings);
  const logs = [];
  const options = {
    host: '127.0.0.1',
    port: 0,
    dataDir: dataDir ?? world.dataDir,
    config: world.configFile,
    env: world.env,
    log: createLog('info', { write: (line) => logs.push(line) }),
    placement,
    launcher,
  };

  const engine = {
    ...world,
    ...apiAt(() => engine.server.url),
    logs,
    server: await serve(options),

    /** Stops at once, leaving whatever is running to the next server. */
    async restart() {
      await engine.server.close(0);
      engine.server = await serve(options);
    },

    async reconfigure(changed) {
      const reloads = () => logs.filter((line) => line.includes('Reloaded')).length;
      const before = reloads();
      world.writeConfig(changed);
      await expect.poll(reloads).toBeGreaterThan(before);
    },
  };
  onTestFinished(() => engine.server.close(0));
  return engine;
}
