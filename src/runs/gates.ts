import { randomUUID } from 'node:crypto';
import {
  DECISIONS,
  type DecisionKind,
  type Interrupt,
  type ToolApproval,
} from '../contract/interrupts.ts';
import type { Tool } from '../tools/broker.ts';
import { readForm } from '../tools/form.ts';
import type { AskingChild } from './facts.ts';
import type { RunContext } from './run-context.ts';
import type { CallState } from './transcript.ts';

/** The reason with which a run stops when it needs a person. */
export class Paused extends Error {
  readonly interrupt: Interrupt;
  readonly children: AskingChild[] | undefined;

  constructor(interrupt: Interrupt, children?: AskingChild[]) {
    super('The run is waiting for a person.');
    this.interrupt = interrupt;
    this.children = children;
  }
}

/** The tool that a call names, if the run has it and the agent still allows it. */
export function usableTool({ toolset, agent }: RunContext, name: string): Tool | undefined {
  const tool = toolset.tools.get(name);
  return tool && agent.policy.allows(tool) ? tool : undefined;
}

/** The decisions open to a person if the call still needs one. */
export function unansweredGate(context: RunContext, call: CallState): DecisionKind[] | undefined {
  const tool = usableTool(context, call.asked.name);
  if (!tool || call.asked.fault || call.asked.refusal || call.phase !== 'reserved') {
    return undefined;
  }

  const gate = context.agent.policy.gate(tool) ?? (call.suspect ? [...DECISIONS] : undefined);
  const kind = call.decision?.kind;
  // An approval or edit stands only while the agent still offers that decision.
  const answered =
    kind === 'approve' || kind === 'edit' ? gate?.includes(kind) : kind !== undefined;
  return answered ? undefined : gate;
}

/**
 * Pauses the run before any tool of the open step runs, if any of them needs a person. Each form
 * is its own interrupt; the approvals follow together.
 */
export function pauseIfGated(context: RunContext): void {
  const approvals: ToolApproval[] = [];
  const agent = context.agent.blueprint.name;

  for (const call of context.binding.state.transcript.openCalls) {
    const gate = unansweredGate(context, call);
    if (!gate) continue;
    const { id, name, args } = call.asked;
    const form = usableTool(context, name)?.kind === 'form' && readForm(args);
    if (form) {
      const { prompt, fields } = form;
      throw new Paused({
        type: 'form_input',
        ...newInterrupt(agent),
        tool_call_id: id,
        prompt,
        fields,
      });
    }
    approvals.push({ tool_name: name, tool_args: args, tool_call_id: id, allowed_decisions: gate });
  }

  if (approvals.length > 0) throw new Paused(approvalInterrupt(approvals, agent));
}

export function newInterrupt(agent: string) {
  return { interrupt_id: `interrupt-${randomUUID()}`, agent };
}

export function approvalInterrupt(approvals: ToolApproval[], agent: string): Interrupt {
  const { tool_name, tool_args, allowed_decisions } = approvals[0] as ToolApproval;
  const first = { tool_name, tool_args, allowed_decisions };
  return { type: 'tool_approval', ...newInterrupt(agent), ...first, tool_approvals: approvals };
}
