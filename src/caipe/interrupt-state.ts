import type { Interrupt } from '../contract/interrupts.ts';

/** `interrupt_data` always has the same eight keys, whichever kind is pending. */
export function interruptData(interrupt: Interrupt) {
  const form = interrupt.type === 'form_input' ? interrupt : undefined;
  const approval = interrupt.type === 'tool_approval' ? interrupt : undefined;
  return {
    type: interrupt.type,
    interrupt_id: interrupt.interrupt_id,
    prompt: form?.prompt ?? '',
    fields: form?.fields ?? [],
    tool_name: approval?.tool_name ?? null,
    tool_args: approval?.tool_args ?? null,
    allowed_decisions: approval?.allowed_decisions ?? null,
    tool_approvals: approval?.tool_approvals ?? null,
  };
}
