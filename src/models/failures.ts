import { EngineError, type ErrorCode, messageOf } from '../contract/errors.ts';
import { ProviderError } from '../contract/model.ts';
import { redact } from '../telemetry/log.ts';

const CONTEXT_OVERFLOW =
  /context[ _](length|window|size)|(prompt|input) is too long|too many (input )?tokens/i;

/** Says what went wrong without quoting the provider, whose text goes to the log alone. */
export function explainFailure(
  error: unknown,
  model: { provider: string; id: string; keyVariable: string; secrets: string[] },
  afterOutput: boolean,
): EngineError {
  if (error instanceof EngineError) return error;
  const status = error instanceof ProviderError ? error.status : undefined;
  const refusedKey = status === 401 || status === 403;
  // A refusal often quotes part of the key, so its text is not even logged.
  const cause = refusedKey ? undefined : new Error(redact(messageOf(error), model.secrets));
  const failure = (code: ErrorCode, message: string) => new EngineError(code, message, { cause });
  const name = `'${model.id}' (${model.provider})`;

  if (afterOutput) {
    return failure('model_stream_broken', `Model ${name} stopped before it finished its answer.`);
  }
  // A rate limit can be worded much like an overflow.
  if (status !== 429 && CONTEXT_OVERFLOW.test(messageOf(error))) {
    return failure(
      'context_overflow',
      `The conversation is too long for model ${name}. Check its context_window in the config file.`,
    );
  }
  if (status === undefined) {
    return failure(
      'model_unreachable',
      `Model ${name} could not be reached, or did not stream an answer. Check its endpoint.`,
    );
  }
  if (refusedKey) {
    return failure(
      'model_rejected',
      `The provider refused the key for model ${name}. Check ${model.keyVariable}.`,
    );
  }
  if (status === 404) {
    return failure(
      'model_rejected',
      `The provider has no model ${name}. Check the model's name and the endpoint.`,
    );
  }
  if (status === 429) {
    return failure('model_rate_limited', `Model ${name} is over its rate limit or quota.`);
  }
  if (status === 408 || status >= 500) {
    return failure('provider_error', `Model ${name} failed with HTTP ${status}.`);
  }
  return failure(
    'model_rejected',
    `Model ${name} refused the request with HTTP ${status}. The server log has its reason.`,
  );
}
