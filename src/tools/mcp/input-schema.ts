import { isJsonObject, type JsonObject, resolveRef } from '../../contract/json.ts';
import { LIMITS } from '../../contract/limits.ts';

const COMBINATORS = ['oneOf', 'anyOf', 'allOf'];
const KEPT = ['title', 'description', '$defs', 'definitions'];
const REFERENCE_TO_BRANCH = /(?<="\$ref":"#)(?=\/(?:oneOf|anyOf|allOf)\/)/g;

interface Fields {
  properties: Map<string, unknown>;
  required: Set<string>;
}

/**
 * Providers want a plain object at the root of a tool's schema, so branches there are merged into
 * one. The server still checks the arguments against its own schema.
 */
export function repairSchema(schema: JsonObject): JsonObject {
  if (!COMBINATORS.some((key) => key in schema)) return { ...schema, type: 'object' };

  const { properties, required } = mergedFields(schema);
  const merged = {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.size > 0 && { required: [...required].toSorted() }),
    additionalProperties: true,
    ...pick(schema, KEPT),
  };
  if (JSON.stringify(merged).search(REFERENCE_TO_BRANCH) === -1) return merged;
  // A property refers into a branch, so the branches need a new home.
  const $defs = { ...asObject(schema.$defs), root_branches: pick(schema, COMBINATORS) };
  const text = JSON.stringify({ ...merged, $defs });
  return JSON.parse(text.replaceAll(REFERENCE_TO_BRANCH, () => '/$defs/root_branches'));
}

function mergedFields(root: JsonObject): Fields {
  // Each node is read once, so references that loop or fan out cost nothing more.
  const seen = new Map<JsonObject, Fields>();

  function fieldsOf(node: unknown, depth: number): Fields {
    const fields: Fields = { properties: new Map(), required: new Set() };
    if (!isJsonObject(node) || depth > LIMITS.jsonDepth) return fields;
    const known = seen.get(node);
    if (known) return known;
    seen.set(node, fields);

    const read = (branches: unknown) => asList(branches).map((it) => fieldsOf(it, depth + 1));
    addAlternatives(fields, read(node.oneOf));
    addAlternatives(fields, read(node.anyOf));
    const own = {
      properties: new Map(Object.entries(asObject(node.properties))),
      required: new Set(asList(node.required).map(String)),
    };
    for (const part of [...read([resolveRef(root, node.$ref), ...asList(node.allOf)]), own]) {
      for (const [name, property] of part.properties) fields.properties.set(name, property);
      fields.required = fields.required.union(part.required);
    }
    return fields;
  }
  return fieldsOf(root, 0);
}

function addAlternatives(fields: Fields, branches: Fields[]): void {
  for (const [name, property] of branches.flatMap(({ properties }) => [...properties])) {
    fields.properties.set(name, widen(fields.properties.get(name), property));
  }
  for (const name of branches[0]?.required ?? []) {
    if (branches.every(({ required }) => required.has(name))) fields.required.add(name);
  }
}

/** The later one wins, but a property that tells branches apart keeps the values of them all. */
function widen(earlier: unknown, later: unknown): unknown {
  const [before, after] = [fixedValues(earlier), fixedValues(later)];
  if (before.length === 0 || after.length === 0) return later;
  const { const: _, type, ...rest } = asObject(later);
  const sharesType = type !== undefined && type === asObject(earlier).type;
  return { ...rest, ...(sharesType && { type }), enum: [...new Set([...before, ...after])] };
}

function fixedValues(property: unknown): unknown[] {
  const schema = asObject(property);
  return 'const' in schema ? [schema.const] : asList(schema.enum);
}

function pick(schema: JsonObject, keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => keys.includes(key)));
}

const asObject = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
