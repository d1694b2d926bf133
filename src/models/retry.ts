import { setTimeout as sleep } from 'node:timers/promises';
import { EngineError, type ErrorCode } from '../contract/errors.ts';
import type { Log } from '../telemetry/log.ts';

export interface RetryPolicy {
  retries: number;
  factor: number;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;

/** Each of these comes before any of the answer has been shown. */
const MAY_PASS: ErrorCode[] = ['model_unreachable', 'model_rate_limited', 'provider_error'];

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  { retries, factor }: RetryPolicy,
  signal: AbortSignal,
  log: Log,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayPass(error) || failures >= retries) throw error;
      log.warn({ attempt: failures, err: error }, 'Retrying the model');
      const backoff = FIRST_RETRY_MS * factor ** failures * (0.75 + Math.random() / 2);
      const delay = Math.min(Math.max(backoff, error.retryAfterSeconds * 1000), LONGEST_RETRY_MS);
      await sleep(delay, undefined, { signal });
    }
  }
}

export function mayPass(error: unknown): error is EngineError {
  return error instanceof EngineError && MAY_PASS.includes(error.code);
}
