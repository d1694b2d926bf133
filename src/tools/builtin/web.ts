import { z } from 'zod';
import { messageOf } from '../../contract/errors.ts';
import type { ToolResult } from '../../contract/messages.ts';
import { outcomeUnknown } from '../results.ts';
import { readCurlCommand } from './curl-command.ts';
import { define } from './define.ts';
import type { Page, WebRequest } from './http.ts';
import type { Reach } from './url-guard.ts';

const LONGEST_SECONDS = 300;

/** The connection broke or was given up. What the server made of the request is not known. */
const CUT_OFF = /^(UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT)|ECONNRESET|EPIPE|HPE_)/;

const domain = z
  .string()
  .regex(
    /^(\*|(\*\.)?[\w.-]{1,253}|[\da-f]*:[\da-f]*:[\da-f:]+)$/,
    'must be a host, *.domain or *, with no scheme, port or path',
  );

function reachSettings(httpsOnly: boolean) {
  return {
    allowed_domains: z.array(domain).max(1000).default(['*']),
    allow_non_public_urls: z.boolean().default(false),
    https_only: z.boolean().default(httpsOnly),
  };
}

const seconds = (fallback: number) =>
  z.number().positive().default(fallback).describe('In seconds');

export const fetchUrl = define({
  name: 'fetch_url',
  description: 'Gets a web page or another text by its URL.',
  input: {
    url: z.string(),
    format: z.enum(['text', 'raw']).default('text').describe('text leaves out the markup of HTML'),
    timeout: seconds(30),
  },
  settings: reachSettings(false),
  reachesOut: true,
  async run({ url, format, timeout }, reach, { signal }) {
    const request = { url, method: 'GET', headers: [], followRedirects: true };
    const page = await send(request, reach, limited(signal, timeout));
    if (page.status >= 400) throw new Error(`HTTP ${page.status} from ${url}`);
    return textOf(page, format === 'text');
  },
});

export const curl = define({
  name: 'curl',
  description:
    'Sends one HTTP request, written as a curl command. There is no shell and there are no files, so pipes, -o and @file do not work.',
  input: {
    command: z
      .string()
      .max(100_000)
      .describe(`Such as: curl -H 'Accept: application/json' https://example.com`),
    timeout: seconds(LONGEST_SECONDS),
    strip_html: z.boolean().default(false),
  },
  settings: reachSettings(true),
  reachesOut: true,
  sensitive: true,
  async run({ command, timeout, strip_html }, reach, { signal }): Promise<string | ToolResult> {
    const request = readCurlCommand(command);
    const limit = limited(signal, Math.min(timeout, request.seconds));
    let page: Page;
    try {
      page = await send(request, reach, limit);
    } catch (error) {
      const isCutOff = limit.aborted || CUT_OFF.test(String((error as { code?: unknown }).code));
      if (!isCutOff || /^(GET|HEAD)$/.test(request.method)) throw error;
      return outcomeUnknown('curl', messageOf(error).replace(/\.$/, ''));
    }

    if (request.failsOnStatus && page.status >= 400) throw new Error(`HTTP ${page.status}`);
    // Without this, a refusal that has no body would read as a success.
    const status = request.showsHeaders || page.status >= 300 ? [`HTTP ${page.status}`] : [];
    const headers = request.showsHeaders ? page.headers.map((pair) => pair.join(': ')) : [];
    const parts = [[...status, ...headers].join('\n'), await textOf(page, strip_html)];
    const output = parts.filter(Boolean).join('\n\n') || 'Success (no output)';
    if (!/^(PUT|PATCH|DELETE)$/.test(request.method)) return output;
    return `⚠️ WARNING: This ${request.method} request may have changed or deleted data.\n\n${output}`;
  },
});

function limited(signal: AbortSignal, wanted: number): AbortSignal {
  const timeout = AbortSignal.timeout(Math.ceil(Math.min(wanted, LONGEST_SECONDS) * 1000));
  return AbortSignal.any([signal, timeout]);
}

// Few agents have these tools, so their libraries are loaded on first use.

async function send(request: WebRequest, reach: Reach, signal: AbortSignal): Promise<Page> {
  return (await import('./http.ts')).send(request, reach, signal);
}

async function textOf({ isHtml, text }: Page, stripHtml: boolean): Promise<string> {
  return isHtml && stripHtml ? (await import('./html.ts')).visibleText(text) : text;
}
