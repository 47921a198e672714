import { alikePages } from '../../audit/alike-pages.js';
import type { SitePage } from '../../audit/site-pages.js';
import type { Check, PageFault } from './check.js';

export const duplicatePage: Check = {
  heading: 'Duplicate pages',
  advice: 'Name one of the pages as canonical, or redirect the others to it.',
  *ofSite(site) {
    const pages = site.pages.filter((page) => site.isIndexable(page));
    // A site says with hreflang that two pages are meant to be alike.
    const isAlternate = (page: SitePage, other: SitePage): boolean =>
      page.pointers.some(({ role, url }) => role === 'hreflang' && url !== null && site.targetOf(url).page === other);
    for (const [original, ...copies] of alikePages(pages, (a, b) => !isAlternate(a, b))) {
      const subject = `${copies.length + 1} pages have the same or nearly the same text as ${original.url}`;
      const fault = (referrer: SitePage, { url, hash }: SitePage): PageFault => {
        const cause = hash !== '' && hash === referrer.hash ? 'the same bytes' : 'the same or nearly the same text';
        return { referrer, target: url, cause: `it has ${cause}, and no canonical URL settles it`, subject };
      };
      yield fault(original, copies[0]!);
      for (const copy of copies) yield fault(copy, original);
    }
  },
};
