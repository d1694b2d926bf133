import type {
  FormField,
  FormInterrupt,
  Interrupt,
  ToolApproval,
} from '../../contract/interrupts.ts';
import { type JsonObject, parseJsonObject } from '../../contract/json.ts';
import { valueFault } from '../../tools/form.ts';
import type { Terminal } from './terminal.ts';

/** Puts an interrupt to the person, and returns their answer as `resume_data`. */
export async function askAbout(terminal: Terminal, interrupt: Interrupt): Promise<JsonObject> {
  terminal.discardTypedAhead();
  if (interrupt.type === 'form_input') return askForm(terminal, interrupt);
  const decisions = [];
  for (const approval of interrupt.tool_approvals) {
    decisions.push(await askApproval(terminal, approval));
  }
  return { type: 'tool_approval', decisions };
}

async function askApproval(terminal: Terminal, approval: ToolApproval): Promise<JsonObject> {
  const { tool_name, tool_args, allowed_decisions: allowed } = approval;
  const asker = approval.agent ? ` for ${approval.agent}` : '';
  terminal.line(
    `Approval needed${asker}: ${tool_name} ${JSON.stringify(tool_args, null, 2)}`,
    'yellow',
  );
  const choices = allowed.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join(', ');

  // There is no default: Enter alone decides nothing, and nor does a sentence that starts with "a".
  for (;;) {
    const [typed = '', ...reason] = (await terminal.ask(`${choices}? `)).split(' ');
    const word = typed
      .toLowerCase()
      .replace(/^y(es)?$/, 'approve')
      .replace(/^no?$/, 'reject');
    const decision = allowed.find((choice) => choice === word || choice[0] === word);
    if (decision === 'edit') {
      const edited_args = parseJsonObject(
        await terminal.ask('Arguments: ', JSON.stringify(tool_args)),
      );
      if (edited_args) return { decision, edited_args };
      terminal.line('That is not a JSON object.', 'red');
    } else if (decision === 'reject') {
      return { decision, reason: reason.join(' ') };
    } else if (decision && reason.length === 0) {
      return { decision };
    }
  }
}

async function askForm(terminal: Terminal, form: FormInterrupt): Promise<JsonObject> {
  terminal.line(`${form.prompt} (/skip dismisses the form)`, 'yellow');
  const values: [string, string][] = [];
  for (const field of form.fields) {
    terminal.line(describeField(field));
    const value = await askField(terminal, field);
    if (value === '/skip') return { type: 'form_input', dismissed: true };
    if (value !== '') values.push([field.field_name, value]);
  }
  return { type: 'form_input', values: Object.fromEntries(values) };
}

async function askField(terminal: Terminal, field: FormField): Promise<string> {
  for (;;) {
    const value = (await terminal.ask('  > ')) || String(field.default_value ?? '');
    const fault = value !== '/skip' && valueFault(field, value);
    if (!fault) return value;
    terminal.line(`  This ${fault}.`, 'red');
  }
}

function describeField(field: FormField): string {
  const hints = [
    field.field_values?.join(', ') || (field.field_type !== 'text' && field.field_type),
    (field.default_value ?? '') !== '' && `default: ${String(field.default_value)}`,
  ].filter(Boolean);
  const hint = hints.length > 0 ? ` (${hints.join('; ')})` : '';
  const description = field.field_description ? `: ${field.field_description}` : '';
  return `${field.field_label || field.field_name}${hint}${description}`;
}
