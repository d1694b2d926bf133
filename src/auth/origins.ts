import { BlockList, isIP, isIPv6 } from 'node:net';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  return host === 'localhost' || LOOPBACK.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

/**
 * A hostile page can point a name of its own at this server, so names must be listed. It cannot do
 * that with an address or with `localhost`.
 */
export function isAllowedHost(hostHeader: string, names: readonly string[]): boolean {
  const hostname = URL.parse(`http://${hostHeader}`)?.hostname.replace(/^\[(.*)\]$/, '$1');
  if (!hostname) return false;
  return hostname === 'localhost' || isIP(hostname) !== 0 || names.includes(hostname);
}

/** The page came from this server, under whichever scheme a proxy gave it. */
export function isOwnOrigin(origin: string, hostHeader: string): boolean {
  return URL.parse(origin)?.host === hostHeader.toLowerCase();
}
