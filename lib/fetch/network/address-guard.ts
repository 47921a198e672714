import type { CrawlOptions } from '../../core/options/options.js';
import { kindOfAddress } from '../../core/url/address.js';
import type { Trust } from '../../core/url/seed-trust.js';

export interface Destination {
  url: string;
  address: string;
  /** The address comes from a `resolve` entry. */
  isMapped: boolean;
}

/** Whether a socket may be opened to an address. It is asked after the name lookup, so a name cannot lie about it. */
export function mayReach(
  policy: NonNullable<CrawlOptions['privateAddresses']>,
  { url, address, isMapped }: Destination,
  trust: Pick<Trust, 'allowsPrivate'>,
): boolean {
  if (policy === 'allow' || (policy === 'seeds' && isMapped)) return true;
  const kind = kindOfAddress(address);
  return kind === 'public' || (policy === 'seeds' && trust.allowsPrivate(url, kind === 'loopback'));
}
