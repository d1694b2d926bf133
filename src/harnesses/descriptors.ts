import type { HarnessDescriptor } from '../contract/descriptor.ts';
import { deepAgents } from './deep-agents/descriptor.ts';

/** Sorted by id. */
export const DESCRIPTORS: readonly HarnessDescriptor[] = [deepAgents];

export function findDescriptor(id: string): HarnessDescriptor | undefined {
  const canonicalId = id === 'deepagents' ? deepAgents.id : id;
  return DESCRIPTORS.find((descriptor) => descriptor.id === canonicalId);
}
