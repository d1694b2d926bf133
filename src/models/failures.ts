import { EngineError, type ErrorCode, messageOf } from '../contract/errors.ts';
import { ProviderError } from './provider.ts';

const CONTEXT_OVERFLOW =
  /context[ _](length|window|size)|prompt is too long|too many (input )?tokens/i;

/** Says what went wrong without quoting the provider, whose text goes to the log alone. */
export function explainFailure(
  error: unknown,
  model: { provider: string; id: string; keyVariable: string },
  afterOutput: boolean,
): EngineError {
  if (error instanceof EngineError) return error;
  const status = error instanceof ProviderError ? error.status : undefined;
  const refusedKey = status === 401 || status === 403;
  // A refusal often quotes part of the key, so its text is not even logged.
  const cause = refusedKey ? undefined : new Error(messageOf(error).slice(0, 2000));
  const failure = (code: ErrorCode, message: string) => new EngineError(code, message, { cause });
  const name = `'${model.id}' (${model.provider})`;

  if (afterOutput) {
    return failure('model_stream_broken', `Model ${name} stopped before it finished its answer.`);
  }
  if (status === undefined) {
    return failure('provider_error', `Model ${name} could not be reached or gave no whole answer.`);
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
  if (status === 408 || status === 429 || status >= 500) {
    return failure('provider_error', `Model ${name} failed with HTTP ${status}.`);
  }
  if (CONTEXT_OVERFLOW.test(messageOf(error))) {
    return failure('context_overflow', `The conversation is too long for model ${name}.`);
  }
  return failure(
    'model_rejected',
    `Model ${name} refused the request with HTTP ${status}. The server log has its reason.`,
  );
}
