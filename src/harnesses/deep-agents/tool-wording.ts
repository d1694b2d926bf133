import { numberLines } from '../../contract/file-tools.ts';
import { repr } from '../../contract/python.ts';

const REWORDINGS: Record<string, (text: string) => string> = {
  write_todos: (text) => text.replace(/\[.*\]$/s, (json) => repr(JSON.parse(json))),
  write_file: (text) => text.replace(/^Successfully wrote to '(.*)'$/s, 'Updated file $1'),
  edit_file: (text) => text.replace(' occurrence(s) in ', ' instance(s) of the string in '),
  read_file: numberedPage,
  ls: (text) => listed(text.replaceAll(/ \(directory\)$/gm, '')),
  glob: listed,
};

/** Gives the library's results the wording that they have on every harness. */
export function reword(tool: string, text: string, isError: boolean) {
  return { text: isError ? text : (REWORDINGS[tool]?.(text) ?? text), isError };
}

function numberedPage(text: string): string {
  const header = /^@@ (lines (\d+)-\d+(?: of \d+)?)(.*) @@\n/m.exec(text);
  if (!header) return text;
  const [whole, span, firstLine, more] = header;
  const lines = text.slice(header.index + whole.length).split('\n');
  const notices = text.slice(0, header.index);
  return `${notices}${numberLines(lines, Number(firstLine))}${more ? `\n[${span}${more}]` : ''}`;
}

function listed(text: string): string {
  return repr(text.startsWith('No files found') ? [] : text.split('\n'));
}
