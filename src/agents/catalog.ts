import { z } from 'zod';
import { CONTRACT_VERSION, type HarnessDescriptor } from '../contract/descriptor.ts';
import { fingerprint } from '../contract/json.ts';
import { DESCRIPTORS } from '../harnesses/descriptors.ts';

export type ExecutionMode = 'process' | 'in_process';
export type Catalog = ReturnType<typeof buildCatalog>;

/** The harnesses of this deployment, as clients see them. */
export function buildCatalog(mode: ExecutionMode) {
  const harnesses = DESCRIPTORS.map((descriptor) => describe(descriptor, mode));
  return {
    contract_version: CONTRACT_VERSION,
    catalog_revision: fingerprint(harnesses),
    harnesses,
  };
}

export function describeCapabilities({ capabilities }: HarnessDescriptor) {
  const entries = Object.entries(capabilities);
  return Object.fromEntries(entries.map(([id, level]) => [id, { ...level, constraints: {} }]));
}

function describe(descriptor: HarnessDescriptor, mode: ExecutionMode) {
  return {
    id: descriptor.id,
    display_name: descriptor.displayName,
    adapter_version: descriptor.adapterVersion,
    contract_version: descriptor.contractVersion,
    execution_mode: mode,
    availability: 'available',
    certification: descriptor.certification,
    profiles: descriptor.profiles.map(({ id, displayName, description }) => ({
      id,
      harness_id: descriptor.id,
      display_name: displayName,
      description,
      available: true,
    })),
    options_schema: z.toJSONSchema(descriptor.options),
    ui_schema: { version: 1, sections: [] },
    capabilities: describeCapabilities(descriptor),
  };
}
