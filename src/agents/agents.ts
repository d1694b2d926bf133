import type { Blueprint } from '../contract/blueprint.ts';
import { EngineError } from '../contract/errors.ts';
import { fingerprint } from '../contract/json.ts';
import type { AgentStore } from '../store/store.ts';
import { type Deployment, validateBlueprint } from './validation.ts';

export interface AgentVersion {
  agentId: string;
  version: number;
  /** Conversations stay on a saved agent's version, and follow a config agent's current text. */
  source: 'api' | 'config';
  blueprint: Blueprint;
  enabled: boolean;
  /** Marks the version that ended the agent. Its earlier versions stay, and cannot run. */
  deleted?: true;
  configFingerprint: string;
  catalogRevision: string;
  /** When version 1 was made, and when this one was. */
  createdAt: string;
  updatedAt: string;
}

export interface Preconditions {
  expectedRevision?: number | null;
  catalogRevision?: string | null;
  configFingerprint?: string | null;
}

/** All agents: those in the config file, which win on an id, and those saved through the API. */
export class Agents {
  readonly #store: AgentStore<AgentVersion>;
  readonly #deployment: Deployment;
  #fromConfig = new Map<string, AgentVersion>();

  constructor(store: AgentStore<AgentVersion>, deployment: Deployment) {
    this.#store = store;
    this.#deployment = deployment;
  }

  configure(agents: { blueprint: Blueprint; enabled: boolean }[]): void {
    const versions = agents.map(({ blueprint, enabled }): AgentVersion => {
      return { ...this.#firstVersion(blueprint), source: 'config', enabled };
    });
    this.#fromConfig = new Map(versions.map((version) => [version.agentId, version]));
  }

  /** The current version, or a given one of an agent that still exists. */
  async find(agentId: string, version?: number): Promise<AgentVersion | undefined> {
    const current = this.#fromConfig.get(agentId) ?? (await this.#store.find(agentId));
    if (!current || current.deleted) return undefined;
    if (version === undefined || version === current.version) return current;
    return this.#store.find(agentId, version);
  }

  /** The current version, which must exist and be enabled. */
  async runnable(agentId: string): Promise<AgentVersion> {
    const agent = await this.find(agentId);
    if (agent?.enabled) return agent;
    throw new EngineError('agent_not_runnable', 'Agent has no runnable harness version');
  }

  async list(): Promise<AgentVersion[]> {
    const saved = await this.#store.listLatest();
    const visible = saved.filter((agent) => !agent.deleted && !this.#fromConfig.has(agent.agentId));
    return [...this.#fromConfig.values(), ...visible];
  }

  validate(draft: Blueprint, catalogRevision?: string | null) {
    return validateBlueprint(draft, this.#deployment, catalogRevision);
  }

  async save(draft: Blueprint, expected: Preconditions): Promise<AgentVersion> {
    this.#requireWritable(draft.id);
    const report = this.validate(draft, expected.catalogRevision);
    if (!report.valid) {
      const message = 'Agent blueprint is invalid';
      throw new EngineError('agent_invalid', message, {
        detail: { message, issues: report.issues },
      });
    }
    if (expected.configFingerprint && expected.configFingerprint !== report.config_fingerprint) {
      throw new EngineError(
        'harness_validation_stale',
        'Agent draft changed after server validation',
      );
    }

    const first = this.#firstVersion(report.normalized_blueprint);
    for (;;) {
      const latest = await this.#store.find(draft.id);
      const live = latest?.deleted ? undefined : latest;
      const revision = live?.version ?? 0;
      if ((expected.expectedRevision ?? revision) !== revision) {
        throw new EngineError('agent_revision_conflict', 'Harness agent revision conflict');
      }
      const version = (latest?.version ?? 0) + 1;
      const next = { ...first, version, createdAt: (live ?? first).createdAt };
      if (await this.#store.insert(next)) return next;
    }
  }

  /** Says whether there was such an agent. */
  async remove(agentId: string): Promise<boolean> {
    this.#requireWritable(agentId);
    for (;;) {
      const latest = await this.find(agentId);
      if (!latest) return false;
      const version = latest.version + 1;
      if (await this.#store.insert({ ...latest, version, enabled: false, deleted: true })) {
        return true;
      }
    }
  }

  #requireWritable(agentId: string): void {
    if (!this.#fromConfig.has(agentId)) return;
    throw new EngineError('agent_read_only', `Agent '${agentId}' is defined in the config file.`);
  }

  #firstVersion(blueprint: Blueprint): AgentVersion {
    const now = new Date().toISOString();
    return {
      agentId: blueprint.id,
      version: 1,
      source: 'api',
      blueprint,
      enabled: true,
      configFingerprint: fingerprint(blueprint),
      catalogRevision: this.#deployment.catalogRevision,
      createdAt: now,
      updatedAt: now,
    };
  }
}
