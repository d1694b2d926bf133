import { isUtf8 } from 'node:buffer';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { nestsTooDeeply } from '../../contract/json.ts';

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/;
/** Longer text is taken to be the whole answer, not a summary of the structured one. */
const SUMMARY_CHARS = 2000;

/** A result as text. Text blocks are joined with nothing between them, as CAIPE's clients expect. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((block) =>
    block.type === 'text' ? block.text : `\n${describe(block)}\n`,
  );
  const text = parts.join('');
  if (structuredContent === undefined) return text;
  if (nestsTooDeeply(structuredContent)) {
    return text || '[structured result, nested too deeply to show]';
  }
  if (text === '') return JSON.stringify(structuredContent);
  return text.length <= SUMMARY_CHARS && saysMore(structuredContent, text, content)
    ? `${text}\n${JSON.stringify(structuredContent, withoutBytes(content))}`
    : text;
}

function describe(block: Exclude<ContentBlock, { type: 'text' }>): string {
  if (block.type === 'resource_link') {
    const { name, uri, mimeType, description } = block;
    return `[${label('resource link', name, uri, mimeType)}]${description ? ` ${description}` : ''}`;
  }
  if (block.type !== 'resource') return describeBytes(block.type, block.mimeType, block.data);
  const { resource } = block;
  const title = label('resource', resource.uri);
  return 'text' in resource
    ? `[${title}]\n${resource.text}`
    : describeBytes(title, resource.mimeType, resource.blob);
}

/** Base64 would fill the context and tell a model nothing. */
function describeBytes(title: string, mimeType: string | undefined, base64: string): string {
  const bytes = Buffer.from(base64, 'base64');
  return TEXT_TYPE.test(mimeType ?? '') && isUtf8(bytes)
    ? `[${label(title, mimeType)}]\n${bytes.toString()}`
    : `[${label(title, mimeType, `${bytes.length} bytes`, 'not shown')}]`;
}

const label = (...facts: (string | undefined)[]) => facts.filter(Boolean).join(', ');

/** Most servers repeat their structured result as text, and the model should not read it twice. */
function saysMore(value: unknown, text: string, content: ContentBlock[]): boolean {
  if (typeof value === 'object') {
    return Object.values(value ?? {}).some((item) => saysMore(item, text, content));
  }
  if (typeof value === 'number') return !text.includes(String(value));
  if (typeof value !== 'string' || isBytesOf(content, value)) return false;
  return !text.includes(value) && !text.includes(JSON.stringify(value));
}

function withoutBytes(content: ContentBlock[]) {
  return (_key: string, value: unknown) => (isBytesOf(content, value) ? '[not shown]' : value);
}

function isBytesOf(content: ContentBlock[], value: unknown): boolean {
  return content.some((block) =>
    block.type === 'resource'
      ? 'blob' in block.resource && block.resource.blob === value
      : 'data' in block && block.data === value,
  );
}
