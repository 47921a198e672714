import { isIP } from 'node:net';
import { withoutBrackets } from '../url/address.js';
import { isIPv6 } from 'node:net';

export interface ResolveEntry {
  /** A host name as URLs spell it, or `*`. */
  hostname: string;
  port: number;
  addresses: string[];
}

/** Reads `HOST:PORT:ADDRESS[,ADDRESS]`. */
export function parseResolveEntry(text: string): ResolveEntry | null {
  const [, host = '', digits, list = ''] = /^(\[[^\]]+\]|[^:/]+):(\d+):(.+)$/.exec(text.trim()) ?? [];
  const hostname = host === '*' ? host : URL.parse(`http://${host}`)?.hostname;
  const port = Number(digits);
  const addresses = list.split(',').map((address) => withoutBrackets(address.trim()));
  const isValid = port >= 1 && port <= 65_535 && addresses.every((address) => isIP(address) !== 0);
  return hostname && isValid ? { hostname: withoutBrackets(hostname), port, addresses } : null;
}

export const PROXY_FORM = 'an http or https URL, such as http://proxy.example:3128';

/** As in curl, a proxy without a scheme speaks http. */
export function parseProxyUrl(text: string): URL | null {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : null;
}

export interface ListenAddress {
  /** Without brackets. */
  host: string;
  port: number;
}

/** Reads `[HOST:]PORT`. Without a host, only this machine can connect. */
export function parseListenAddress(written: unknown): ListenAddress | null {
  if (typeof written !== 'string' && typeof written !== 'number') return null;
  const [, ipv6, name, port] = /^(?:(?:\[(.+)\]|([\w.-]+)):)?(\d{1,5})$/.exec(String(written)) ?? [];
  if (port === undefined || Number(port) > 65_535 || (ipv6 !== undefined && !isIPv6(ipv6))) return null;
  return { host: ipv6 ?? name ?? '127.0.0.1', port: Number(port) };
}
