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
};

const leaf = { ...labels, default: z.unknown().optional() };

const text = z
  .strictObject({
    type: z.literal('string'),
    enum: z.array(z.string().max(256)).min(1).max(MOST_ENTRIES).optional(),
    maxLength: z.int().min(1).max(10_000).optional(),
    ...leaf,
  })
  .refine((schema) => schema.enum ?? schema.maxLength, 'a string needs enum or maxLength');

const number = z
  .strictObject({
    type: z.enum(['integer', 'number']),
    minimum: z.number(),
    maximum: z.number(),
    ...leaf,
  })
  .refine(({ minimum, maximum }) => minimum <= maximum, 'minimum is above maximum');

const flag = z.strictObject({ type: z.literal('boolean'), ...leaf });

const nameSchema = z.string().regex(/^(?!constructor$)[a-z][a-z0-9_]{0,63}$/);

function mappingOf(child: z.ZodType<OptionSchema>) {
  const properties = z
    .record(nameSchema, child, 'must hold options named in lower case, such as max_turns')
    .refine((fields) => Object.keys(fields).length <= MOST_ENTRIES, 'has too many properties');
  return z.strictObject({
    type: z.literal('object'),
    properties: properties.default({}),
    additionalProperties: z.literal(false).default(false),
    ...labels,
  });
}

function valueAt(depth: number): z.ZodType<OptionSchema> {
  if (depth === DEEPEST) {
    return z.discriminatedUnion(
      'type',
      [text, number, flag],
      `must be string, integer, number or boolean, ${DEEPEST} levels down`,
    );
  }
  const child = valueAt(depth + 1);
  const list = z.strictObject({
    type: z.literal('array'),
    items: child,
    maxItems: z.int().min(1).max(MOST_ENTRIES),
    ...leaf,
  });
  // No option itself is required, so that one field is enough to move an agent to the harness.
  const mapping = mappingOf(child)
    .extend({ required: z.array(z.string()).max(MOST_ENTRIES).optional() })
    .refine(
      ({ required = [], properties }) => required.every((name) => Object.hasOwn(properties, name)),
      'requires a property that it does not have',
    );
  return z.discriminatedUnion(
    'type',
    [text, number, flag, list, mapping],
    'must be string, integer, number, boolean, array or object',
  );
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
  return numeric && typeof value === 'string' && /^-?\d*\.?\d+(e[+-]?\d+)?$/i.test(value)
    ? Number(value)
    : value;
}
