import { z } from 'zod';
import { isJsonObject, type JsonObject } from './json.ts';

const DEEPEST = 4;
const MOST_ENTRIES = 64;

/** The part of JSON Schema that describes a harness's options. Every value in it has a bound. */
export interface OptionSchema {
  type: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  properties?: Record<string, OptionSchema>;
  items?: OptionSchema;
  default?: unknown;
}

const labels = {
  title: z.string().max(100).optional(),
  description: z.string().max(500).optional(),
  default: z.unknown().optional(),
};

const text = z
  .strictObject({
    type: z.literal('string'),
    enum: z.array(z.string().max(256)).min(1).max(MOST_ENTRIES).optional(),
    maxLength: z.int().min(1).max(10_000).optional(),
    ...labels,
  })
  .refine((schema) => schema.enum ?? schema.maxLength, 'a string needs enum or maxLength');

const number = z.strictObject({
  type: z.enum(['integer', 'number']),
  minimum: z.number(),
  maximum: z.number(),
  ...labels,
});

const flag = z.strictObject({ type: z.literal('boolean'), ...labels });

function mappingOf(child: z.ZodType<OptionSchema>) {
  return z.strictObject({
    type: z.literal('object'),
    properties: z
      .record(z.string().regex(/^[a-z][a-z0-9_]{0,63}$/), child)
      .refine((fields) => Object.keys(fields).length <= MOST_ENTRIES, 'has too many properties')
      .default({}),
    required: z.array(z.string()).max(MOST_ENTRIES).optional(),
    additionalProperties: z.literal(false).default(false),
    ...labels,
  });
}

function valueAt(depth: number): z.ZodType<OptionSchema> {
  if (depth === DEEPEST) return z.discriminatedUnion('type', [text, number, flag]);
  const child = valueAt(depth + 1);
  const list = z.strictObject({
    type: z.literal('array'),
    items: child,
    maxItems: z.int().min(1).max(MOST_ENTRIES),
    ...labels,
  });
  return z.discriminatedUnion('type', [text, number, flag, list, mappingOf(child)]);
}

export const optionsSchemaSchema = mappingOf(valueAt(1)).refine(
  defaultsFit,
  'a default does not fit its schema',
);

export function toZod<Value>(schema: OptionSchema): z.ZodType<Value> {
  return z.fromJSONSchema({ ...schema } as JsonObject) as z.ZodType<Value>;
}

function defaultsFit(schema: OptionSchema): boolean {
  const children = [
    ...Object.values(schema.properties ?? {}),
    ...(schema.items ? [schema.items] : []),
  ];
  return toZod(schema).optional().safeParse(schema.default).success && children.every(defaultsFit);
}

/** Gives options that were read as text, as YAML's are, the types that the schema asks for. */
export function typedOptions(value: unknown, schema: OptionSchema | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => typedOptions(item, schema?.items));
  if (isJsonObject(value)) {
    const fields = Object.entries(value).map(([key, field]) => [
      key,
      typedOptions(field, schema?.properties?.[key]),
    ]);
    return Object.fromEntries(fields);
  }
  if (schema?.type === 'boolean') return z.stringbool().safeParse(value).data ?? value;
  const numeric = schema?.type === 'integer' || schema?.type === 'number';
  return numeric && typeof value === 'string' && /^-?\d*\.?\d+$/.test(value)
    ? Number(value)
    : value;
}
