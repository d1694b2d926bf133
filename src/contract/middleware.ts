import { z } from 'zod';

export const PII_TYPES = ['email', 'credit_card', 'ip', 'mac_address', 'url'] as const;

const count = (fallback: number, most: number, least = 0) =>
  z.int().min(least).max(most).default(fallback);
const backoff_factor = z.number().min(0).max(10).default(2);
const name = (longest: number) => z.string().min(1).max(longest);

/** `error` and `raise` fail the run. With the others, it ends in words or goes on. */
const onFailure = z.enum(['error', 'raise', 'continue', 'return_message', 'end']);

function entry<Type extends string, Shape extends z.ZodRawShape>(type: Type, params: Shape) {
  const schema = z.strictObject(params);
  return z.strictObject({
    type: z.literal(type),
    params: schema.prefault({} as z.input<typeof schema>),
  });
}

export const middlewareSchema = z.discriminatedUnion('type', [
  entry('model_retry', {
    max_retries: count(5, 20),
    backoff_factor,
    on_failure: onFailure.default('error'),
  }),
  entry('tool_retry', {
    max_retries: count(3, 20),
    backoff_factor,
    initial_delay: z.number().min(0).max(60).default(2),
    on_failure: onFailure.default('continue'),
  }),
  entry('model_call_limit', {
    run_limit: count(200, 9999, 1),
    exit_behavior: z.enum(['end', 'error']).default('end'),
  }),
  entry('tool_call_limit', {
    run_limit: count(500, 100_000),
    exit_behavior: z.enum(['continue', 'end', 'error']).default('continue'),
    tool_name: name(64).optional(),
  }),
  entry('context_editing', { trigger: count(100_000, 100_000_000, 1), keep: count(3, 1000) }),
  entry('pii', {
    pii_type: z.enum(PII_TYPES).default('email'),
    strategy: z.enum(['redact', 'mask', 'hash', 'block']).default('redact'),
  }),
  entry('llm_tool_selector', {
    max_tools: count(10, 1000, 1),
    model_id: name(256).optional(),
    model_provider: name(64).optional(),
  }),
  entry('model_fallback', { model_id: name(256), model_provider: name(64) }),
]);

export type Middleware = z.output<typeof middlewareSchema>;
export type ParamsOf<Type extends Middleware['type']> = Extract<
  Middleware,
  { type: Type }
>['params'];

export const REPEATABLE_MIDDLEWARE: readonly Middleware['type'][] = ['tool_call_limit', 'pii'];

export function failsTheRun({ on_failure }: { on_failure: string }): boolean {
  return on_failure === 'error' || on_failure === 'raise';
}
