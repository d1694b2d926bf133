import type { ToolApproval } from '../../contract/interrupts.ts';
import type { Pause } from '../binding-state.ts';
import type { AskingChild } from '../facts.ts';
import { approvalInterrupt, newInterrupt, Paused } from '../gates.ts';
import type { Transcript } from '../transcript.ts';

export interface WaitingChild {
  callId: string;
  pause: Pause;
  transcript: Transcript;
}

/** As within one step: each form is its own interrupt, and then all approvals follow together. */
export function pauseFor(children: [WaitingChild, ...WaitingChild[]], agentName: string): Paused {
  const approvals: ToolApproval[] = [];
  const asking: AskingChild[] = [];

  for (const { callId, pause, transcript } of children) {
    const { interrupt } = pause;
    const from = { callId, interruptId: interrupt.interrupt_id };
    const below = ({ namespace = [] }: { namespace?: string[] }) => [callId, ...namespace];
    if (interrupt.type === 'form_input') {
      const form = { ...interrupt, ...newInterrupt(agentName), namespace: below(interrupt) };
      return new Paused(form, [{ ...from, schemas: [] }]);
    }

    const own = interrupt.tool_approvals;
    const schemas =
      pause.children?.flatMap((child) => child.schemas) ??
      own.map(({ tool_call_id }) => transcript.findCall(tool_call_id)?.asked.schema ?? null);
    asking.push({ ...from, schemas });
    approvals.push(
      ...own.map((approval) => ({
        agent: interrupt.agent,
        ...approval,
        namespace: below(approval),
      })),
    );
  }
  return new Paused(approvalInterrupt(approvals, agentName), asking);
}
