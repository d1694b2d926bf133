import type { Agents } from '../agents/agents.ts';
import type { Blueprint } from '../contract/blueprint.ts';
import type { HarnessDescriptor } from '../contract/descriptor.ts';
import { EngineError } from '../contract/errors.ts';
import { findDescriptor } from '../harnesses/descriptors.ts';
import { ToolPolicy } from '../tools/policy.ts';
import type { Binding } from './binding.ts';
import type { RunRequest } from './facts.ts';

/** The agent as one run sees it: the conversation's version, under today's restrictions. */
export interface RunAgent {
  name: string;
  harness: HarnessDescriptor;
  systemPrompt: string;
  model: Pick<Blueprint['model'], 'id' | 'provider'>;
  limits: Blueprint['limits'];
  policy: ToolPolicy;
}

export async function loadRunAgent(
  agents: Agents,
  { address, header }: Binding,
  { override, context }: RunRequest,
): Promise<RunAgent> {
  const current = await agents.runnable(address.agentId);
  const pinned =
    header.pinnedVersion === null
      ? current
      : await agents.find(address.agentId, header.pinnedVersion);
  const { blueprint } = pinned ?? current;

  const harness = findDescriptor(header.harnessId);
  if (!harness) {
    throw new EngineError('harness_unknown', `This server has no harness '${header.harnessId}'.`);
  }
  const prompt = override?.systemPrompt ?? fillVariables(blueprint.prompt);
  return {
    name: blueprint.name,
    harness,
    systemPrompt: context
      ? `${prompt}\n\n<client-system-context>\n${context}\n</client-system-context>`
      : prompt,
    model: { ...blueprint.model, ...override?.model },
    limits: blueprint.limits,
    policy: new ToolPolicy([blueprint, current.blueprint], override),
  };
}

function fillVariables({ system, variables }: Blueprint['prompt']): string {
  const values = new Map(Object.entries(variables));
  return system.replaceAll(/\{\{([^{}]+)\}\}/g, (whole, name: string) => values.get(name) ?? whole);
}
