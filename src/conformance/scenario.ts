import type { Capability, Declarable } from '../contract/capabilities.ts';
import type { KillableEngine } from './rig/command.ts';
import type { Engine } from './rig/engine.ts';
import type { Script } from './rig/script.ts';
import type { Setup } from './rig/world.ts';

/** All that a scenario is given. It cannot tell which harness it is on, apart from the label. */
export interface Rig {
  harnessId: string;
  /** The tools that its manifest says it runs itself. */
  nativeTools: string[];
  start(script: Script, setup?: Setup): Promise<Engine>;
  /** The real command, in a process that can be killed. */
  startKillable(script: Script, setup?: Setup): Promise<KillableEngine>;
  /** Notes who was seen to do a capability's work: the harness or the engine. */
  observe(capability: Declarable, level: Capability['level']): void;
}

export interface Scenario {
  name: string;
  /** It is about the first of these, and applies to a harness that has them all. */
  needs: [Declarable, ...Declarable[]];
  run(rig: Rig): Promise<void>;
}

export function scenario(name: string, needs: Scenario['needs'], run: Scenario['run']): Scenario {
  return { name, needs, run };
}
