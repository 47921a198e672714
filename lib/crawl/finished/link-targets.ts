import { slices } from '../../core/collections/lists.js';
import type { Link } from '../../core/records.js';
import type { Row } from '../../store/store.js';
import type { FinishedCrawl } from './finished-crawl.js';
import { verdictOn } from './verdict.js';

export interface BrokenLink {
  target: string;
  status: number | null;
  reason: string;
  /** Empty for a seed, or a URL from a sitemap, that no page links to. */
  source: string;
  text: string;
}

/** The results that are no pages, by URL. */
export async function otherRowsOf({ store }: Pick<FinishedCrawl, 'store'>): Promise<Map<string, Row>> {
  const rows = new Map<string, Row>();
  for await (const batch of store.otherRows()) for (const row of batch) rows.set(row.url, row);
  return rows;
}

/** A URL and its redirects. The members of a loop are failures, so a chain ends at the first of them. */
export function chainFrom(url: string, rows: ReadonlyMap<string, Row>): string[] {
  const chain = [url];
  for (
    let row = rows.get(url);
    row?.outcome === 'redirect' && !chain.includes(row.redirectTo!);
    row = rows.get(row.redirectTo!)
  )
    chain.push(row.redirectTo!);
  return chain;
}

/** The links, as written, whose targets are among these URLs, from at most `maxSources` pages. */
export async function linksTo(
  { graph, store }: FinishedCrawl,
  urls: ReadonlySet<string>,
  maxSources?: number,
): Promise<(Link & { source: string })[]> {
  const found = [];
  for (const batch of slices(graph.linksTo(urls, maxSources).keys(), 64))
    for (const [at, links] of (await store.links(batch)).entries())
      for (const link of links) if (urls.has(link.url)) found.push({ ...link, source: batch[at]! });
  return found;
}

/** Every source of every broken target, by target, then source. A link to a redirect counts for where it ends. */
export async function brokenLinks(crawl: FinishedCrawl): Promise<BrokenLink[]> {
  const rows = await otherRowsOf(crawl);
  const broken = [...rows.values()].filter((row) => verdictOn(row, 'plain') === 'broken');
  const sourcesOf = new Map(broken.map(({ url }) => [url, new Map<string, string>()]));
  const sourcesVia = (url: string): Map<string, string> | undefined => sourcesOf.get(chainFrom(url, rows).at(-1)!);
  for (const { url, source, text = '' } of await linksTo(crawl, new Set([...rows.keys()].filter(sourcesVia)))) {
    const sources = sourcesVia(url)!;
    if (!sources.get(source)) sources.set(source, text);
  }
  return [...sourcesOf.keys()].sort().flatMap((target) => {
    const { status, reason } = rows.get(target)!;
    const sources = sourcesOf.get(target)!;
    const names = sources.size > 0 ? [...sources.keys()].sort() : [''];
    return names.map((source) => ({ target, status, reason: reason!, source, text: sources.get(source) ?? '' }));
  });
}
