import { z } from 'zod';
import { isJsonObject } from '../contract/json.ts';

/** A mapping with known keys, in which a key that is left empty counts as left out. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(dropNulls, z.strictObject(shape));
}

/** A mapping whose other keys are checked later, once it is known what they are for. */
export function openMapping<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(dropNulls, z.looseObject(shape));
}

function dropNulls(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

export const flag = z.stringbool({ error: 'must be true or false' });

export function wholeNumber(least: number, most: number) {
  const error = `must be a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, error)
    .transform(Number)
    .pipe(z.number().min(least, error).max(most, error));
}

export const amount = z
  .string()
  .regex(/^\d{0,15}\.?\d{1,15}$/, 'must be a number such as 2.5, with no sign, unit or comma')
  .transform(Number);

/** Means nothing to a run, such as an editor's colours. */
export const informational = z.unknown().optional();

/** A CAIPE setting that the engine does not carry out. Left empty, it asks for nothing. */
export const unsupported = z
  .unknown()
  .refine(isEmpty, 'is not supported by this release')
  .optional();

function isEmpty(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).every(isEmpty));
}
