import { EngineError, type ErrorCode } from '../../contract/errors.ts';
import { warning } from '../../contract/events.ts';
import { failsTheRun, type ParamsOf } from '../../contract/middleware.ts';
import { replyOf } from '../../contract/model.ts';
import { mayPass, withRetries } from '../../models/retry.ts';
import type { Retries } from '../../tools/mcp/failures.ts';
import type { RunContext } from '../run-context.ts';
import type { Ask } from './stack.ts';

const LASTING: ErrorCode[] = ['model_rejected', 'model_not_configured'];

/** The model failed, and none of its answer has been shown. */
function gaveNothing(error: unknown): error is EngineError {
  return error instanceof EngineError && (LASTING.includes(error.code) || mayPass(error));
}

export function retrying(params: ParamsOf<'model_retry'>, next: Ask, context: RunContext): Ask {
  const policy = { retries: params.max_retries, factor: params.backoff_factor };
  return async (model, request) => {
    let attempts = 0;
    function attempt() {
      attempts++;
      return next(model, request);
    }
    try {
      return await withRetries(attempt, policy, context.stop.signal, context.services.log);
    } catch (error) {
      if (failsTheRun(params) || !gaveNothing(error)) throw error;
      context.services.log.error({ run_id: context.run.id, err: error }, 'A model call failed');
      const text = `Model call failed after ${attempts} attempts with ${error.code}: ${error.message}`;
      return { reply: replyOf(text) };
    }
  };
}

export function fallingBack(
  params: ParamsOf<'model_fallback'>,
  next: Ask,
  context: RunContext,
): Ask {
  const { services, run } = context;
  return async (model, request) => {
    try {
      return await next(model, request);
    } catch (error) {
      if (!gaveNothing(error)) throw error;
      services.log.warn({ run_id: run.id, err: error }, 'Trying the fallback model');
      const other = services.gateway.resolve({
        id: params.model_id,
        provider: params.model_provider,
      });
      const answer = await next(context.meter.wrap(other), request);
      const message = `Model '${model.id}' failed, so '${other.id}' took this step.`;
      return {
        ...answer,
        warnings: [...(answer.warnings ?? []), warning('model_fallback', message)],
      };
    }
  };
}

/** Undefined leaves the broker's own. Either way, only a repeatable tool is sent twice. */
export function toolRetries({ agent, stop }: RunContext, tool: string): Retries | undefined {
  const { params } = agent.blueprint.middleware?.find((entry) => entry.type === 'tool_retry') ?? {};
  if (!params) return undefined;
  const attempts = params.max_retries + 1;
  const fail = () =>
    stop.abort(
      new EngineError('tool_unavailable', `Tool '${tool}' failed after ${attempts} attempts.`),
    );
  return {
    attempts,
    firstDelayMs: params.initial_delay * 1000,
    factor: params.backoff_factor,
    onExhausted: failsTheRun(params) ? fail : undefined,
  };
}
