import { codeOf } from '../../audit/reasons.js';
import { failsCheck } from '../../results/shortfall.js';
import { causeInWords, verdictOn } from '../../audit/verdict.js';
import type { Check } from './check.js';

export const incomplete: Check = {
  heading: 'What the crawl lost',
  advice: 'Run the crawl again, or resume it: what it lost was not checked.',
  *ofSite(site) {
    const results = [...site.rows, ...site.resources];
    const lost = results.filter((result) => verdictOn(result, site.isInScope(result.url)) === 'incomplete');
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
