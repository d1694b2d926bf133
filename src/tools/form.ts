import { z } from 'zod';
import type { FormField } from '../contract/interrupts.ts';
import { type JsonObject, spacedJson } from '../contract/json.ts';
import type { ToolResult } from '../contract/messages.ts';
import { specOf } from './arguments.ts';

const fieldSchema = z.looseObject({
  field_name: z.string().min(1).describe('The key of this value in the result'),
  field_label: z.string().nullish(),
  field_description: z.string().nullish(),
  field_type: z
    .enum(['text', 'select', 'multiselect', 'boolean', 'number', 'url', 'email'])
    .nullish(),
  field_values: z.array(z.string()).nullish().describe('The choices of a select or multiselect'),
  required: z.boolean().nullish(),
  default_value: z.union([z.string(), z.number(), z.boolean()]).nullish(),
  placeholder: z.string().nullish(),
});

const formSchema = z.looseObject({
  prompt: z.string().describe('What you need, and why'),
  fields: z.array(fieldSchema).max(100),
});

export const FORM_TOOL = specOf(
  'request_user_input',
  'Show the user a form and wait for it to be filled in. Use it when you need specific values that you cannot find yourself. Returns a JSON object of the answers.',
  formSchema,
);

export interface Form {
  prompt: string;
  fields: (FormField & { value?: unknown })[];
}

/** The form as the model wrote it, or undefined if it is not one. */
export function readForm(args: JsonObject): Form | undefined {
  return formSchema.safeParse(args).success ? (args as JsonObject & Form) : undefined;
}

/** What the field needs and this value is not, if anything. */
export function valueFault(field: FormField, value: string): string | undefined {
  if (value.trim() === '') return field.required ? 'is required' : undefined;
  const { field_type: type, field_values: choices } = field;
  if (type === 'number' && !Number.isFinite(Number(value))) return 'must be a number';
  if (type === 'boolean' && !/^(true|false|yes|no)$/i.test(value)) return 'must be true or false';
  const offChoices = type === 'select' && choices?.length && !choices.includes(value);
  return offChoices ? `must be one of: ${choices.join(', ')}` : undefined;
}

/** Only a person's answer counts: a value that the model put in a field is dropped. */
export function fillForm(form: Form, values: ReadonlyMap<string, string>): JsonObject {
  const fields = form.fields.map(({ value: _suggested, ...field }) =>
    values.has(field.field_name) ? { ...field, value: values.get(field.field_name) } : field,
  );
  return { prompt: form.prompt, fields };
}

export function formResult(filled: Form): ToolResult {
  const answers = filled.fields
    .filter((field) => field.value !== undefined)
    .map((field) => [field.field_name, field.value]);
  return { outcome: 'success', text: spacedJson(Object.fromEntries(answers)) };
}
