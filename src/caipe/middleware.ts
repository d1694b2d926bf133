import { z } from 'zod';
import { middlewareSchema } from '../contract/middleware.ts';
import { flag, mapping, openMapping } from './document-fields.ts';

const NUMERIC = /^(max_retries|backoff_factor|initial_delay|run_limit|trigger|keep|max_tools)$/;

/** Every scalar arrives as text, and CAIPE's editor writes a field that was left blank as empty. */
function typed(params: Record<string, unknown>) {
  const given = Object.entries(params).filter(([, value]) => value !== '');
  return Object.fromEntries(
    given.map(([key, value]) => [key, NUMERIC.test(key) ? Number(value) : value]),
  );
}

const entrySchema = mapping({
  type: z.string(),
  enabled: flag.default(true),
  params: openMapping({}).default({}),
})
  .transform(({ type, enabled, params }): unknown =>
    enabled ? { type, params: typed(params) } : undefined,
  )
  .pipe(middlewareSchema.optional());

/** With every entry switched off the stack is empty, which is not the same as the default. */
export const featuresSchema = mapping({
  middleware: z.array(entrySchema).max(32).default([]),
}).transform(({ middleware }) =>
  middleware.length > 0 ? middleware.filter((entry) => entry !== undefined) : undefined,
);
