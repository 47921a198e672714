import { byDomain, type DomainRow } from '../graph/by-domain.js';
import { linkGraph, type LinkGraph } from '../graph/link-graph.js';
import { rank, type Ranking } from '../graph/page-rank.js';
import type { AnyOptions } from '../options/options.js';
import type { StateReader } from '../store/sql/reader.js';
import type { StoredResults } from '../store/store.js';
import type { WordCounts } from '../text/word-counts.js';

/** A finished crawl, as the output files and the summary read it. */
export interface RankedCrawl {
  store: StoredResults;
  options: AnyOptions;
  pages: Ranking;
  domains: Ranking;
  domainRows: DomainRow[];
  graph: LinkGraph;
  seeds: string[];
  /** Where the seeds' redirects end. */
  seedLandings: string[];
  /** Present when they were asked for. */
  words?: WordCounts;
}

export async function rankCrawl(graph: LinkGraph, store: StoredResults, options: AnyOptions): Promise<RankedCrawl> {
  const seedUrls: string[] = [];
  for await (const seeds of store.seeds())
    for (const seed of seeds) seedUrls.push(seed.hasFallenBack ? seed.fallbackUrl! : seed.url);
  for (const url of seedUrls) graph.mention(url);
  const domains = byDomain(graph, options);
  return {
    store,
    options,
    graph,
    seeds: seedUrls,
    seedLandings: [...new Set(graph.landingsOf(seedUrls))],
    pages: rank(graph.digraph(), options),
    domains: rank(domains.digraph(), options),
    domainRows: (await domains.toArray()) as DomainRow[],
  };
}

/** The graph of everything that a state holds, from this run and earlier ones. */
export async function storedGraph(state: StateReader): Promise<LinkGraph> {
  const graph = linkGraph();
  await state.outline((page) => graph.add(page));
  return graph;
}
