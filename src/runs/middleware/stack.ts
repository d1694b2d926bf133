import type { EventDraft } from '../../contract/events.ts';
import type { Middleware } from '../../contract/middleware.ts';
import type { ModelReply, ModelRequest } from '../../contract/model.ts';
import type { Model } from '../../models/gateway.ts';
import type { RunContext } from '../run-context.ts';
import { clearingOldResults, selectingTools } from './editing.ts';
import { fallingBack, retrying } from './failures.ts';
import { limitingModelCalls, limitingToolCalls } from './limits.ts';

export interface Answer {
  reply: ModelReply;
  /** The model that gave it, or none if the engine did. */
  model?: Model;
  /** By position, the calls that must not run, and what the model is told instead. */
  refusals?: Map<number, string>;
  warnings?: EventDraft[];
}

/** One model step, or what is left of it inside a middleware. */
export type Ask = (model: Model, request: ModelRequest) => Promise<Answer>;

/** An agent's list is its whole stack. These are for an agent that has none. */
function defaultStack({ services }: RunContext): Middleware[] {
  const max_retries = services.gateway.retries;
  return [
    { type: 'model_retry', params: { max_retries, backoff_factor: 2, on_failure: 'error' } },
    { type: 'model_call_limit', params: { run_limit: 200, exit_behavior: 'end' } },
    { type: 'context_editing', params: { trigger: 100_000, keep: 3 } },
  ];
}

/** Earlier entries wrap later ones. */
export function throughMiddleware(context: RunContext, innermost: Ask): Ask {
  const { middleware } = context.agent.blueprint;
  const stack = middleware ?? defaultStack(context);
  return stack.reduceRight((next, entry) => wrap(entry, next, context), innermost);
}

function wrap({ type, params }: Middleware, next: Ask, context: RunContext): Ask {
  switch (type) {
    case 'model_retry':
      return retrying(params, next, context);
    case 'model_fallback':
      return fallingBack(params, next, context);
    case 'model_call_limit':
      return limitingModelCalls(params, next, context);
    case 'tool_call_limit':
      return limitingToolCalls(params, next, context);
    case 'context_editing':
      return clearingOldResults(params, next);
    case 'llm_tool_selector':
      return selectingTools(params, next, context);
    // These act on a message as it is accepted, and on a call as it is made.
    case 'pii':
    case 'tool_retry':
      return next;
  }
}
