import { createHash, createHmac } from 'node:crypto';
import { unescape } from 'node:querystring';
import { LIMITS } from './limits.ts';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Check before anything recurses over outside data: parsing is iterative, most else is not. */
export function nestsTooDeeply(value: unknown, levelsLeft: number = LIMITS.jsonDepth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levelsLeft === 0) return true;
  return Object.values(value).some((child) => nestsTooDeeply(child, levelsLeft - 1));
}

/** The object that `text` holds, or undefined if it holds anything else. */
export function parseJsonObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) && !nestsTooDeeply(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The part of a JSON Schema that a `$ref` within it names. */
export function resolveRef(root: JsonObject, reference: unknown): JsonObject | undefined {
  const [origin, ...keys] = typeof reference === 'string' ? unescape(reference).split('/') : [];
  const found = keys.reduce<unknown>(
    (node, key) => Reflect.get(Object(node), key.replaceAll('~1', '/').replaceAll('~0', '~')),
    root,
  );
  return origin === '#' && isJsonObject(found) ? found : undefined;
}

/** One line with a space after each `:` and `,`, for JSON that people and models read as text. */
export function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replaceAll(/,\n */g, ', ').replaceAll(/\n */g, '');
}

/** Hex SHA-256 of the value as compact, key-sorted, ASCII-escaped JSON. */
export function fingerprint(value: unknown): string {
  const ascii = JSON.stringify(value, sortKeys).replaceAll(
    /[\u007f-\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return createHash('sha256').update(ascii).digest('hex');
}

/** Hex that is fixed for this secret and these parts, and gives none of them away. */
export function keyedDigest(secret: string, parts: (string | number)[]): string {
  return createHmac('sha256', secret).update(JSON.stringify(parts)).digest('hex');
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}
