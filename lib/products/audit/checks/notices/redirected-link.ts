import type { Check } from '../check.js';

/** Where another site redirects is its own affair, and a longer way is a chain. */
export const redirectedLink: Check = {
  heading: 'Links that redirect',
  advice: 'Link straight to the new address.',
  ofOccurrence: ({ referrer, role, url, target }, site) =>
    role === 'link' &&
    target?.hops.length === 1 &&
    target.verdict === 'good' &&
    referrer.url !== '' &&
    site.isInScope(url!) &&
    `it redirects to ${target.hops[0]}`,
};
