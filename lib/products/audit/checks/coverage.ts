// What the crawl itself could not check.
import { counted } from '../../../core/format.js';
import { codeOf } from '../../../core/http/reasons.js';
import { failsCheck } from '../../../crawl/finished/shortfall.js';
import { causeInWords } from '../../../crawl/finished/verdict.js';
import { CUT_BY_LIMIT, CUT_BY_STOP } from '../targets.js';
import type { Check } from './check.js';
import { isLocalLink } from './links.js';

export const incomplete: Check = {
  heading: 'What the crawl lost',
  advice: 'Run the crawl again, or resume it: what it lost was not checked.',
  *ofSite(site) {
    const results = [...site.rows, ...site.resources];
    const lost = results.filter((result) => site.verdictOn(result) === 'incomplete');
    for (const result of lost)
      yield { referrer: { url: result.url, stake: 0 }, cause: causeInWords(result), code: codeOf(result) };
    // The rest left no trace in a result: a robots.txt that could not be read, a revisit or a script's request.
    if (lost.length === 0 && failsCheck(site.shortfall))
      yield {
        referrer: { url: '', stake: 0 },
        cause: site.shortfall!.partlyRendered
          ? 'a request of the scripts of some pages failed'
          : 'a host in scope, or its robots.txt, gave no answer',
      };
  },
};

export const unchecked: Check = {
  heading: 'Unchecked URLs',
  advice: 'Raise the limit or resume the crawl, or check it by hand.',
  lacks: ({ crawl }) => crawl.run?.isRunning === true && 'a finished crawl',
  ofOccurrence(occurrence, site) {
    const { role, target } = occurrence;
    return target?.verdict === 'unchecked' && role !== 'listing' && !isLocalLink(occurrence, site) && target.cause;
  },
  // One cause keeps out any number of URLs, and one step mends it.
  subjectOf: ({ target }) => (target!.code === '' || target!.code === 'app-shell' ? target!.cause : undefined),
  *ofSite(site) {
    const { resources, waiting, options } = site;
    for (const { url, isCut } of resources)
      if (isCut) yield { referrer: { url, stake: 0 }, cause: 'it is too large, so only its start was read' };
    for (const referrer of site.pages)
      if (referrer.isShell) yield { referrer, cause: 'the page is empty without JavaScript', code: 'needs-scripts' };
    if (waiting > 0)
      yield {
        referrer: { url: '', stake: 1 },
        cause: `the crawl ended with ${waiting} of its URLs still waiting`,
        subject: site.crawl.run?.wasInterrupted ? CUT_BY_STOP : CUT_BY_LIMIT,
      };
    // Only an audit reads each link to such a URL, and reports it where it stands.
    const left = options.audit ? 0 : site.unfetched.filter(([, verdict]) => verdict === 'unchecked').length;
    if (left > waiting)
      yield { referrer: { url: '', stake: 0 }, cause: `a limit left ${counted(left, 'linked URL')} unchecked` };
  },
};
