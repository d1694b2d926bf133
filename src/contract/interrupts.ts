import type { JsonObject } from './json.ts';

export const DECISIONS = ['approve', 'edit', 'reject'] as const;
export type DecisionKind = (typeof DECISIONS)[number];

export interface ToolApproval {
  tool_name: string;
  tool_args: JsonObject;
  tool_call_id: string;
  allowed_decisions: DecisionKind[];
  /** For a subagent's call: its name, and the `task` calls that lead to it. */
  agent?: string;
  namespace?: string[];
}

/** The gated calls of one model step, in order. The first is repeated at the top level. */
export interface ApprovalInterrupt extends Omit<ToolApproval, 'tool_call_id'> {
  type: 'tool_approval';
  interrupt_id: string;
  agent: string;
  tool_approvals: ToolApproval[];
}

/** Passed on as the model wrote it, with no defaults filled in. */
export interface FormField {
  field_name: string;
  field_label?: string | null;
  field_description?: string | null;
  field_type?: string | null;
  field_values?: string[] | null;
  required?: boolean | null;
  default_value?: string | number | boolean | null;
}

export interface FormInterrupt {
  type: 'form_input';
  interrupt_id: string;
  agent: string;
  tool_call_id: string;
  prompt: string;
  fields: FormField[];
  namespace?: string[];
}

export type Interrupt = ApprovalInterrupt | FormInterrupt;

/** A person's checked answer about one call. */
export type Decision =
  | { kind: 'approve' }
  | { kind: 'edit'; args: JsonObject }
  | { kind: 'reject'; reason?: string }
  | { kind: 'submit'; args: JsonObject }
  | { kind: 'dismiss' };
