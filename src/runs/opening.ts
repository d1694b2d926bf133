import type { AgentVersion } from '../agents/agents.ts';
import type { Catalog } from '../agents/catalog.ts';
import { findIssues } from '../agents/issues.ts';
import { choiceOf } from '../agents/validation.ts';
import type { Blueprint } from '../contract/blueprint.ts';
import type { BindingHeader } from './facts.ts';

/** What a new conversation is tied to for good. */
export function headerFor(agent: AgentVersion, owner: string, catalog: Catalog): BindingHeader {
  const { blueprint } = agent;
  const fallback = fallbackFor(blueprint, catalog);
  const { id: harnessId, profile_id: profileId, options } = fallback ?? blueprint.harness;
  return {
    owner,
    harnessId,
    profileId,
    options,
    model: blueprint.model,
    fallbackFrom: fallback && blueprint.harness.id,
    pinnedVersion: agent.source === 'api' ? agent.version : null,
  };
}

/** Only where the operator has named one, and the agent loses no setting by it. */
function fallbackFor(blueprint: Blueprint, catalog: Catalog): Blueprint['harness'] | undefined {
  const own = catalog.find(blueprint.harness.id);
  const other = own?.fallback && catalog.find(own.fallback);
  if (!other || !catalog.health.isDown(own) || catalog.health.isDown(other)) return undefined;

  const harness = { ...choiceOf(other, blueprint), options: blueprint.harness.options };
  return findIssues({ ...blueprint, harness }, catalog.deployment).length === 0
    ? harness
    : undefined;
}
