import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { PRODUCT } from '../contract/product.ts';
import type { ApiContext } from './context.ts';

const PAGE = readFileSync(new URL('start-page.html', import.meta.url), 'utf8');

function inlineHash(tag: string): string {
  const content = new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, 's').exec(PAGE)?.[1] ?? '';
  return `'sha256-${hash('sha256', content, 'base64')}'`;
}

const POLICY = `default-src 'none'; connect-src 'self'; frame-ancestors 'none'; script-src ${inlineHash('script')}; style-src ${inlineHash('style')}`;

/** Where the sign-in link leads. The page holds no data; it fetches that with the link's token. */
export function startPage(c: ApiContext): Response {
  if (!c.req.header('accept')?.includes('text/html')) {
    return c.json({ service: PRODUCT.name, version: PRODUCT.version });
  }
  return c.html(PAGE, 200, { 'Content-Security-Policy': POLICY });
}
