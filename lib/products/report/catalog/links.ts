import { derived, listAt } from '../../../core/collections/lists.js';
import { sliced } from './slice.js';
import { bestFirst, pageNumbers } from './tables.js';
import type { Catalog, Query, Slice, Excerpt, OtherRow } from './types.js';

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

const redirectsTo = derived(({ items }: Excerpt<OtherRow>) => {
  const sources = new Map<string, string[]>();
  for (const [url, , , , redirectTo] of items) if (redirectTo !== null) listAt(sources, redirectTo).push(url);
  return sources;
});

/** A URL and all that redirect to it, each with the URLs on its way there. */
export async function waysTo(url: string, catalog: Catalog): Promise<Map<string, string[]>> {
  const sources = redirectsTo(await catalog.others());
  const ways = new Map([[url, [url]]]);
  for (const [end, way] of ways)
    for (const source of sources.get(end) ?? []) if (!ways.has(source)) ways.set(source, [source, ...way]);
  return ways;
}

/** The other pages that link to a URL, or to one that redirects to it, best first. Each has the way from its link to the URL. */
async function pagesLinkingTo(url: string, catalog: Catalog): Promise<Map<number, string[]>> {
  const [pages, { gaps, urls }, ways] = [await catalog.pages(), await catalog.links(), await waysTo(url, catalog)];
  const own = pageNumbers(pages).get(url);
  const wayFrom = new Map(
    urls.flatMap((other, at) => (ways.has(other) ? [[pages.urls.length + at, ways.get(other)!]] : [])),
  );
  if (own !== undefined) wayFrom.set(own, [url]);
  const found = new Map<number, string[]>();
  for (const page of bestFirst(pages)) {
    let target = 0;
    if (page !== own && gaps[page]?.some((gap) => wayFrom.has((target += gap)))) found.set(page, wayFrom.get(target)!);
  }
  return found;
}

export async function linksIn(catalog: Catalog, query: Query): Promise<Slice<LinkItem>> {
  const [target = '', pages, links] = [query.url, await catalog.pages(), await catalog.links()];
  const ways = await pagesLinkingTo(target, catalog);
  const sources = [...ways.keys()];
  const page = pageNumbers(pages).get(target);
  const isCut = pages.total > pages.urls.length || links.gaps.includes(null);
  const missing = !isCut ? 0 : page === undefined ? 'some' : pages.inlinks[page]! - sources.length;
  return sliced(sources, query, missing, (source) => ({
    source: pages.urls[source]!,
    target: ways.get(source)![0]!,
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
  const linking = page === undefined ? await pagesLinkingTo(url, catalog) : new Map<number, string[]>();
  const depthOf = (source: number): number => pages.depths[source] ?? Infinity;
  const last = page ?? [...linking.keys()].sort((a, b) => depthOf(a) - depthOf(b))[0] ?? -1;
  const above: string[] = [];
  for (let at = last; at >= 0 && pages.parents[at] !== -2; at = pages.parents[at]!) above.push(pages.urls[at]!);
  const steps = [...above.reverse(), ...(above.length > 0 ? (linking.get(last) ?? []) : [])];
  return sliced([...steps.keys()], query, 0, (at) => ({ source: steps[at - 1] ?? '', target: steps[at]! }));
}
