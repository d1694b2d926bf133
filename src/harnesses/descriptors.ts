import type { HarnessDescriptor } from '../contract/descriptor.ts';
import { agentCore } from './agentcore/descriptor.ts';
import { claude } from './claude/descriptor.ts';
import { deepAgents } from './deep-agents/descriptor.ts';
import { strands } from './strands/descriptor.ts';

export const DESCRIPTORS: readonly HarnessDescriptor[] = [agentCore, claude, deepAgents, strands];

export const DEFAULT_HARNESS = deepAgents.manifest.id;

export function canonicalHarnessId(id: string): string {
  return id === 'deepagents' ? deepAgents.manifest.id : id;
}
