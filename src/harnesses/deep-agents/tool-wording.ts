import type { Todo } from './session.ts';

/**
 * Clients show tool results, and stored prompts rely on them, so they are worded as the Python
 * Deep Agents words them. The tools themselves are the library's.
 */

export const TOOL_DESCRIPTIONS = {
  read_file:
    'Reads a text file, 100 lines at a time unless `limit` says otherwise; use `offset` to page. Each line comes after its number and a tab, which are not part of the file. Read a file before you edit it.',
  write_file:
    'Creates a text file. It fails if the path exists: change an existing file with edit_file.',
  edit_file:
    'Replaces exact text in a file that you have read. Keep the indentation, and leave out the line numbers that read_file adds. It fails if the text occurs more than once, unless `replace_all` is set.',
};

const REWORDINGS: Record<string, (text: string) => string> = {
  write_todos: (text) => text.replace(/\[.*\]$/s, (json) => todoList(JSON.parse(json))),
  write_file: (text) => text.replace(/^Successfully wrote to '(.*)'$/s, 'Updated file $1'),
  edit_file: (text) => text.replace(' occurrence(s) in ', ' instance(s) of the string in '),
  read_file: numberLines,
  ls: (text) => pathList(text.replaceAll(/ \(directory\)$/gm, '')),
  glob: pathList,
};

export function reword(tool: string, text: string, isError: boolean) {
  return { text: isError ? text : (REWORDINGS[tool]?.(text) ?? text), isError };
}

function numberLines(text: string): string {
  const header = /^@@ (lines (\d+)-\d+(?: of \d+)?)(.*) @@\n/m.exec(text);
  if (!header) return text;
  const [whole, span, firstLine, more] = header;
  const numbered = text
    .slice(header.index + whole.length)
    .split('\n')
    .map((line, offset) => `${String(Number(firstLine) + offset).padStart(6)}\t${line}`);
  const notices = text.slice(0, header.index);
  return `${notices}${numbered.join('\n')}${more ? `\n[${span}${more}]` : ''}`;
}

function pathList(text: string): string {
  const paths = text.startsWith('No files found') ? [] : text.split('\n');
  return `[${paths.map(quote).join(', ')}]`;
}

function todoList(todos: Todo[]): string {
  const items = todos.map(
    ({ content, status }) => `{'content': ${quote(content)}, 'status': ${quote(status)}}`,
  );
  return `[${items.join(', ')}]`;
}

/** A string as Python prints it. */
function quote(text: string): string {
  const json = JSON.stringify(text);
  if (text.includes("'") && !text.includes('"')) return json;
  return `'${json.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}
