import { isIPv6 } from 'node:net';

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
