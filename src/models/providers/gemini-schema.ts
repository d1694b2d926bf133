import { isJsonObject, type JsonObject, resolveRef } from '../../contract/json.ts';

const DROPPED = new Set(['$schema', '$id', '$comment', '$defs', 'definitions', '$ref']);
/** Their keys are names that a tool's author chose, not keywords. */
const NAMED_SCHEMAS = new Set(['properties', 'patternProperties', 'dependentSchemas']);
const PLAIN_VALUES = new Set(['const', 'default', 'enum', 'examples']);

/** References that repeat each other can unfold into a schema of any size. */
const MOST_REFERENCES = 200;

/**
 * Gemini refuses a whole request over one tool's `$schema` or over many kinds of `$ref`, so
 * references are written out. One that loops or leads nowhere allows any value.
 */
export function toGeminiSchema(root: JsonObject): JsonObject {
  let referencesLeft = MOST_REFERENCES;

  function convert(schema: JsonObject, enclosing: JsonObject[]): JsonObject {
    const path = [...enclosing, schema];
    const child = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(child);
      return isJsonObject(value) ? convert(value, path) : value;
    };

    const target = resolveRef(root, schema.$ref);
    const unfolds = target && !path.includes(target) && referencesLeft-- > 0;
    const keywords = Object.entries(schema)
      .filter(([keyword]) => !DROPPED.has(keyword))
      .map(([keyword, value]) => {
        if (PLAIN_VALUES.has(keyword)) return [keyword, value];
        if (!NAMED_SCHEMAS.has(keyword) || !isJsonObject(value)) return [keyword, child(value)];
        const named = Object.entries(value).map(([name, item]) => [name, child(item)]);
        return [keyword, Object.fromEntries(named)];
      });
    return { ...(unfolds && convert(target, path)), ...Object.fromEntries(keywords) };
  }

  return convert(root, []);
}
