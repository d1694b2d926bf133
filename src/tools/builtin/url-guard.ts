import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

export interface Reach {
  /** `*`, a host, or `*.domain` for that domain and all below it. An empty list allows nothing. */
  allowed_domains: string[];
  allow_non_public_urls: boolean;
  https_only: boolean;
}

const NON_PUBLIC = new Set(['private', 'loopback', 'uniqueLocal', 'carrierGradeNat']);

/** Where clouds serve a machine's credentials, apart from the link-local range. */
const METADATA = new Set([
  'fd00:ec2::254',
  'fd00:ec2::23',
  'fd20:ce::254',
  '100.100.100.200',
  '168.63.129.16',
]);

/** Link-local and metadata addresses are out of reach whatever the agent's settings say. */
export function mayDial(address: string, allowNonPublic: boolean): boolean {
  const parsed = ipaddr.process(address);
  if (METADATA.has(parsed.toString())) return false;
  const range = parsed.range();
  return range === 'unicast' || (allowNonPublic && NON_PUBLIC.has(range));
}

/** For the first request and for each redirect. A name's addresses are checked as it is dialled. */
export function checkUrl(url: URL | null, reach: Reach): URL {
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('Invalid URL - must start with http:// or https://');
  }
  if (reach.https_only && url.protocol !== 'https:') {
    throw new Error('Only https:// URLs are allowed.');
  }

  const host = url.hostname.replace(/^\[(.*)\]$/, '$1').replace(/\.$/, '');
  if (ipaddr.isValid(host) && !mayDial(host, reach.allow_non_public_urls)) throw notPublic(host);
  if (!reach.allowed_domains.some((pattern) => matches(host, pattern.toLowerCase()))) {
    const patterns = reach.allowed_domains.join(', ') || 'none';
    throw new Error(`Domain '${host}' is not allowed. Allowed patterns: ${patterns}`);
  }
  return url;
}

/** The addresses that are checked are the ones that the socket gets, so a name cannot change between. */
export function guardedLookup(allowNonPublic: boolean): LookupFunction {
  return (host, options, callback) => {
    lookup(host, { ...options, all: true }, (error, addresses) => {
      const [first] = addresses ?? [];
      if (error || !first) return callback(error, []);
      if (!addresses.every(({ address }) => mayDial(address, allowNonPublic))) {
        return callback(notPublic(host), []);
      }
      return options.all ? callback(null, addresses) : callback(null, first.address, first.family);
    });
  };
}

function matches(host: string, pattern: string): boolean {
  if (pattern === '*' || pattern === host) return true;
  return pattern.startsWith('*.') && `.${host}`.endsWith(pattern.slice(1));
}

function notPublic(host: string): Error {
  return new Error(
    `URL host must resolve only to publicly routable IP addresses: '${host}' does not.`,
  );
}
