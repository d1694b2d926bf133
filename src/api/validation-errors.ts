import type { z } from 'zod';
import { EngineError } from '../contract/errors.ts';

/** One fault in a request, in the shape that CAIPE's clients know. It never echoes the input. */
export interface FieldError {
  type: string;
  loc: (string | number)[];
  msg: string;
  ctx?: object;
}

const MOST_REPORTED = 20;

const TYPE_NAMES: Record<string, [type: string, noun: string]> = {
  string: ['string_type', 'string'],
  boolean: ['bool_type', 'boolean'],
  number: ['int_type', 'integer'],
  int: ['int_type', 'integer'],
  array: ['list_type', 'list'],
};

export function invalidRequest(detail: FieldError[]): EngineError {
  return new EngineError('invalid_request', 'The request is not valid.', { body: { detail } });
}

export function describeIssues(issues: z.core.$ZodIssue[], place: string): FieldError[] {
  return issues.slice(0, MOST_REPORTED).flatMap((issue) => {
    const loc = [place, ...issue.path.map((key) => (typeof key === 'number' ? key : String(key)))];
    if (issue.code !== 'unrecognized_keys') return { ...describe(issue), loc };
    return issue.keys.slice(0, MOST_REPORTED).map((key) => ({
      type: 'extra_forbidden',
      loc: [...loc, key],
      msg: 'Extra inputs are not permitted',
    }));
  });
}

function describe(issue: z.core.$ZodIssue): Omit<FieldError, 'loc'> {
  if (issue.code === 'invalid_type') {
    if (issue.input === undefined) return { type: 'missing', msg: 'Field required' };
    const [type, noun] = TYPE_NAMES[issue.expected] ?? ['dict_type', 'dictionary'];
    return { type, msg: `Input should be a valid ${noun}` };
  }
  if (issue.code === 'invalid_format' && issue.pattern) {
    const pattern = issue.pattern.slice(1, -1);
    const msg = `String should match pattern '${pattern}'`;
    return { type: 'string_pattern_mismatch', msg, ctx: { pattern } };
  }
  return { type: issue.code === 'custom' ? 'value_error' : issue.code, msg: issue.message };
}
