import type { Reference, ReferenceList, Role } from '../../core/facts/reference-list.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { withoutFragment } from '../../core/url/names.js';
import { linkResolver } from '../../core/url/resolve-link.js';

/** The crawl follows these, and so has their results. */
export function isFollowed(role: Role): boolean {
  return role === 'link' || role === 'refresh' || role === 'frame' || role === 'listing';
}

export function isAsset(role: Role): boolean {
  return role === 'asset' || role === 'style' || role === 'preview' || role === 'frame';
}

/** What the options ignore in the URL of a page may be what selects an asset. */
export function namesPage(role: Role): boolean {
  return role === 'frame' || !isAsset(role);
}

/** Gives the http or https URL of each reference in a list, without its fragment. */
export function referenceResolver({ base }: ReferenceList): (reference: Reference) => string | null {
  const resolve = linkResolver(base);
  return ({ href, url }) => url || resolve(withoutFragment(href));
}

/** Whether the options ask for such a URL when it is out of scope. */
export function mayLeaveScopeFor(role: Role, { offline, checkLinks = false }: CrawlOptions): boolean {
  return !offline && (checkLinks || !namesPage(role));
}
