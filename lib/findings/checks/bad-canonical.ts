import { comparable } from '../../url/names.js';
import { type Check, needsAudit, whyNotCanonical } from './check.js';

export const badCanonical: Check = {
  heading: 'Bad canonical URLs',
  advice: 'Name one canonical URL, of a page that can be indexed.',
  lacks: needsAudit,
  ofOccurrence(occurrence, site) {
    const { role, url, page, target } = occurrence;
    if (role !== 'canonical') return null;
    const first = page!.facts!.canonical;
    const isSame = (): boolean =>
      comparable(url!) === comparable(first) || site.targetOf(first).page === (target!.page ?? undefined);
    if (url !== null && first !== '' && !isSame()) return `the page also names ${first} as canonical`;
    // A page that names itself is right to, whatever else it says.
    return target?.page === page && target.hops.length === 0 ? null : whyNotCanonical(occurrence, site);
  },
};
