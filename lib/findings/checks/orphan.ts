import type { Check } from './check.js';

/** A host serves these in the place of other pages. */
const ERROR_PAGE = /\/(?:40[134]|50[0x])(?:\.html|\/)$/;

export const orphan: Check = {
  heading: 'Pages that nothing links to',
  advice: 'Link to it from another page, or remove it.',
  lacks({ options, folders, isWhole }) {
    if (!options.sitemaps && folders.all.length === 0) return '--sitemaps';
    return !isWhole && 'a whole crawl';
  },
  ofSite(site) {
    const starts = new Set(site.crawl.seedLandings.map((url) => site.targetOf(url).page));
    // A page that was never read may be the one that links to it.
    const isAllRead =
      !site.rows.some(({ reason }) => reason === 'robots') &&
      !site.unfetched.some(([url]) => site.isInScope(url)) &&
      !site.options.obeyNofollow;
    const cause = isAllRead ? 'no other page links to it' : 'no link that the crawl was allowed to read leads to it';
    return site.pages
      .filter((page) => page.inlinks === 0 && !starts.has(page) && !ERROR_PAGE.test(page.url) && site.isIndexable(page))
      .map((referrer) => ({ referrer, cause }));
  },
};
