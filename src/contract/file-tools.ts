// What the file and plan tools have in common, whoever runs them. Clients show tool results, and
// stored prompts rely on them, so they are worded as the Python Deep Agents words them.

export interface Todo {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

export const TOOL_DESCRIPTIONS = {
  read_file:
    'Reads a text file, 100 lines at a time unless `limit` says otherwise; use `offset` to page. Each line comes after its number and a tab, which are not part of the file. Read a file before you edit it.',
  write_file:
    'Creates a text file. It fails if the path exists: change an existing file with edit_file.',
  edit_file:
    'Replaces exact text in a file that you have read. Keep the indentation, and leave out the line numbers that read_file adds. It fails if the text occurs more than once, unless `replace_all` is set.',
};

export function alreadyExists(path: string): string {
  return `Cannot write to ${path} because it already exists. Read it and use edit_file, or write to a new path.`;
}

export function numberLines(lines: string[], first: number): string {
  return lines.map((line, offset) => `${String(first + offset).padStart(6)}\t${line}`).join('\n');
}

export function absolute(path: string): string {
  return `/${path.replace(/^(\.?\/|\.$)/, '')}`;
}
