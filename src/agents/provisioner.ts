import type { Blueprint } from '../contract/blueprint.ts';
import type { ServiceClient } from '../contract/descriptor.ts';
import { EngineError } from '../contract/errors.ts';
import { keyedDigest } from '../contract/json.ts';
import type { Environment } from '../contract/model.ts';
import type { Store } from '../store/store.ts';
import type { Log } from '../telemetry/log.ts';
import type { Catalog } from './catalog.ts';

type Undo = () => Promise<void>;

/** Keeps what agents own in a harness's service in step with the agents. */
export class Provisioner {
  readonly #catalog: Catalog;
  readonly #store: Store;
  readonly #env: Environment;
  readonly #log: Log;
  readonly #clients = new Map<string, Promise<ServiceClient>>();

  constructor(catalog: Catalog, store: Store, env: Environment, log: Log) {
    this.#catalog = catalog;
    this.#store = store;
    this.#env = env;
    this.#log = log;
  }

  /**
   * Commits only once the draft's resource is ready. If either step fails, what was made is
   * deleted, and what was changed is changed back to match `live`.
   */
  async publish<Result>(
    draft: Blueprint,
    live: Blueprint | undefined,
    commit: () => Promise<Result>,
  ): Promise<Result> {
    let undo: Undo | undefined;
    try {
      undo = await this.provision(draft);
      return await commit();
    } catch (error) {
      try {
        await undo?.();
        if (live) await this.provision(live);
      } catch (err) {
        this.#log.error({ agent_id: draft.id, err }, 'A failed save could not be undone');
      }
      throw error;
    }
  }

  provision(blueprint: Blueprint): Promise<Undo | undefined> {
    return attempt(`set up agent '${blueprint.id}'`, async () =>
      (await this.#client(blueprint.harness.id))?.provision(this.#serviceAgent(blueprint)),
    );
  }

  /** Undefined for a harness whose model the engine calls. */
  openModel(blueprint: Blueprint, bindingId: string, current: Blueprint) {
    const { id } = blueprint.harness;
    const latest = current.harness.id === id ? this.#serviceAgent(current) : undefined;
    return attempt(`set up agent '${blueprint.id}'`, async () =>
      (await this.#client(id))?.openModel(
        this.#serviceAgent(blueprint),
        bindingId,
        latest?.profile ? latest : undefined,
      ),
    );
  }

  /** In every service, since an agent keeps its resource for old conversations when it moves on. */
  async release(agentId: string): Promise<void> {
    const owners = await this.#store.resources.listOwners();
    for (const { harnessId } of owners.filter((owner) => owner.agentId === agentId)) {
      await attempt(`delete what agent '${agentId}' owns`, async () =>
        (await this.#client(harnessId))?.release(agentId),
      );
    }
  }

  async owners(): Promise<string[]> {
    return (await this.#store.resources.listOwners()).map(({ agentId }) => agentId);
  }

  #serviceAgent(blueprint: Blueprint) {
    const { id, profile_id } = blueprint.harness;
    const profile = this.#catalog.find(id)?.profiles.get(profile_id)?.service;
    return { id: blueprint.id, systemPrompt: blueprint.prompt.system, profile };
  }

  #client(harnessId: string): Promise<ServiceClient> | undefined {
    const { service } = this.#catalog.find(harnessId)?.descriptor ?? {};
    if (!service) return undefined;
    const { resources, secret } = this.#store;
    const client =
      this.#clients.get(harnessId) ??
      service.connect({
        env: this.#env,
        digest: (...parts) => keyedDigest(secret, parts),
        records: {
          read: (agentId) => resources.read({ harnessId, agentId }),
          write: (agentId, record) => resources.write({ harnessId, agentId }, record),
        },
      });
    this.#clients.set(harnessId, client);
    return client;
  }
}

/** The service's own words name roles and resources, so they go to the log alone. */
async function attempt<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    const message = `The harness's service could not ${what}. The server log has its reason.`;
    throw new EngineError('provisioning_failed', message, { cause });
  }
}
