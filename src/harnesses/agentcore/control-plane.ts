import { setTimeout as sleep } from 'node:timers/promises';
import {
  type BedrockAgentCoreControlClient,
  CreateHarnessCommand,
  type CreateHarnessRequest,
  DeleteHarnessCommand,
  GetHarnessCommand,
  type Harness,
  paginateListHarnesses,
  UpdateHarnessCommand,
} from '@aws-sdk/client-bedrock-agentcore-control';
import { isNamed } from './aws-clients.ts';

export type HarnessSettings = Omit<
  CreateHarnessRequest,
  'harnessName' | 'environmentArtifact' | 'authorizerConfiguration'
>;

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 5000;

/** Changes to one harness in AWS, each followed to its end, and all within one time limit. */
export class ControlPlane {
  readonly #client: BedrockAgentCoreControlClient;
  readonly #limit: { abortSignal: AbortSignal };

  constructor(client: BedrockAgentCoreControlClient, timeoutSeconds: number) {
    this.#client = client;
    this.#limit = { abortSignal: AbortSignal.timeout(timeoutSeconds * 1000) };
  }

  /** Updates the harness in place, or creates it if there is none. Returns its ARN once it is ready. */
  async put(name: string, arn: string | undefined, settings: HarnessSettings): Promise<string> {
    let existing = await this.#find(name, arn);
    if (existing?.status === 'CREATE_FAILED' || existing?.status === 'DELETE_FAILED') {
      await this.delete(name, existing.arn);
      existing = undefined;
    }

    const { harness: changing } = existing
      ? await this.#update(existing, settings)
      : await this.#client.send(
          new CreateHarnessCommand({ ...settings, harnessName: name }),
          this.#limit,
        );
    const harness = await this.#settled(changing?.harnessId);
    if (harness?.status === 'READY' && harness.arn) return harness.arn;
    throw new Error(`Harness ${name} is ${harness?.status ?? 'gone'}: ${harness?.failureReason}`);
  }

  /** Resolves once the harness is gone, which it may have been already. */
  async delete(name: string, arn: string | undefined): Promise<void> {
    const { harnessId } = (await this.#find(name, arn)) ?? {};
    if (!harnessId) return;
    await this.#client.send(new DeleteHarnessCommand({ harnessId }), this.#limit);
    const left = await this.#settled(harnessId);
    if (left) throw new Error(`Harness ${name} is ${left.status}: ${left.failureReason}`);
  }

  #update({ harnessId }: Harness, settings: HarnessSettings) {
    const memory = { optionalValue: settings.memory };
    const command = new UpdateHarnessCommand({ ...settings, harnessId, memory });
    return this.#client.send(command, this.#limit);
  }

  /** With no ARN it goes by name, for a harness whose creation a crash kept from being recorded. */
  async #find(name: string, arn: string | undefined): Promise<Harness | undefined> {
    const known = await this.#settled(arn?.split('/').at(-1));
    if (known) return known;
    for await (const page of paginateListHarnesses({ client: this.#client }, {}, this.#limit)) {
      const found = page.harnesses?.find(({ harnessName }) => harnessName === name);
      if (found) return this.#settled(found.harnessId);
    }
    return undefined;
  }

  /** The harness once no change is under way, or undefined if it does not exist. */
  async #settled(harnessId: string | undefined): Promise<Harness | undefined> {
    if (!harnessId) return undefined;
    for (let wait = FIRST_POLL_MS; ; wait = Math.min(wait * 2, LONGEST_POLL_MS)) {
      try {
        const command = new GetHarnessCommand({ harnessId });
        const { harness } = await this.#client.send(command, this.#limit);
        if (!harness?.status?.endsWith('ING')) return harness;
      } catch (error) {
        if (isNamed(error, 'ResourceNotFoundException')) return undefined;
        throw error;
      }
      await sleep(wait, undefined, { signal: this.#limit.abortSignal });
    }
  }
}
