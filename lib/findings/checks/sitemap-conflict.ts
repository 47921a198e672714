import { causeInWords } from '../../audit/verdict.js';
import { type Check, whyNotCanonical } from './check.js';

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
