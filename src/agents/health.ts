import type { Obstacle } from '../contract/descriptor.ts';
import type { ErrorCode, Failure } from '../contract/errors.ts';
import type { Harness } from './harness.ts';

export interface HealthReport {
  status: 'healthy' | 'degraded' | 'unhealthy' | Obstacle['status'];
  message: string;
}

/** One conversation that keeps failing does not condemn its harness. */
const FAILURES_TO_BE_UNHEALTHY = 3;

/** After this long without a failure, an unhealthy harness is given a conversation to try. */
const RETRY_MS = 10_000;

const HARNESS_FAULTS: ErrorCode[] = [
  'harness_error',
  'harness_event_invalid',
  'harness_contract_incompatible',
  'harness_unavailable',
  'worker_lost',
];

/** A service calls the model itself, so its outage looks like a model's. */
const SERVICE_FAULTS: ErrorCode[] = ['model_unreachable', 'provider_error', 'provisioning_failed'];

/** How each harness has fared since its last run that went well. */
export class Health {
  readonly #trouble = new Map<string, { sources: Set<unknown>; message: string; at: number }>();

  /** `source` is the conversation, or the worker that never got to serve one. */
  recordFailure(harness: Harness, source: unknown, { code, message }: Failure): void {
    const isManaged = harness.mode === 'provider_managed';
    if (!HARNESS_FAULTS.includes(code) && !(isManaged && SERVICE_FAULTS.includes(code))) return;
    const sources = this.#trouble.get(harness.id)?.sources ?? new Set();
    if (sources.size < FAILURES_TO_BE_UNHEALTHY) sources.add(source);
    this.#trouble.set(harness.id, { sources, message, at: Date.now() });
  }

  reset(harnessId: string): void {
    this.#trouble.delete(harnessId);
  }

  of(harness: Harness): HealthReport {
    if (harness.obstacle) return harness.obstacle;
    const trouble = this.#trouble.get(harness.id);
    if (!trouble) return { status: 'healthy', message: '' };
    const status = trouble.sources.size < FAILURES_TO_BE_UNHEALTHY ? 'degraded' : 'unhealthy';
    return { status, message: trouble.message };
  }

  /** A new conversation would do better on the harness's fallback. */
  isDown(harness: Harness): boolean {
    const failedAt = this.#trouble.get(harness.id)?.at ?? 0;
    const isFailing = this.of(harness).status === 'unhealthy' && Date.now() - failedAt < RETRY_MS;
    return harness.obstacle !== undefined || isFailing;
  }
}
