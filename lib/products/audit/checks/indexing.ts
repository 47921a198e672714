// What keeps a search engine from the right pages.
import { IN_BODY } from '../../../core/facts/reference-list.js';
import { counted, formatCount } from '../../../core/format.js';
import { comparable, originOf } from '../../../core/url/names.js';
import { causeInWords } from '../../../crawl/finished/verdict.js';
import { type Check, needsAudit, whyNotCanonical } from './check.js';

export const badCanonical: Check = {
  heading: 'Bad canonical URLs',
  advice: 'Name one canonical URL, of a page that can be indexed.',
  lacks: needsAudit,
  ofOccurrence(occurrence, site) {
    const { role, note, url, page, target } = occurrence;
    if (role !== 'canonical') return null;
    if (note === IN_BODY) return 'it stands outside the head, where search engines ignore it';
    const first = page!.facts!.canonical;
    const isSame = (): boolean =>
      comparable(url!) === comparable(first) || site.targetOf(first).page === (target!.page ?? undefined);
    if (url !== null && first !== '' && !isSame()) return `the page also names ${first} as canonical`;
    // A page that names itself is right to, whatever else it says.
    return target?.page === page && target.hops.length === 0 ? null : whyNotCanonical(occurrence, site);
  },
};

export const sitemapConflict: Check = {
  heading: 'Conflicts with a sitemap',
  advice: 'List only the final URLs of pages that can be indexed.',
  lacks: ({ options }) => (options.audit ? !options.sitemaps && '--sitemaps' : '--audit --sitemaps'),
  ofOccurrence(occurrence, site) {
    const { role, target } = occurrence;
    if (role !== 'listing') return null;
    return target?.cause === causeInWords({ status: null, reason: 'robots' })
      ? target.cause
      : whyNotCanonical(occurrence, site);
  },
  ofSite: ({ resources }) =>
    resources
      .filter(({ kind, outcome }) => kind === 'sitemap' && outcome !== 'ok')
      .map((sitemap) => ({
        referrer: { url: sitemap.url, stake: 0 },
        cause: `the sitemap was not read: ${sitemap.reason ? causeInWords(sitemap) : 'it redirects out of scope'}`,
      })),
};

export const orphan: Check = {
  heading: 'Pages that nothing links to',
  advice: 'Link to it from another page, or remove it.',
  lacks({ options, folders, isWhole }) {
    if (!options.sitemaps && folders.all.length === 0) return '--sitemaps';
    return !isWhole && 'a whole crawl';
  },
  ofSite(site) {
    const starts = new Set(site.crawl.seedTargets.map((url) => site.targetOf(url).page));
    // A page that was never read may be the one that links to it.
    const isAllRead =
      !site.rows.some(({ reason }) => reason === 'robots') &&
      !site.unfetched.some(([url]) => site.isInScope(url)) &&
      !site.options.obeyNofollow;
    const cause = isAllRead ? 'no other page links to it' : 'no link that the crawl was allowed to read leads to it';
    return site.pages
      .filter((page) => page.inlinks === 0 && !starts.has(page) && site.isMeantForSearch(page))
      .map((referrer) => ({ referrer, cause }));
  },
};

export const siteHidden: Check = {
  heading: 'The site is hidden from search engines',
  advice: 'Unless this is a staging site, remove the noindex, or the rule in robots.txt.',
  lacks: needsAudit,
  *ofSite(site) {
    const { crawl, hiddenPages, pages, resources, rows } = site;
    const starts = new Set(crawl.seedTargets.map((url) => site.targetOf(url).page));
    const cause = `${formatCount(hiddenPages.length)} of ${counted(pages.length, 'page')} ${hiddenPages.length === 1 ? 'says' : 'say'} noindex`;
    if (site.isHidden) yield { referrer: { url: '', stake: 1 }, cause };
    else
      for (const referrer of hiddenPages)
        if (starts.has(referrer)) yield { referrer, cause: 'the start page says noindex' };
    const closed = [
      ...resources.filter(({ kind }) => kind === 'robots'),
      ...rows.filter(({ depth, detail }) => depth === 0 && /^line \d+: Disallow: /.test(detail ?? '')),
    ];
    for (const origin of new Set(closed.map(({ url }) => originOf(url))))
      yield { referrer: { url: `${origin}/robots.txt`, stake: 1 }, cause: 'robots.txt keeps crawlers out of the site' };
  },
};
