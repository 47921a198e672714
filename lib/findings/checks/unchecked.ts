import type { Check } from './check.js';

export const unchecked: Check = {
  heading: 'Not checked',
  ofOccurrence: ({ role, target }) => target?.verdict === 'unchecked' && role !== 'listing' && target.cause,
  *ofSite({ resources, waiting }) {
    for (const { url, isCut } of resources)
      if (isCut) yield { referrer: { url, stake: 0 }, cause: 'it is too large, so only its start was read' };
    if (waiting > 0)
      yield { referrer: { url: '', stake: 1 }, cause: `the crawl ended with ${waiting} of its URLs still waiting` };
  },
};
