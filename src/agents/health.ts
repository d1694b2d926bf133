import type { Obstacle } from '../contract/descriptor.ts';
import type { ErrorCode, Failure } from '../contract/errors.ts';
import type { Harness } from './harness.ts';

export interface HealthReport {
  status: 'healthy' | 'degraded' | 'unhealthy' | Obstacle['status'];
  message: string;
}

interface Trouble {
  /** The conversations that failed, and the workers that did so between runs. */
  sources: Set<unknown>;
  message: string;
  at: number;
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
  readonly #troubles = new Map<string, Trouble>();

  recordFailure(harness: Harness, profileId: string, source: unknown, failure: Failure): void {
    const { code, message } = failure;
    const isManaged = harness.mode === 'provider_managed';
    if (!HARNESS_FAULTS.includes(code) && !(isManaged && SERVICE_FAULTS.includes(code))) return;
    const key = keyOf(harness, profileId);
    const sources = this.#troubles.get(key)?.sources ?? new Set();
    if (sources.size < FAILURES_TO_BE_UNHEALTHY) sources.add(source);
    this.#troubles.set(key, { sources, message, at: Date.now() });
  }

  recordSuccess(harness: Harness, profileId: string): void {
    this.#troubles.delete(keyOf(harness, profileId));
  }

  of(harness: Harness): HealthReport {
    if (harness.obstacle) return harness.obstacle;
    const troubles = [...harness.profiles.keys()].map((id) =>
      this.#troubles.get(keyOf(harness, id)),
    );
    const first = troubles.find(Boolean);
    if (!first) return { status: 'healthy', message: '' };
    return { status: troubles.every(isSerious) ? 'unhealthy' : 'degraded', message: first.message };
  }

  /** A new conversation would do better on the harness's fallback. */
  isDown(harness: Harness, profileId: string): boolean {
    const trouble = this.#troubles.get(keyOf(harness, profileId));
    const isRecent = Date.now() - (trouble?.at ?? 0) < RETRY_MS;
    return harness.obstacle !== undefined || (isSerious(trouble) && isRecent);
  }
}

/** A changed adapter starts afresh, and each profile of a service is a place that fails by itself. */
function keyOf({ subject, mode }: Harness, profileId: string): string {
  return `${subject.fingerprint} ${mode === 'provider_managed' ? profileId : ''}`;
}

function isSerious(trouble: Trouble | undefined): boolean {
  return trouble?.sources.size === FAILURES_TO_BE_UNHEALTHY;
}
