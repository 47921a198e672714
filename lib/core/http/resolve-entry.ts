import { isIP } from 'node:net';
import { withoutBrackets } from '../url/address.js';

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
