import { unescape } from 'node:querystring';
import { derived } from '../../../core/collections/lists.js';
import { encodedFragment } from '../../../core/url/resolve-link.js';
import { isFollowed } from '../../../frontier/checks/reference-urls.js';
import type { Occurrence } from '../occurrences.js';
import type { SitePage } from '../site-pages.js';
import { type Check, needsAudit } from './check.js';

const MAX_REFRESHES = 5;
const idsOf = derived((page: SitePage) => new Set(page.ids!.split('\n')));

/** The name that a link's fragment asks a crawled page for. Null if there is none, as for a route or a text to find. */
export function judgedFragment({ role, fragment, target }: Occurrence): string | null {
  if (!fragment || typeof target?.page?.ids !== 'string' || !isFollowed(role)) return null;
  const name = fragment.includes(':~:') ? fragment.slice(0, fragment.indexOf(':~:')) : fragment.trimEnd();
  return name === '' || name[0] === '/' || name[0] === '!' ? null : name;
}

/** A browser tries the fragment as the URL has it, then decoded, and then as the top of the page. */
function hasAnchor(page: SitePage, name: string): boolean {
  const ids = idsOf(page);
  if (ids.has(name)) return true;
  const decoded = unescape(name);
  return ids.has(decoded) || ids.has(encodedFragment(name)) || decoded.toLowerCase() === 'top';
}

export const brokenFragment: Check = {
  heading: 'Broken fragments',
  advice: 'Point the link to an id that the page has, or give the old id back to its heading.',
  lacks: needsAudit,
  readsGoodLinks: true,
  subjectOf: (_, whole) => whole,
  ofOccurrence(occurrence, site) {
    const name = judgedFragment(occurrence);
    if (name === null) return null;
    let page = occurrence.target!.page;
    for (let count = 0; page && count < MAX_REFRESHES && !hasAnchor(page, name); count++) {
      const refresh = page.pointers.find(({ role }) => role === 'refresh');
      if (!refresh?.url) return `the page has no id "${unescape(name)}"`;
      // Such a page stands in for a redirect, and its script may pass the fragment on.
      page = refresh.href.includes('#') ? null : site.targetOf(refresh.url).page;
    }
    return null;
  },
};
