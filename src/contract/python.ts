// Stored prompts and CAIPE's clients expect values to be printed as Python prints them.

export function repr(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null || value === undefined) return 'None';
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value) ?? '';
  const fields = Object.entries(value).map(([key, field]) => `${quote(key)}: ${repr(field)}`);
  return `{${fields.join(', ')}}`;
}

function quote(text: string): string {
  const json = JSON.stringify(text);
  if (text.includes("'") && !text.includes('"')) return json;
  return `'${json.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}
