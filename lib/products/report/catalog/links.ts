import { sliced } from './slice.js';
import { bestFirst, pageNumbers } from './tables.js';
import type { Catalog, Links, Pages, Query, Slice } from './types.js';

/** The source is empty for a seed. Only the local page knows the text. */
export interface LinkItem {
  source: string;
  target: string;
  text?: string;
  /** It leads to a page, and gives it no rank. */
  isUncounted?: boolean;
}

function targetsIn(gaps: number[]): number[] {
  let target = 0;
  return gaps.map((gap) => (target += gap));
}

/** The other pages that link to a URL, or to one that redirects to it, best first. */
function pagesLinkingTo(url: string, pages: Pages, { gaps, urls, redirectTargets }: Links): number[] {
  const count = pages.urls.length;
  const own = pageNumbers(pages).get(url) ?? (urls.includes(url) ? count + urls.indexOf(url) : -1);
  return bestFirst(pages).filter((page) => {
    let target = 0;
    return (
      page !== own &&
      gaps[page]?.some((gap) => (target += gap) === own || (target >= count && redirectTargets[target - count] === own))
    );
  });
}

export async function linksIn(catalog: Catalog, query: Query): Promise<Slice<LinkItem>> {
  const [target = '', pages, links] = [query.url, await catalog.pages(), await catalog.links()];
  const sources = pagesLinkingTo(target, pages, links);
  const page = pageNumbers(pages).get(target);
  const isCut = pages.total > pages.urls.length || links.gaps.includes(null);
  const missing = !isCut ? 0 : page === undefined ? 'some' : pages.inlinks[page]! - sources.length;
  return sliced(sources, query, missing, (source) => ({
    source: pages.urls[source]!,
    target,
    isUncounted: links.uncounted?.[source]!.includes(page ?? -1),
  }));
}

export async function linksOut(catalog: Catalog, query: Query): Promise<Slice<LinkItem>> {
  const [source = '', pages, links] = [query.url, await catalog.pages(), await catalog.links()];
  const page = pageNumbers(pages).get(source) ?? -1;
  const gaps = links.gaps[page];
  return sliced(targetsIn(gaps ?? []), query, gaps === null ? 'some' : 0, (target) => ({
    source,
    target: pages.urls[target] ?? links.urls[target - pages.urls.length]!,
    isUncounted: links.uncounted?.[page]!.includes(links.redirectTargets[target - pages.urls.length] ?? target),
  }));
}

/** The fewest links that lead from a seed to a URL. */
export async function chain(catalog: Catalog, query: Query): Promise<Slice<LinkItem>> {
  const [url = '', pages] = [query.url, await catalog.pages()];
  const page = pageNumbers(pages).get(url);
  const linking = page === undefined ? pagesLinkingTo(url, pages, await catalog.links()) : [];
  const depthOf = (source: number): number => pages.depths[source] ?? Infinity;
  const last = page ?? linking.toSorted((a, b) => depthOf(a) - depthOf(b))[0] ?? -1;
  const above: string[] = [];
  for (let at = last; at >= 0 && pages.parents[at] !== -2; at = pages.parents[at]!) above.push(pages.urls[at]!);
  const steps = [...above.reverse(), ...(page === undefined && above.length > 0 ? [url] : [])];
  return sliced([...steps.keys()], query, 0, (at) => ({ source: steps[at - 1] ?? '', target: steps[at]! }));
}
