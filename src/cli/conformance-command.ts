import { styleText } from 'node:util';
import { KIT_VERSION, recordResult } from '../agents/certificates.ts';
import type { Harness } from '../agents/harness.ts';
import { loadConfig } from '../config/config.ts';
import { type Check, checksFor, missingCapabilities, targetsFor } from '../conformance/kit.ts';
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
  const live = await liveService(harness, flags);
  const findings = missingCapabilities(harness).map((id) => `It lacks ${id}.`);
  let passed = 0;

  for (const target of targetsFor(harness)) {
    const checks = checksFor(harness, { ...target, live });
    const chosen = checks.filter(({ name }) => name.includes(flags.only ?? ''));
    if (chosen.length === 0) {
      throw new Error(`--only: no scenario has '${flags.only}' in its name.`);
    }
    const where = harness.descriptor.service ? harness.mode : target.placement;
    console.log(styleText('bold', `\n${harness.id}, ${where} (kit ${KIT_VERSION})`));

    for (const check of chosen) {
      if (await passes(check)) {
        passed++;
        continue;
      }
      findings.push(`It failed (${where}): ${check.name}.`);
      // The first asks only for an answer. All the rest would fail for the same reason.
      if (check === checks[0]) break;
    }
  }

  console.log(['', `${passed} passed.`, ...findings].join('\n'));
  const { service } = harness.descriptor;
  if (service && !(live && service.isReal(live.profile, live.env))) {
    console.log('It ran against a stand-in for its service, so nothing is certified or recorded.');
  } else if (flags.only === undefined) {
    const certified = findings.length === 0;
    const result = { subject: harness.subject, certified, findings, scenarios_passed: passed };
    const file = recordResult(result, flags.dataDir);
    console.log(
      `${harness.id} is ${certified ? 'certified' : 'not certified'}. Recorded in ${file}.`,
    );
  }
  // A scenario that ran out of time may still hold something open.
  process.exit(findings.length === 0 ? 0 : 1);
}

async function passes({ name, run }: Check): Promise<boolean> {
  try {
    await run();
    console.log(`  ${styleText('green', 'pass')}  ${name}`);
    return true;
  } catch (error) {
    console.log(`  ${styleText('red', 'FAIL')}  ${name}`);
    console.log(messageOf(error).replaceAll(/^(?=.)/gm, '        '));
    return false;
  }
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

async function liveService(
  { id, profiles, descriptor }: Harness,
  flags: Flags,
): Promise<Target['live']> {
  const { modelUrl = '', modelPort } = flags;
  if (flags.profile === undefined && modelUrl === '') return undefined;
  if (flags.profile === undefined) throw new Error('--model-url has no effect without --profile.');

  const profile = profiles.get(flags.profile)?.service;
  if (!profile) {
    throw new Error(`--profile: ${id} has no service with a profile '${flags.profile}'.`);
  }
  if (!/^https?:\/\/./.test(modelUrl)) {
    throw new Error(
      `--profile needs --model-url: the http or https URL at which the service reaches port ${modelPort} here.`,
    );
  }
  const live = { profile, env: process.env, modelUrl: modelUrl.replace(/\/+$/, ''), modelPort };
  // A profile that will not do is a mistake in the command, not a result.
  using _trial = await descriptor.service?.prepareTrial({ ...live, modelId: id, contextWindow: 0 });
  return live;
}
