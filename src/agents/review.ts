import type { Log } from '../telemetry/log.ts';
import type { Agents } from './agents.ts';
import type { Catalog } from './catalog.ts';
import type { Harness } from './harness.ts';
import type { Provisioner } from './provisioner.ts';
import { summarize, validate } from './validation.ts';

interface Parts {
  agents: Agents;
  catalog: Catalog;
  provisioner: Provisioner;
  log: Log;
}

/**
 * Checks every agent against a config that has just been loaded, and reports each that cannot run.
 * Returns the harnesses of the rest.
 */
export async function reviewAgents({
  agents,
  catalog,
  provisioner,
  log,
}: Parts): Promise<Harness[]> {
  for (const { id, descriptor, defect } of catalog.deployment.harnesses.values()) {
    if (descriptor.manifestFile && defect) {
      log.warn(`Harness '${id}' cannot run. ${defect.message}`);
    }
  }

  const inUse = new Set<Harness>();
  const withResources = new Set(await provisioner.owners());

  for (const { agentId, blueprint, enabled } of await agents.list()) {
    if (!enabled) continue;
    const { valid, issues, compatible_harnesses, config_fingerprint } = validate(
      blueprint,
      catalog,
    );
    const harness = catalog.find(blueprint.harness.id);
    if (!valid || !harness) {
      const report = { issues, compatible_harnesses, config_fingerprint };
      log.warn(
        { agent_id: agentId, report },
        `Agent '${agentId}' cannot run. ${summarize(issues)}`,
      );
      continue;
    }
    const missing = blueprint.skills?.filter((id) => !catalog.deployment.skills.has(id)) ?? [];
    if (missing.length > 0) log.warn(`Agent '${agentId}' lacks the skills: ${missing.join(', ')}.`);
    inUse.add(harness);
    if (harness.mode === 'provider_managed') withResources.add(agentId);
  }

  // This can take minutes, and only an agent's own runs wait for it.
  for (const agent_id of withResources) {
    agents.reconcile(agent_id).catch((err: unknown) => {
      log.error({ agent_id, err }, "An agent's resources could not be brought up to date");
    });
  }
  return [...inUse];
}
