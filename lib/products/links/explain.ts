// All that `why` says of a URL or a domain.
import { InputError } from '../../core/input-error.js';
import { isRendering } from '../../core/options/options.js';
import { withoutAnchor } from '../../core/url/names.js';
import { notASeed, parseSeed, withRoute } from '../../core/url/seed.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import type { DomainExplanation, Explanation } from '../audit/explanation.js';
import { explain } from '../audit/why.js';
import { explainDomain } from '../audit/why-domain.js';
import { rowOf } from './outputs.js';
import { canSuggest, suggestionsOf } from './suggest.js';
import type { Suggestion } from './suggestion.js';

export interface Reasons extends Explanation {
  /** The link that would lift it most, if the state has kept its pages. */
  bestLink: Suggestion | null;
  /** For a bare name, which means the domain as well as its front page. */
  domain?: DomainExplanation;
}

export async function reasonsFor(written: string, crawl: FinishedCrawl): Promise<Reasons> {
  const typed = parseSeed(written);
  if (!typed) throw new InputError(`why: ${notASeed(written)}`);
  const state = crawl.state!;
  const seed = isRendering(crawl.options) ? withRoute(typed) : typed;
  const place = await state.placeOf(seed.url);
  const isHttp =
    seed.fallbackUrl !== null && (!place || place.hasFallenBack) && (await state.placeOf(seed.fallbackUrl));
  const page = await explain(isHttp ? seed.fallbackUrl! : seed.url, crawl);
  const suggestions = page.score !== null && (await canSuggest(crawl)) ? await suggestionsOf(crawl) : [];
  const best = suggestions.find(({ target }) => withoutAnchor(target) === page.url);
  return { ...page, bestLink: best ? rowOf(best) : null, domain: explainDomain(written, crawl) ?? undefined };
}
