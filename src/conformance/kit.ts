import { expect } from 'expect';
import type { Harness } from '../agents/harness.ts';
import { capabilitiesOf } from '../agents/capabilities.ts';
import { unlessAborted } from '../contract/abort.ts';
import {
  type Capability,
  DECLARABLE,
  type Declarable,
  isSupported,
} from '../contract/capabilities.ts';
import type { HarnessDescriptor } from '../contract/descriptor.ts';
import { messageOf } from '../contract/errors.ts';
import { startKillable } from './rig/command.ts';
import { startEngine } from './rig/engine.ts';
import type { Script } from './rig/script.ts';
import { prepareWorld, type Setup, type Target, type World } from './rig/world.ts';
import type { Rig, Scenario } from './scenario.ts';
import { SCENARIOS } from './scenarios/index.ts';

const SCENARIO_SECONDS = 90;

/** A harness may lack these and still be certified. Clients rely on all the others. */
const OPTIONAL: Declarable[] = ['model.configured', 'stream.reasoning'];

/** One thing that must hold of a harness. It rejects with the reason if it does not. */
export interface Check {
  name: string;
  run: () => Promise<void>;
}

/** Only a built-in harness that runs here has a choice of placement. */
export function targetsFor({ id, descriptor }: Harness): Target[] {
  const { service, manifestFile: manifest } = descriptor;
  const target = { harness: id, service, manifest, placement: 'process' } as const;
  return service || manifest ? [target] : [target, { ...target, placement: 'in_process' }];
}

/** Every scenario that the harness says it can pass, and one for each capability that it says it lacks. */
export function checksFor(harness: Harness, target: Target): Check[] {
  const has = (capability: Declarable) => isSupported(harness.capabilities[capability]);
  const scenarios = SCENARIOS.filter(({ needs }) => needs.every(has));
  const lacking = DECLARABLE.filter((capability) => !has(capability));
  return [
    ...scenarios.map((scenario) => ({
      name: scenario.name,
      run: () => play(scenario, harness, target),
    })),
    ...lacking.map((capability) => ({
      name: `it lacks ${capability}, as it declares`,
      run: () => requireLacking(capability, harness, target),
    })),
  ];
}

/** What keeps a harness from being certified, whatever it passes. */
export function missingCapabilities({ capabilities }: Harness): Declarable[] {
  return DECLARABLE.filter((id) => !OPTIONAL.includes(id) && !isSupported(capabilities[id]));
}

/** The engine would refuse the agent, so the harness is tried as if it had said nothing. */
async function requireLacking(capability: Declarable, harness: Harness, target: Target) {
  const { [capability]: _, ...capabilities } = harness.manifest.capabilities;
  const manifest = { ...harness.manifest, capabilities };
  const unspoken = { ...harness, manifest, capabilities: capabilitiesOf(manifest, false) };

  const probe =
    SCENARIOS.find(({ needs }) => needs.join() === capability) ??
    SCENARIOS.find(({ needs }) => needs[0] === capability);
  const [outcome] = await Promise.allSettled([probe && play(probe, unspoken, target)]);
  if (outcome.status === 'rejected') return;
  throw new Error(
    `${capability} is declared ${harness.capabilities[capability]?.level}, but it works.`,
  );
}

async function play(scenario: Scenario, harness: Harness, target: Target): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const { manifest } = harness;
  const worlds: World[] = [];
  let logs: () => string = () => '';

  const [subject] = scenario.needs;
  const observed = new Map<Declarable, Capability['level'] | undefined>();
  // Only a harness's files and summaries can be its own work. The rest is always the engine's.
  if (subject !== 'tools.files' && subject !== 'context.compaction') {
    observed.set(subject, capabilitiesOf({ ...manifest, capabilities: {} }, false)[subject]?.level);
  }

  async function prepare(script: Script, setup?: Setup): Promise<World> {
    const world = await prepareWorld(stack, target, { script, ...setup });
    worlds.push(world);
    return world;
  }

  const amend = (descriptor: HarnessDescriptor) =>
    descriptor.manifest.id === manifest.id ? { ...descriptor, manifest } : descriptor;

  const rig: Rig = {
    harnessId: harness.id,
    nativeTools: Object.keys(manifest.native_tools),
    observe: (capability, level) => observed.set(capability, level),
    async start(script, setup) {
      const { placement } = target;
      const engine = await startEngine(stack, await prepare(script, setup), { placement, amend });
      logs = () => engine.logs.join('');
      return engine;
    },
    async startKillable(script, setup) {
      const engine = await startKillable(stack, await prepare(script, setup), target.placement);
      logs = () => engine.server().output;
      return engine;
    },
  };

  try {
    await unlessAborted(scenario.run(rig), AbortSignal.timeout(SCENARIO_SECONDS * 1000));
    expect(worlds.flatMap(({ model }) => model.refusals)).toEqual([]);
  } catch (error) {
    throw new Error(`${messageOf(error)}\n\nThe server's log:\n${logs()}`, { cause: error });
  }
  for (const [capability, level] of observed) {
    const declared = harness.capabilities[capability]?.level;
    if (declared === level) continue;
    throw new Error(`${capability} is declared ${declared}, but was seen to be ${level}.`);
  }
}
