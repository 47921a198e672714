import { rankableDomains } from '../graph/by-domain.js';
import { rankablePages } from '../graph/link-graph.js';
import type { LinkStore } from '../graph/link-store.js';
import { type Ranking, rank } from '../graph/ranking.js';
import type { AnyOptions } from '../options/options.js';
import { teleportsOf } from '../sources/teleports.js';
import type { StateReader } from '../store/sql/reader.js';
import type { StoredResults } from '../store/store.js';
import type { Gathered } from './gathering.js';
import { type Omissions, storedLinks } from './stored-links.js';

/** A finished crawl, as the output files and the summary read it. */
export interface RankedCrawl extends Gathered {
  store: StoredResults;
  options: AnyOptions & { overwrite?: boolean; acceptLosses?: boolean };
  /** What only the run that made it knows. */
  run?: { wasStopped?: boolean; missedSitemaps?: boolean; isRecrawl?: boolean };
  pages: Ranking;
  domains: Ranking;
  /** How many pages were crawled on each domain. */
  visits: Uint32Array;
  graph: LinkStore;
  seeds: string[];
  /** Where the seeds' redirects end. */
  seedLandings: string[];
}

export async function rankPages(graph: LinkStore, options: AnyOptions): Promise<Ranking> {
  return rank(rankablePages(graph, options), await teleportsOf(options), options);
}

export async function rankCrawl(graph: LinkStore, store: StoredResults, options: AnyOptions): Promise<RankedCrawl> {
  const seedUrls: string[] = [];
  for await (const seeds of store.seeds())
    for (const seed of seeds) seedUrls.push(seed.hasFallenBack ? seed.fallbackUrl! : seed.url);
  // A seed beyond the budget has no record, and its domain still counts.
  for (const url of seedUrls) graph.table.idOf(url);
  const domains = rankableDomains(graph, options);
  const teleports = await teleportsOf(options);
  return {
    store,
    options,
    graph,
    seeds: seedUrls,
    seedLandings: [...new Set(graph.landingsOf(seedUrls))],
    pages: await rank(rankablePages(graph, options), teleports, options),
    domains: await rank(domains, teleports, options),
    visits: domains.visits,
  };
}

export async function rankState(state: StateReader, options: AnyOptions, omissions?: Omissions): Promise<RankedCrawl> {
  return rankCrawl(await storedLinks(state, options, omissions), state, options);
}

export function crawledDomains({ visits }: RankedCrawl): number {
  return visits.reduce((sum, count) => sum + Number(count > 0), 0);
}
