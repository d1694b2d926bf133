import type { CallToolResult } from '@modelcontextprotocol/client';

/** A result as text. Text blocks are joined with nothing between them, as CAIPE's clients expect. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent) return JSON.stringify(structuredContent);
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource' && 'text' in block.resource) return `\n${block.resource.text}\n`;
    return block.type === 'resource_link'
      ? `\n${block.uri}\n`
      : `\n[${block.type} content left out]\n`;
  });
  return parts.join('');
}
