import { counted } from '../../format.js';
import type { Check } from './check.js';

export const unchecked: Check = {
  heading: 'Not checked',
  advice: 'Raise the limit or resume the crawl, or check it by hand.',
  lacks: ({ options }) => options.isRunning === true && 'a finished crawl',
  ofOccurrence: ({ role, target }) => target?.verdict === 'unchecked' && role !== 'listing' && target.cause,
  *ofSite(site) {
    const { resources, waiting, options } = site;
    for (const { url, isCut } of resources)
      if (isCut) yield { referrer: { url, stake: 0 }, cause: 'it is too large, so only its start was read' };
    if (waiting > 0)
      yield { referrer: { url: '', stake: 1 }, cause: `the crawl ended with ${waiting} of its URLs still waiting` };
    // Only an audit reads each link to such a URL, and reports it where it stands.
    const left = options.audit ? 0 : site.unfetched.filter(([, verdict]) => verdict === 'unchecked').length;
    if (left > waiting)
      yield { referrer: { url: '', stake: 0 }, cause: `a limit left ${counted(left, 'linked URL')} unchecked` };
  },
};
