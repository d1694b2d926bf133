import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { EngineError } from '../contract/errors.ts';
import {
  type ApprovalInterrupt,
  type Decision,
  DECISIONS,
  type FormInterrupt,
  type Interrupt,
  type ToolApproval,
} from '../contract/interrupts.ts';
import type { JsonObject } from '../contract/json.ts';
import { LIMITS } from '../contract/limits.ts';
import { argumentFault } from '../tools/arguments.ts';
import { fillForm, valueFault } from '../tools/form.ts';
import type { Transcript } from './transcript.ts';

const verdictSchema = z.object({
  decision: z.enum(DECISIONS),
  edited_args: z.record(z.string(), z.unknown()).nullish(),
  reason: z.string().max(10_000).nullish(),
  tool_name: z.string().nullish(),
  tool_call_id: z.string().nullish(),
});

const formAnswerSchema = z.object({
  dismissed: z.boolean().nullish(),
  values: z
    .record(
      z.string(),
      z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).nullable(),
    )
    .nullish(),
});

/** Turns `resume_data` into a decision for each call. Anything doubtful is refused, never guessed. */
export function readAnswer(
  data: JsonObject,
  interrupt: Interrupt,
  transcript: Transcript,
): [callId: string, Decision][] {
  if ((data.type ?? 'form_input') !== interrupt.type) {
    throw invalid(`type must be '${interrupt.type}', which is what is pending`);
  }
  if (JSON.stringify(data).length > LIMITS.messageChars) {
    throw invalid(`it is longer than ${LIMITS.messageChars} characters`);
  }
  if (interrupt.type === 'form_input') return [[interrupt.tool_call_id, readForm(data, interrupt)]];
  return readApprovals(data, interrupt, transcript);
}

function readApprovals(
  data: JsonObject,
  { tool_approvals: approvals }: ApprovalInterrupt,
  transcript: Transcript,
): [string, Decision][] {
  const listed = parse(z.object({ decisions: z.array(verdictSchema).nullish() }), data).decisions;
  if (!listed?.length && data.decision === 'edit' && approvals.length > 1) {
    throw invalid('several calls are pending, so an edit must be one entry of decisions');
  }
  const verdicts = listed?.length ? listed : approvals.map(() => parse(verdictSchema, data));
  const miscounted = () =>
    invalid(`decisions has ${verdicts.length} entries for ${approvals.length} pending calls`);
  if (verdicts.length > approvals.length) throw miscounted();

  return approvals.map((approval, position) => {
    const verdict = verdicts[position];
    if (!verdict) throw miscounted();
    const { schema } = transcript.findCall(approval.tool_call_id)?.asked ?? {};
    return [approval.tool_call_id, decide(verdict, approval, schema)];
  });
}

function decide(
  verdict: z.output<typeof verdictSchema>,
  approval: ToolApproval,
  schema: JsonObject | undefined,
): Decision {
  const { tool_name: tool, allowed_decisions: allowed } = approval;
  const { decision, edited_args: args } = verdict;
  for (const key of ['tool_name', 'tool_call_id'] as const) {
    if (verdict[key] && verdict[key] !== approval[key]) {
      throw invalid(`${key} must be '${approval[key]}', which is what is pending`);
    }
  }
  if (!allowed.includes(decision)) throw invalid(`${tool} allows only: ${allowed.join(', ')}`);
  if (decision === 'reject') return { kind: 'reject', reason: verdict.reason || undefined };

  const changed = args && !isDeepStrictEqual(args, approval.tool_args);
  if (decision === 'approve') {
    if (changed) throw invalid("edited_args needs the decision 'edit'");
    return { kind: 'approve' };
  }
  if (!args) throw invalid('an edit needs an edited_args object');
  const fault = schema && argumentFault(schema, args);
  if (fault) throw invalid(`edited_args do not fit ${tool}: ${fault.replace(/\.$/, '')}`);
  return { kind: 'edit', args };
}

function readForm(data: JsonObject, form: FormInterrupt): Decision {
  const { dismissed, values } = parse(formAnswerSchema, data);
  if (dismissed) return { kind: 'dismiss' };
  if (!values) throw invalid('a form needs values, or dismissed: true');

  const answers = new Map<string, string>();
  for (const [name, value] of Object.entries(values)) {
    if (!form.fields.some((field) => field.field_name === name)) {
      throw invalid(`the form has no field '${name}'`);
    }
    if (value !== null) answers.set(name, [value].flat().join(', '));
  }
  for (const field of form.fields) {
    const fault = valueFault(field, answers.get(field.field_name) ?? '');
    if (fault) throw invalid(`${field.field_name} ${fault}`);
  }
  return { kind: 'submit', args: fillForm(form, answers) };
}

function parse<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [first] = parsed.error.issues;
  throw invalid(`${first?.path.join('.')}: ${first?.message}`);
}

function invalid(reason: string): EngineError {
  return new EngineError('answer_invalid', `The answer was not accepted: ${reason}.`);
}
