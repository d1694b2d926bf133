import { Parser } from 'htmlparser2';

const HIDDEN = new Set(['script', 'style', 'template']);
const INLINE = new Set([
  'a',
  'abbr',
  'b',
  'code',
  'em',
  'i',
  'kbd',
  'mark',
  'span',
  'strong',
  'sub',
  'sup',
  'u',
]);

/** The parser's work for a tag grows with its depth. Browsers stop at this one too. */
const DEEPEST = 512;

/** What a page shows, one trimmed piece on each line. */
export function visibleText(html: string): string {
  const pieces = [''];
  let depth = 0;
  let hidden = 0;

  function cross(tag: string, direction: 1 | -1): void {
    depth += direction;
    if (HIDDEN.has(tag)) hidden += direction;
    if (!INLINE.has(tag) && pieces.at(-1) !== '') pieces.push('');
    if (depth <= DEEPEST) return;
    pieces.push('[The rest is nested too deeply to read.]');
    parser.pause();
  }

  const parser = new Parser({
    onopentagname: (tag) => cross(tag, 1),
    onclosetag: (tag) => cross(tag, -1),
    ontext(text) {
      if (hidden === 0) pieces[pieces.length - 1] += text;
    },
  });
  parser.end(html);
  return pieces
    .map((piece) => piece.trim())
    .filter(Boolean)
    .join('\n');
}
