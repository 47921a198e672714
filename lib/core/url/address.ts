import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type AddressKind = 'public' | 'loopback' | 'private';

/** Anything that is not plainly a public unicast address counts as private. */
export function kindOfAddress(text: string): AddressKind {
  const address = ipaddr.parse(text);
  const range = address.range();
  if (address.kind() === 'ipv4') return range === 'unicast' ? 'public' : range === 'loopback' ? range : 'private';
  const bytes = address.toByteArray();
  const inner = (start: number): AddressKind => kindOfAddress(bytes.slice(start, start + 4).join('.'));
  // ipaddr.js reads the obsolete `::a.b.c.d` as a mapped address.
  if (range === 'ipv4Mapped') return /ffff:/i.test(text) ? inner(12) : 'private';
  if (range === 'loopback') return range;
  // NAT64 and 6to4 lead to the IPv4 address that they hold.
  if (address.match(ipaddr.parse('64:ff9b::'), 96)) return inner(12) === 'public' ? 'public' : 'private';
  if (range === '6to4') return inner(2) === 'public' ? 'public' : 'private';
  // Only 2000::/3 is allocated for global unicast.
  return range === 'unicast' && bytes[0]! >> 5 === 1 ? 'public' : 'private';
}

export function isLocalhost(hostname: string): boolean {
  return /(?:^|\.)localhost\.?$/.test(hostname);
}

/** The address that a host name spells out, if it does. */
export function literalAddress(hostname: string): string | null {
  const address = withoutBrackets(hostname);
  return isIP(address) ? address : null;
}

/** Whether an address lies in a block such as `10.0.0.0/8`. */
export function isInBlock(address: string, block: string): boolean {
  if (!ipaddr.isValidCIDR(block)) return false;
  const [network, bits] = ipaddr.parseCIDR(block);
  const parsed = ipaddr.parse(address);
  return parsed.kind() === network.kind() && parsed.match(network, bits);
}

export function withoutBrackets(hostname: string): string {
  return hostname.startsWith('[') && hostname.endsWith(']') ? hostname.slice(1, -1) : hostname;
}
