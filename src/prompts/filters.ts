import { repr } from '../contract/python.ts';

type Filter = (value: unknown, ...args: unknown[]) => unknown;

const text = (value: unknown) => (typeof value === 'string' ? value : repr(value));
const numbers = (value: unknown) => [value].flat().map(Number);

/** Jinja's, where the library lacks them or prints as JavaScript does. They take no keywords. */
export const FILTERS = new Map<string, Filter>([
  ['string', text],
  [
    'd',
    (value, fallback = '', ifFalse) =>
      value === undefined || (ifFalse && !value) ? fallback : value,
  ],
  ['count', (value) => (typeof value === 'string' ? value : Object.keys(value ?? {})).length],
  ['wordcount', (value) => text(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0],
  ['urlencode', (value) => encodeURIComponent(text(value)).replaceAll('%2F', '/')],
  ['sum', (value) => numbers(value).reduce((sum, number) => sum + number, 0)],
  ['truncate', truncate],
]);

/** As in Jinja, a text that is at most 5 characters too long is left alone. */
function truncate(value: unknown, length: unknown = 255, cutWords?: unknown, end: unknown = '...') {
  const whole = text(value);
  if (whole.length <= Number(length) + 5) return whole;
  const start = whole.slice(0, Number(length) - text(end).length);
  return (cutWords ? start : start.replace(/ [^ ]*$/, '')) + text(end);
}
