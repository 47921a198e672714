import { listAt } from '../../../core/collections/lists.js';
import { forbidsIndexing } from '../../../core/facts/directives.js';
import type { Role } from '../../../core/facts/reference-list.js';
import type { Occurrence } from '../occurrences.js';
import type { Site } from '../site.js';
import type { Referrer, SitePage } from '../site-pages.js';

/** A finding that stands at a whole page, and at no line of it. */
export interface PageFault {
  referrer: Referrer;
  cause: string;
  code?: string;
  target?: string;
  /** Those with the same one are shown together. The default is the cause. */
  subject?: string;
}

/** Finds one kind of finding. */
export interface Check {
  heading: string;
  /** What to do about it, unless the reason of a failed request says that better. */
  advice: string;
  /** What the crawl lacks for this check, such as an option, or false. */
  lacks?(site: Site): string | false;
  /** The cause, if that occurrence is a finding. */
  ofOccurrence?: (occurrence: Occurrence, site: Site) => string | false | null | undefined;
  /** Whether the check also sees links that lead straight to a page. Nearly all links do, so the other checks skip them for speed. */
  readsGoodLinks?: boolean;
  /** What the findings of occurrences are grouped by, if not by their URL. `whole` has the fragment too. */
  subjectOf?(occurrence: Occurrence, whole: string): string | undefined;
  ofSite?(site: Site): Iterable<PageFault>;
}

export const needsAudit: Check['lacks'] = ({ options }) => !options.audit && '--audit';

/** Canonical URLs, translations and sitemaps have checks of their own for whatever is wrong with their targets. */
export function isSignal(role: Role): boolean {
  return role === 'canonical' || role === 'hreflang' || role === 'listing';
}

/** Why a search engine would not take the target as the page that it is said to be. */
export function whyNotCanonical({ url, target }: Occurrence, site: Site): string | null {
  if (!target) return 'it is no http or https URL';
  const { verdict, cause, hops, page } = target;
  if (verdict === 'broken' || verdict === 'loop') return cause;
  if (hops.length > 0) return `it redirects to ${hops.at(-1)}`;
  if (!page?.facts || site.isIndexable(page) || site.isMeantForSearch(page)) return null;
  const { robots, canonical } = page.facts;
  if (forbidsIndexing(robots)) return 'that page says noindex';
  return canonical && canonical !== url
    ? `that page names ${canonical} as canonical`
    : 'that page refreshes to another';
}

/** A fault for each indexable page for which the text is empty. */
export function missing(what: string, textOf: (page: SitePage) => string): Check['ofSite'] {
  return (site) =>
    site.pages
      .filter((page) => textOf(page) === '' && site.isMeantForSearch(page))
      .map((referrer) => ({ referrer, cause: `the page has no ${what}` }));
}

/** A site says with hreflang that two pages are meant to be alike. */
export function areTranslations(page: SitePage, other: SitePage, site: Site): boolean {
  return page.pointers.some(
    ({ role, url }) => role === 'hreflang' && url !== null && site.targetOf(url).page === other,
  );
}

/** A fault for each indexable page that shares the text with another. */
export function repeated(what: string, textOf: (page: SitePage) => string): Check['ofSite'] {
  return function* (site) {
    const byText = new Map<string, SitePage[]>();
    for (const page of site.pages)
      if (textOf(page) !== '' && site.isMeantForSearch(page)) listAt(byText, textOf(page)).push(page);
    for (const [text, pages] of byText) {
      const sharing = pages.filter((page) =>
        pages.some((other) => other !== page && !areTranslations(page, other, site)),
      );
      const cause = `${sharing.length} pages have the ${what} "${text}"`;
      for (const referrer of sharing) yield { referrer, cause };
    }
  };
}

/** One group, named by `limit`, of the indexable pages for which `causeOf` gives a cause. */
export function beyond(limit: string, causeOf: (page: SitePage, site: Site) => string | false): Check['ofSite'] {
  return (site) =>
    site.pages.flatMap((referrer) => {
      const cause = causeOf(referrer, site);
      return cause && site.isMeantForSearch(referrer) ? { referrer, cause, subject: limit } : [];
    });
}
