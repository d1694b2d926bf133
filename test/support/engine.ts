import * as command from '../../src/conformance/rig/command.ts';
import * as engine from '../../src/conformance/rig/engine.ts';
import { prepareWorld } from '../../src/conformance/rig/world.ts';
import { DESCRIPTORS } from '../../src/harnesses/descriptors.ts';
import { testStack } from './cleanup.ts';

// The conformance kit's rig, for tests of the engine itself.

export const LOCAL_HARNESSES = DESCRIPTORS.filter(({ service }) => !service).map(
  ({ manifest }) => manifest.id,
);

async function prepare({ harness, manifest, placement = 'in_process', ...setup }) {
  const stack = testStack();
  const { service } = DESCRIPTORS.find((builtIn) => builtIn.manifest.id === harness) ?? {};
  const world = await prepareWorld(stack, { harness, manifest, service, placement }, setup);
  return { stack, world, placement };
}

export async function startEngine({ launcher, dataDir, ...settings } = {}) {
  const { stack, world, placement } = await prepare(settings);
  return engine.startEngine(
    stack,
    { ...world, ...(dataDir && { dataDir }) },
    { placement, launcher },
  );
}

export async function startKillable(settings) {
  const { stack, world, placement } = await prepare(settings);
  return command.startKillable(stack, world, placement);
}

export const runCommand = (...args) => command.runCommand(testStack(), ...args);
export const runServer = (...args) => command.runServer(testStack(), ...args);

export async function healthOf({ request }, harness) {
  return (await request('GET', `/harnesses/${harness}/health`)).data;
}

export const workersOf = async (api, harness = 'dynamic_agents') =>
  (await healthOf(api, harness)).workers;

export async function catalogEntry({ request }, harness) {
  return (await request('GET', '/harnesses')).data.harnesses.find(({ id }) => id === harness);
}
