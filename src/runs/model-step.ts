import { randomBytes } from 'node:crypto';
import { EngineError } from '../contract/errors.ts';
import { type EventDraft, warning } from '../contract/events.ts';
import { parseJsonObject } from '../contract/json.ts';
import { LIMITS } from '../contract/limits.ts';
import type { ToolSpec } from '../contract/messages.ts';
import type { ModelReply, ModelRequest } from '../contract/model.ts';
import { readForm } from '../tools/form.ts';
import { portableToolName } from '../tools/names.ts';
import { addUsage } from './binding-state.ts';
import type { StepCall } from './facts.ts';
import { usableTool } from './gates.ts';
import { loadRunAgent } from './run-agent.ts';
import type { RunContext } from './run-context.ts';
import { announceOpenCalls } from './tool-calls.ts';

const USABLE_CALL_ID = /^[!-~]{1,128}$/;

/** Asks the model for its next step, publishing the deltas and recording the whole. */
export async function takeModelStep(context: RunContext, request: ModelRequest): Promise<void> {
  const { services, binding, run, model, stop } = context;
  if (run.steps >= LIMITS.stepsPerRun) throw limitReached(`${LIMITS.stepsPerRun} model steps`);

  const reply = await services.gateway.generate(model, request, stop.signal, (kind, text) => {
    const event_type = kind === 'text' ? 'content.delta' : 'reasoning.delta';
    binding.commit(run.id, [], [{ event_type, data: { text } }]);
  });
  if (reply.calls.length > 0) {
    context.agent = await loadRunAgent(services, binding, run.request);
  }
  stop.signal.throwIfAborted();

  const step = {
    text: reply.text,
    reasoning: reply.reasoning.map((block) => ({
      ...block,
      provider: model.provider,
      model: model.id,
    })),
    calls: readCalls(context, reply, request.tools),
    usage: reply.usage,
  };
  const usage = addUsage(run.usage, reply.usage);
  const events: EventDraft[] = [{ event_type: 'usage.updated', data: { usage } }];
  if (reply.cutShort) {
    events.push(warning('answer_cut_short', "The model's output limit or filter cut this short."));
  } else if (step.text.trim() === '' && run.toolCalls + step.calls.length === 0) {
    events.push(warning('answer_empty', 'The model gave an empty answer.'));
  }
  binding.commit(run.id, [{ type: 'step', step }], events);

  const { max_tool_calls: maxToolCalls } = context.agent.blueprint.limits;
  if (maxToolCalls !== null && run.toolCalls > maxToolCalls) {
    throw limitReached(`${maxToolCalls} tool calls`);
  }
  announceOpenCalls(context);
}

export function limitReached(limit: string): EngineError {
  return new EngineError('limit_exceeded', `The run reached its limit of ${limit}.`);
}

function readCalls(context: RunContext, reply: ModelReply, offered: ToolSpec[]): StepCall[] {
  const { transcript } = context.binding.state;
  const ids = new Set<string>();

  return reply.calls.map(({ id: suggestedId, name: suggestedName, input }) => {
    const name = portableToolName(suggestedName);
    // Some models repeat ids or send none, and an id must name one call for good.
    const usable =
      USABLE_CALL_ID.test(suggestedId) &&
      !ids.has(suggestedId) &&
      !transcript.hasCallId(suggestedId);
    const id = usable ? suggestedId : `call_${randomBytes(12).toString('hex')}`;
    ids.add(id);

    const args = parseJsonObject(input.trim() || (reply.cutShort ? '' : '{}'));
    if (!args) return { id, name, args: {}, fault: 'its arguments are not a JSON object' };

    const tool = usableTool(context, name);
    if (tool?.kind === 'form' && !readForm(args)) {
      return { id, name, args, fault: 'its arguments do not fit its schema' };
    }
    const editable = tool && tool.kind !== 'form' && context.agent.policy.gate(tool);
    const schema = editable && offered.find((spec) => spec.name === name)?.inputSchema;
    return { id, name, args, source: tool?.source, ...(schema && { schema }) };
  });
}
