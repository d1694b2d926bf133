import { parseArgs } from 'node:util';
import { parse as splitWords } from 'shell-quote';
import { messageOf } from '../../contract/errors.ts';
import type { WebRequest } from './http.ts';

const text = (short?: string) => ({ type: 'string', ...(short && { short }) }) as const;
const texts = (short?: string) => ({ ...text(short), multiple: true }) as const;
const flag = (short?: string) => ({ type: 'boolean', ...(short && { short }) }) as const;

/** Nothing here reads or writes a file, names a proxy or changes where a host is dialled. */
const OPTIONS = {
  request: text('X'),
  url: texts(),
  header: texts('H'),
  'user-agent': text('A'),
  user: text('u'),
  data: texts('d'),
  'data-raw': texts(),
  'data-binary': texts(),
  'data-urlencode': texts(),
  json: texts(),
  get: flag('G'),
  head: flag('I'),
  include: flag('i'),
  location: flag('L'),
  fail: flag('f'),
  'max-time': text('m'),
  // These ask for what happens anyway.
  silent: flag('s'),
  'show-error': flag('S'),
  compressed: flag(),
};

export interface CurlCommand extends WebRequest {
  showsHeaders: boolean;
  failsOnStatus: boolean;
  seconds: number;
}

/** Reads a command as a shell and curl would. Neither is ever run. */
export function readCurlCommand(command: string): CurlCommand {
  const { values, positionals, tokens } = readOptions(wordsOf(command));
  const [url, ...others] = [...positionals, ...(values.url ?? [])];
  if (!url || others.length > 0) throw new Error('Give exactly one URL.');

  const parts = tokens.flatMap((token) =>
    token.kind === 'option' && /^(data|json)/.test(token.name)
      ? [dataOf(token.name, token.value ?? '')]
      : [],
  );
  const data = parts.length > 0 ? parts.join(values.json ? '' : '&') : undefined;
  const body = values.get ? undefined : data;
  const query = values.get && data ? `${url.includes('?') ? '&' : '?'}${data}` : '';

  const headers = new Headers((values.header ?? []).map(headerOf));
  const fillIn = (name: string, value: string | false | undefined) => {
    if (value && !headers.has(name)) headers.set(name, value);
  };
  fillIn('user-agent', values['user-agent']);
  fillIn('authorization', values.user && `Basic ${Buffer.from(values.user).toString('base64')}`);
  fillIn('accept', values.json && 'application/json');
  fillIn('content-type', values.json && 'application/json');
  fillIn('content-type', body !== undefined && 'application/x-www-form-urlencoded');

  const implied = values.head ? 'HEAD' : body === undefined ? 'GET' : 'POST';
  return {
    url: url + query,
    method: values.request?.toUpperCase() ?? implied,
    headers: [...headers],
    body,
    followRedirects: values.location ?? false,
    showsHeaders: Boolean(values.include || values.head),
    failsOnStatus: values.fail ?? false,
    seconds: Number(values['max-time']) || Infinity,
  };
}

function wordsOf(command: string): string[] {
  // No variable is expanded, so `$HOME` stays as it was written.
  const words = splitWords(
    command.replaceAll(/('[^']*')|\\\r?\n/g, '$1'),
    (name) => `$${name}`,
  ).map((word) => {
    if (typeof word === 'string') return word;
    if ('pattern' in word) return word.pattern;
    throw new Error(
      'There is no shell, so no pipe, redirection or comment. Quote a URL that holds & or #.',
    );
  });
  return words[0] === 'curl' ? words.slice(1) : words;
}

function readOptions(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true, tokens: true });
  } catch (error) {
    const known = Object.keys(OPTIONS).map((name) => `--${name}`);
    throw new Error(`${messageOf(error).split('. ')[0]}. This curl takes only: ${known.join(' ')}`);
  }
}

function dataOf(option: string, value: string): string {
  const namesFile = option === 'data-urlencode' ? /^[^=]*@/.test(value) : value.startsWith('@');
  if (namesFile && option !== 'data-raw') {
    throw new Error('Files cannot be read. Give the data itself.');
  }
  if (option !== 'data-urlencode') return value;
  const start = value.indexOf('=') + 1;
  return value.slice(0, start).replace(/^=/, '') + encodeURIComponent(value.slice(start));
}

function headerOf(line: string): [string, string] {
  const colon = line.indexOf(':');
  if (colon < 1) throw new Error(`A header is written as 'Name: value', not '${line}'.`);
  return [line.slice(0, colon), line.slice(colon + 1).trim()];
}
