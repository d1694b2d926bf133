import type { ServiceAgent, ServiceHost } from '../../contract/descriptor.ts';
import { fingerprint } from '../../contract/json.ts';
import type { AwsClients } from './aws-clients.ts';
import { ControlPlane, type HarnessSettings } from './control-plane.ts';
import { allowOnly } from './messages.ts';
import { type Location, locationOf, modelOf, type PerAgentProfile } from './profile.ts';

type Agent = ServiceAgent<PerAgentProfile>;

/** The stored format. It is written before AWS is asked, so no crash leaves a harness unknown. */
interface Owned extends Location {
  timeoutSeconds: number;
  arn?: string;
  /** Of the settings with which it last became ready. Absent if it may be gone. */
  fingerprint?: string;
  /** A change since then was begun, and has not been seen to end. */
  changing?: true;
}

/** Sessions are never returned to after a run, and AWS bills for them until they end. */
const IDLE_SESSION_SECONDS = 120;

/** The harnesses that belong to agents: one for each agent in each region that it has used. */
export class OwnedHarnesses {
  readonly #host: ServiceHost;
  readonly #clients: AwsClients;

  constructor(host: ServiceHost, clients: AwsClients) {
    this.#host = host;
    this.#clients = clients;
  }

  /** Returns how to undo it. An update is undone by provisioning the earlier agent again. */
  async provision(agent: Agent): Promise<() => Promise<void>> {
    const { place, known } = await this.#lookUp(agent);
    const settings = settingsOf(agent);
    if (known?.fingerprint === fingerprint(settings) && !known.changing) return async () => {};

    const undo = async () => (known?.arn ? undefined : this.#delete(agent.id, place));
    await this.#record(agent.id, place, { ...known, ...place, changing: true });
    try {
      const arn = await this.#control(place).put(this.#nameOf(agent.id), known?.arn, settings);
      await this.#record(agent.id, place, { ...place, arn, fingerprint: fingerprint(settings) });
      return undo;
    } catch (error) {
      // If this fails too, the record stays, and a later release finds it.
      await undo().catch(() => {});
      throw error;
    }
  }

  /**
   * Each invocation brings its own prompt and model, so a conversation on an older version leaves the
   * harness as the current one wants it, and can never bring back an earlier role.
   */
  async arnOf(agent: Agent, current: Agent | undefined): Promise<string> {
    const { known } = await this.#lookUp(agent);
    const owner = current?.profile.region === agent.profile.region ? current : undefined;
    const wanted = owner ? fingerprint(settingsOf(owner)) : known?.fingerprint;
    if (known?.arn && known.fingerprint && known.fingerprint === wanted) return known.arn;
    await this.provision(owner ?? agent);
    return this.arnOf(agent, current);
  }

  /** AWS says that the harness is gone, so the next run looks, and makes it again. */
  async doubt(agentId: string): Promise<void> {
    for (const { fingerprint: _, ...owned } of await this.#read(agentId)) {
      await this.#record(agentId, owned, owned);
    }
  }

  async release(agentId: string): Promise<void> {
    for (const owned of await this.#read(agentId)) await this.#delete(agentId, owned);
  }

  async #delete(agentId: string, owned: Owned): Promise<void> {
    await this.#control(owned).delete(this.#nameOf(agentId), owned.arn);
    await this.#record(agentId, owned, undefined);
  }

  async #lookUp({ id, profile }: Agent): Promise<{ place: Owned; known: Owned | undefined }> {
    const timeoutSeconds = profile.provision_timeout_seconds;
    const place = { ...locationOf(profile, this.#host.env), timeoutSeconds };
    return { place, known: (await this.#read(id)).find(({ region }) => region === place.region) };
  }

  async #read(agentId: string): Promise<Owned[]> {
    return ((await this.#host.records.read(agentId)) ?? []) as Owned[];
  }

  async #record(agentId: string, place: Location, owned: Owned | undefined): Promise<void> {
    const others = (await this.#read(agentId)).filter(({ region }) => region !== place.region);
    const all = owned ? [...others, owned] : others;
    await this.#host.records.write(agentId, all.length > 0 ? all : undefined);
  }

  #control(owned: Owned): ControlPlane {
    return new ControlPlane(this.#clients.control(owned), owned.timeoutSeconds);
  }

  /** At most 40 letters, digits and `_`. No other agent or deployment has the same. */
  #nameOf(agentId: string): string {
    const readable = agentId.replaceAll(/\W/g, '_').slice(0, 16);
    return `he_${readable}_${this.#host.digest('agentcore-harness', agentId).slice(0, 20)}`;
  }
}

/** The transcript is the only memory, and the broker has the only tools. */
function settingsOf({ systemPrompt, profile }: Agent): HarnessSettings {
  const lifecycleConfiguration = { idleRuntimeSessionTimeout: IDLE_SESSION_SECONDS };
  return {
    executionRoleArn: profile.execution_role_arn,
    model: modelOf(profile),
    systemPrompt: systemPrompt ? [{ text: systemPrompt }] : [],
    allowedTools: allowOnly([]),
    memory: { disabled: {} },
    truncation: { strategy: 'none' },
    environment: { agentCoreRuntimeEnvironment: { lifecycleConfiguration } },
  };
}
