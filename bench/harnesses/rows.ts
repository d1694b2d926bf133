import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from '../read-manifest.ts';
import { bare } from '../systems/bare.ts';
import { engine, type Placement } from '../systems/engine.ts';
import type { System } from '../systems/system.ts';
import type { Harness } from './list-harnesses.ts';

// More than a run opens, so that no conversation loses its worker to a newer one.
const MAX_WORKERS = 1000;

/** One way to run a harness. */
export interface Row {
  harness: string;
  label: string;
  system: System;
  /** The same with no worker started ahead of need, where a worker is a process. */
  withoutSpares?: System;
}

/** The bare SDK first, then the engine in each placement that makes a difference. */
export function rowsFor(harness: Harness): Row[] {
  const packageDirs = [sdkDir(harness.sdk)];
  const row = (label: string, system: Omit<System, 'name' | 'packageDirs'>): Row => ({
    harness: harness.name,
    label,
    system: {
      ...system,
      name: `${harness.name}, ${label}`,
      packageDirs,
      startsProcessPerConversation:
        harness.loop === 'program' || system.startsProcessPerConversation,
    },
  });

  const bareRow = row('bare SDK', bare(harness.bareFile, harness.setup.env ?? {}));
  if (harness.loop === 'service') {
    // The engine starts no process for a loop that runs elsewhere, even in its default placement.
    return [
      bareRow,
      row('engine', { ...engineOn(harness, 'process'), startsProcessPerConversation: false }),
    ];
  }
  return [
    bareRow,
    row('`in_process`', engineOn(harness, 'in_process')),
    {
      ...row('`process`', engineOn(harness, 'process')),
      withoutSpares: row('no spare', engineOn(harness, 'process', { warm_workers: 0 })).system,
    },
  ];
}

function engineOn({ name, setup }: Harness, placement: Placement, limits: object = {}): System {
  return engine(placement, {
    agent: { execution_harness_id: name, ...setup.agent },
    config: { limits: { max_workers: MAX_WORKERS, ...limits }, ...setup.config },
    env: setup.env,
  });
}

/** An SDK that needs a model client is installed in `bench/` beside it, and must be the engine's version. */
function sdkDir(sdk: string): string {
  const [ours, engines] = [`node_modules/${sdk}`, `../node_modules/${sdk}`];
  const { version } = readManifest(engines);
  if (existsSync(join(import.meta.dirname, '..', ours)) && readManifest(ours).version !== version) {
    throw new Error(`The engine has ${sdk} ${version}. Pin the same in bench/package.json.`);
  }
  return engines;
}
