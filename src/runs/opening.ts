import type { AgentVersion } from '../agents/agents.ts';
import type { Catalog } from '../agents/catalog.ts';
import type { Harness } from '../agents/harness.ts';
import { findIssues } from '../agents/issues.ts';
import { type Blueprint, namesModel } from '../contract/blueprint.ts';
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
  const { profile_id: profileId } = blueprint.harness;
  const { health, deployment } = catalog;
  if (!other || !health.isDown(own, profileId) || health.isDown(other, profileId)) return undefined;

  // A model that the operator chose gives way only to another that they chose.
  const losesModel = choosesModel(own, profileId) && !choosesModel(other, profileId);
  if (losesModel && !namesModel(blueprint.model)) return undefined;
  const harness = { ...blueprint.harness, id: other.id };
  return findIssues({ ...blueprint, harness }, deployment).length === 0 ? harness : undefined;
}

function choosesModel({ mode, profiles }: Harness, profileId: string): boolean {
  return mode === 'provider_managed' || profiles.get(profileId)?.model !== undefined;
}
