import { resolve } from 'node:path';
import { z } from 'zod';
import { type Harness, type Profile, resolveHarness } from '../agents/harness.ts';
import { flag, mapping, openMapping, wholeNumber } from '../caipe/document-fields.ts';
import { harnessIdSchema, harnessProfileIdSchema } from '../contract/blueprint.ts';
import type { HarnessDescriptor } from '../contract/descriptor.ts';
import { canonicalHarnessId, DESCRIPTORS } from '../harnesses/descriptors.ts';
import { readOutsideAdapter } from '../harnesses/outside.ts';
import type { ConfigContext } from './config.ts';
import { type Fault, toFaults, under } from './faults.ts';

const labels = {
  name: z.string().max(100).optional(),
  description: z.string().max(500).default(''),
};

const sectionSchema = mapping({
  enabled: flag.default(true),
  certification: z
    .enum(['experimental', 'blocked'], 'must be experimental or blocked; only the kit certifies')
    .optional(),
  max_workers: wholeNumber(1, 100_000).optional(),
  fallback: z.string().transform(canonicalHarnessId).optional(),
  manifest: z.string().min(1).optional(),
  profiles: z.record(harnessProfileIdSchema, openMapping(labels)).default({}),
});

export const harnessesSchema = z.record(harnessIdSchema, sectionSchema).default({});

const localProfileSchema = mapping({
  model: mapping({ id: z.string().optional(), provider: z.string().optional() }).optional(),
});

type Sections = z.output<typeof harnessesSchema>;
type Section = z.output<typeof sectionSchema>;

/** Every built-in harness and each from outside, under the operator's switches. */
export function readHarnesses(sections: Sections, folder: string, context: ConfigContext) {
  const faults: Fault[] = [];
  const descriptors = new Map(DESCRIPTORS.map((builtIn) => [builtIn.manifest.id, builtIn]));
  const builtIns = [...descriptors.keys()];
  for (const [id, { manifest }] of Object.entries(sections)) {
    if (builtIns.includes(canonicalHarnessId(id)) && manifest) {
      faults.push({ path: [id, 'manifest'], message: 'cannot replace a built-in harness' });
    } else if (manifest) {
      descriptors.set(id, readOutsideAdapter(id, resolve(folder, manifest)));
    } else if (!builtIns.includes(id)) {
      faults.push({
        path: [id],
        message: `needs a manifest, or must be one of: ${builtIns.join(', ')}`,
      });
    }
  }

  const harnesses = new Map<string, Harness>();
  for (const [id, descriptor] of descriptors) {
    const section = (Object.hasOwn(sections, id) && sections[id]) || sectionSchema.parse({});
    const { enabled, certification, max_workers: maxWorkers, fallback } = section;
    const others = [...descriptors.keys()].filter((other) => other !== id);
    if (fallback !== undefined && !others.includes(fallback)) {
      faults.push({ path: [id, 'fallback'], message: `must be one of: ${others.join(', ')}` });
    }
    const { profiles, faults: profileFaults } = readProfiles(section, descriptor, context);
    faults.push(...under([id, 'profiles'], profileFaults));

    const switches = { enabled, certification, maxWorkers, fallback, profiles };
    harnesses.set(id, resolveHarness(context.amend?.(descriptor) ?? descriptor, switches, context));
  }
  return { harnesses, faults: under(['harnesses'], faults) };
}

function readProfiles(section: Section, { service }: HarnessDescriptor, context: ConfigContext) {
  const faults: Fault[] = [];
  const profiles = new Map<string, Profile>();
  for (const [id, settings] of Object.entries(service?.profilesFrom(context.env) ?? {})) {
    profiles.set(id, { name: id, description: '', service: settings });
  }

  const schema: z.ZodType<Partial<Profile>> =
    service?.profileSchema.transform((settings) => ({ service: settings })) ?? localProfileSchema;
  for (const [id, { name = id, description, ...rest }] of Object.entries(section.profiles)) {
    const { data, error } = schema.safeParse(rest, { reportInput: true });
    faults.push(...under([id], error?.issues.flatMap(toFaults) ?? []));
    const provider = data?.model?.provider;
    if (provider && !context.providers.includes(provider)) {
      const message = `must be one of: ${context.providers.join(', ')}`;
      faults.push({ path: [id, 'model', 'provider'], message });
    }
    profiles.set(id, { name, description, ...data });
  }
  return { profiles, faults };
}
