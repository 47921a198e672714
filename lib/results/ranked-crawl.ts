import { byDomain, type DomainRow } from '../graph/by-domain.js';
import type { LinkGraph } from '../graph/link-graph.js';
import { type Ranking, rank } from '../graph/page-rank.js';
import type { GroupOptions, RankOptions } from '../options.js';
import type { Store } from '../store/store.js';

/** A finished crawl, as the output files and the summary read it. */
export interface RankedCrawl {
  store: Store;
  pages: Ranking;
  domains: Ranking;
  domainRows: DomainRow[];
}

export async function rankCrawl(
  graph: LinkGraph,
  store: Store,
  options: RankOptions & GroupOptions,
): Promise<RankedCrawl> {
  for await (const seeds of store.seeds()) for (const { url } of seeds) graph.mention(url);
  const domains = byDomain(graph, options);
  return {
    store,
    pages: rank(graph.digraph(), options),
    domains: rank(domains.digraph(), options),
    domainRows: (await domains.toArray()) as DomainRow[],
  };
}
