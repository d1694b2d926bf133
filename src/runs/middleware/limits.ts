import { EngineError } from '../../contract/errors.ts';
import type { ParamsOf } from '../../contract/middleware.ts';
import { replyOf } from '../../contract/model.ts';
import type { RunContext } from '../run-context.ts';
import type { Ask } from './stack.ts';

// The counts come from the run's log, so a restart does not reset them.

export function limitReached(limit: string): EngineError {
  return new EngineError('limit_exceeded', `The run reached its limit of ${limit}.`);
}

export function limitingModelCalls(
  params: ParamsOf<'model_call_limit'>,
  next: Ask,
  { run }: RunContext,
): Ask {
  const { run_limit: limit, exit_behavior } = params;
  return async (model, request) => {
    if (run.steps < limit) return next(model, request);
    if (exit_behavior === 'error') throw limitReached(`${limit} model steps`);
    return { reply: replyOf(`Model call limits exceeded: run limit (${run.steps}/${limit})`) };
  };
}

export function limitingToolCalls(
  params: ParamsOf<'tool_call_limit'>,
  next: Ask,
  { run }: RunContext,
): Ask {
  const { run_limit: limit, exit_behavior, tool_name: tool } = params;
  const counts = (name: string) => tool === undefined || name === tool;
  const what = `${limit} ${tool ? `calls of ${tool}` : 'tool calls'}`;

  return async (model, request) => {
    let made = run.calledTools.filter(counts).length;
    if (made > limit && exit_behavior === 'end') {
      return { reply: replyOf(`Tool call limit exceeded: run limit (${what})`) };
    }
    const answer = await next(model, request);
    const refusals = new Map(answer.refusals);
    for (const [position, { name }] of answer.reply.calls.entries()) {
      if (!counts(name) || ++made <= limit) continue;
      if (exit_behavior === 'error') throw limitReached(what);
      refusals.set(position, `Tool call limit exceeded. This run may make ${what}; make no more.`);
    }
    return { ...answer, refusals };
  };
}
