import { requireNow } from '../files/package-files.js';
import { withoutPort } from './names.js';

// The suffix list takes tens of milliseconds to load, and most crawls never need it.
let tldts: typeof import('tldts') | undefined;

/** The registrable domain. An IP address, a one-label name or a public suffix is its own site. */
export function siteOfHost(host: string): string {
  tldts ??= requireNow('tldts') as typeof import('tldts');
  const name = withoutPort(host);
  return tldts.getDomain(name, { allowPrivateDomains: true, validateHostname: false }) ?? name;
}
