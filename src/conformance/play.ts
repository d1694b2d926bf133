import { expect } from 'expect';
import { capabilitiesOf } from '../agents/capabilities.ts';
import type { Harness } from '../agents/harness.ts';
import { unlessAborted } from '../contract/abort.ts';
import type { Capability, Declarable } from '../contract/capabilities.ts';
import type { HarnessDescriptor } from '../contract/descriptor.ts';
import { messageOf } from '../contract/errors.ts';
import { startKillable } from './rig/command.ts';
import { startEngine } from './rig/engine.ts';
import type { Script } from './rig/script.ts';
import { prepareWorld, type Setup, type Target, type World } from './rig/world.ts';
import type { Rig, Scenario } from './scenario.ts';

const SCENARIO_SECONDS = 90;

/** Rejects if the scenario fails, or shows a capability at another level than the declared one. */
export async function play(scenario: Scenario, harness: Harness, target: Target): Promise<void> {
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
