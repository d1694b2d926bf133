import { styleText } from 'node:util';
import { KIT_VERSION, recordResult } from '../agents/certificates.ts';
import type { Harness } from '../agents/harness.ts';
import { loadConfig } from '../config/config.ts';
import { checksFor, missingCapabilities, targetsFor } from '../conformance/kit.ts';
import type { Target } from '../conformance/rig/world.ts';
import { messageOf } from '../contract/errors.ts';
import { canonicalHarnessId } from '../harnesses/descriptors.ts';
import { createProviders } from '../models/providers/index.ts';
import { findConfigFile } from './defaults.ts';

interface Flags {
  dataDir: string;
  config?: string;
  only?: string;
  profile?: string;
  modelUrl?: string;
  modelPort: number;
}

/** Runs the kit on every placement that the harness has, and records a whole run's result. */
export async function conformanceCommand(harnessId: string, flags: Flags): Promise<void> {
  const harness = findHarness(harnessId, flags);
  const targets = targetsOf(harness, flags);
  const notes = notesOn(harness, targets);
  const failures: string[] = [];
  let passed = 0;

  for (const target of targets) {
    const where = harness.descriptor.service ? harness.mode : target.placement;
    console.log(styleText('bold', `\n${harness.id}, ${where} (kit ${KIT_VERSION})`));
    const checks = checksFor(harness, target).filter(({ name }) => name.includes(flags.only ?? ''));
    for (const check of checks) {
      try {
        await check.run();
        passed++;
        console.log(`  ${styleText('green', 'pass')}  ${check.name}`);
      } catch (error) {
        failures.push(`Failed (${where}): ${check.name}`);
        console.log(`  ${styleText('red', 'FAIL')}  ${check.name}`);
        console.log(messageOf(error).replaceAll(/^(?=.)/gm, '        '));
      }
    }
  }

  console.log(`\n${passed} passed, ${failures.length} failed.`);
  if (flags.only === undefined) {
    const findings = [...notes, ...failures];
    const certified = findings.length === 0;
    const result = { subject: harness.subject, certified, findings, scenarios_passed: passed };
    console.log(
      certified
        ? `${harness.id} is certified.`
        : [`${harness.id} is not certified.`, ...notes].join(' '),
    );
    console.log(`Recorded in ${recordResult(result, flags.dataDir)}.`);
  }
  // A scenario that ran out of time may still hold something open.
  process.exit(failures.length === 0 && passed > 0 ? 0 : 1);
}

function findHarness(id: string, { config, dataDir }: Flags): Harness {
  const { env } = process;
  const providers = [...createProviders({}).keys()];
  const context = { env, providers, dataDir, placement: 'process' } as const;
  const { harnesses } = loadConfig(findConfigFile(config), context).deployment;
  const harness = harnesses.get(canonicalHarnessId(id));
  if (!harness) {
    throw new Error(
      `There is no harness '${id}'. The config has: ${[...harnesses.keys()].join(', ')}.`,
    );
  }
  // The kit brings its own profile, and may try a harness that is switched off.
  if (harness.defect) throw new Error(`${harness.id} cannot run. ${harness.defect.message}`);
  return harness;
}

function targetsOf(harness: Harness, { profile, modelUrl, modelPort }: Flags): Target[] {
  const { id, profiles } = harness;
  if (profile === undefined) return targetsFor(harness);

  const settings = profiles.get(profile)?.service;
  if (!settings) throw new Error(`--profile: ${id} has no service with a profile '${profile}'.`);
  if (!modelUrl) {
    throw new Error(
      `--profile needs --model-url: where the service reaches port ${modelPort} here.`,
    );
  }
  const live = {
    profile: settings,
    env: process.env,
    modelUrl: modelUrl.replace(/\/+$/, ''),
    modelPort,
  };
  return targetsFor(harness).map((target) => ({ ...target, live }));
}

/** Why the harness cannot be certified even if it passes. */
function notesOn(harness: Harness, [target]: Target[]): string[] {
  const notes = missingCapabilities(harness).map((id) => `It lacks ${id}, which is required.`);
  const { service, live } = target ?? {};
  const isReal = !service || (live && service.isReal(live.profile, live.env));
  return isReal ? notes : [...notes, 'It ran against a stand-in for its service.'];
}
