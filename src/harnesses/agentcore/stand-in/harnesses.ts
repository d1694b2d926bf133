import { randomBytes } from 'node:crypto';
import type {
  CreateHarnessRequest,
  HarnessStatus,
  UpdateHarnessRequest,
} from '@aws-sdk/client-bedrock-agentcore-control';
import { Refusal, requireValid } from './refusal.ts';

export interface StoredHarness extends CreateHarnessRequest {
  harnessId: string;
  arn: string;
  status: HarnessStatus;
}

type Change = 'CREATE' | 'UPDATE' | 'DELETE';

/** The control plane. A change is still under way when it is first asked about. */
export class Harnesses {
  readonly all = new Map<string, StoredHarness>();
  /** Changes of these kinds are accepted, and then fail. */
  readonly failing = new Set<Change>();
  readonly #pending = new Map<string, Change>();

  create(request: CreateHarnessRequest): StoredHarness {
    const { harnessName: name = '', executionRoleArn } = request;
    requireValid(/^[a-zA-Z]\w{0,39}$/.test(name), 'harnessName');
    requireValid(executionRoleArn, 'executionRoleArn');
    if (this.all.values().some(({ harnessName }) => harnessName === name)) {
      throw new Refusal('ConflictException', `A harness named ${name} exists`);
    }
    const harnessId = `${name}-${randomBytes(5).toString('hex')}`;
    const arn = `arn:aws:bedrock-agentcore:us-east-1:123456789012:harness/${harnessId}`;
    this.all.set(harnessId, { ...request, harnessId, arn, status: 'READY' });
    return this.#begin(harnessId, 'CREATE', 'CREATING');
  }

  update(id: string, { memory, ...request }: UpdateHarnessRequest): StoredHarness {
    const harness = this.#begin(id, 'UPDATE', 'UPDATING');
    return Object.assign(harness, request, memory && { memory: memory.optionalValue });
  }

  delete(id: string): StoredHarness {
    return this.#begin(id, 'DELETE', 'DELETING');
  }

  get(id: string): StoredHarness {
    const harness = this.find(id);
    const answer = { ...harness };
    const change = this.#pending.get(id);
    this.#pending.delete(id);
    if (change) harness.status = this.failing.has(change) ? `${change}_FAILED` : 'READY';
    if (change === 'DELETE' && harness.status === 'READY') this.all.delete(id);
    return answer;
  }

  find(id: string): StoredHarness {
    const harness = this.all.get(id);
    if (!harness) throw new Refusal('ResourceNotFoundException', `There is no harness ${id}`);
    return harness;
  }

  #begin(id: string, change: Change, status: HarnessStatus): StoredHarness {
    const harness = this.find(id);
    if (this.#pending.has(id)) throw new Refusal('ConflictException', `It is ${harness.status}`);
    this.#pending.set(id, change);
    return Object.assign(harness, { status });
  }
}
