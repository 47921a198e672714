import { slices } from '../../core/collections/lists.js';
import { factsAmong, type Keep, keptOf, rereadAmong, type SpooledValues } from '../../core/facts/names.js';
import { PARTLY_RENDERED } from '../../core/http/evidence.js';
import { InputError } from '../../core/input-error.js';
import { type AnyOptions, warningOnce } from '../../core/options/options.js';
import { barePage, type Page, type PageWith } from '../../core/records.js';
import { notASeed, parseSeed } from '../../core/url/seed.js';
import { byDomain } from '../../graph/by-domain.js';
import { readAddedLinks } from '../../graph/edge-lists/added-links.js';
import { rereadableTeleport } from '../../graph/edge-lists/teleports.js';
import type { LinkGraph } from '../../graph/link-graph.js';
import type { LinkStore } from '../../graph/link-store.js';
import { pageRank } from '../../graph/page-rank.js';
import type { Ranking } from '../../graph/ranking.js';
import { type LastRun, lastRunOf } from '../../store/sql/last-run.js';
import { StateReader } from '../../store/sql/reader.js';
import { saveScores } from '../../store/sql/scores.js';
import type { StoredResults } from '../../store/store.js';
import { withKeptFields } from './kept-fields.js';
import { PAGES_AT_ONCE } from './kept-reader.js';
import type { PageSpool } from './page-spool.js';
import { type Omissions, storedLinks } from './stored-links.js';

/** A crawl with its ranks, in memory or in a state. Every product reads a crawl through this. */
export interface FinishedCrawl {
  /** The rows of its URLs. */
  store: StoredResults;
  /** The same store, if it is a state. */
  state: StateReader | null;
  options: AnyOptions & { overwrite?: boolean; acceptLosses?: boolean };
  /** What its rows do not show. A state remembers some of it. */
  run?: LastRun & { wasStopped?: boolean; missedSitemaps?: boolean; isRecrawl?: boolean; isRunning?: boolean };
  spool?: PageSpool;
  /** What `pageRank` takes, to rank it in another way. */
  linkGraph: LinkGraph;
  /** The links in it. */
  graph: LinkStore;
  pageRanks: Ranking;
  domainRanks: Ranking;
  /** How many pages were crawled on each domain. */
  visits: Uint32Array;
  seeds: string[];
  /** Where the seeds' redirects end. */
  seedTargets: string[];
  /** Its pages in the order of their URLs, or those at `urls`, with the fields of `keep`. Links come with `'anchors'`. */
  pages<const Kept extends Keep | keyof SpooledValues>(wanted: {
    keep: readonly Kept[];
    urls?: Iterable<string>;
  }): AsyncIterable<PageWith<[Kept & Keep]> & Pick<SpooledValues, Kept & keyof SpooledValues>>;
  /** Where the redirects of a link's URL end. */
  targetOf(url: string): string;
}

async function* pageBatches(
  { store, state, spool }: FinishedCrawl,
  keep: readonly Keep[],
  urls: Iterable<string>,
): AsyncGenerator<Page[]> {
  for (const batch of slices(urls, PAGES_AT_ONCE)) {
    const links = keep.includes('anchors') ? await store.links(batch) : [];
    const stored = state ? [] : await store.facts(batch);
    yield (await store.rows(batch)).map((row, at) => ({
      ...barePage(row, row),
      title: row.title,
      links: links[at] ?? [],
      ...(row.detail === PARTLY_RENDERED && { incomplete: 'rendering' }),
      ...(!state && keptOf(stored[at]!, factsAmong(keep))),
      ...(!state && rereadAmong(keep).length > 0 && spool!.read(row.url)),
    }));
  }
}

async function* pagesOf(crawl: FinishedCrawl, keep: readonly Keep[], urls: Iterable<string>): AsyncGenerator<Page> {
  const batches = pageBatches(crawl, keep, urls);
  if (crawl.state) yield* withKeptFields(batches, crawl.state, { ...crawl.options, keep });
  else for await (const pages of batches) yield* pages;
}

/** Ranks the pages and the domains. */
export async function finishedCrawl(
  linkGraph: LinkGraph,
  store: StoredResults,
  given: AnyOptions,
): Promise<FinishedCrawl> {
  const options = { ...given, teleport: await rereadableTeleport(given) };
  const graph = linkGraph.links;
  const seeds: string[] = [];
  for await (const batch of store.seeds())
    for (const seed of batch) seeds.push(seed.hasFallenBack ? seed.fallbackUrl! : seed.url);
  // A seed beyond the budget has no record, and its domain still counts.
  for (const url of seeds) graph.table.idOf(url);
  if (options.addLinks !== undefined) graph.added = await readAddedLinks(options.addLinks, graph, options);
  // Both rankings would give the same warnings.
  const ofBoth = { ...options, onWarning: warningOnce(options) };
  const pageRanks = await pageRank(linkGraph, ofBoth).ranking();
  const domainRanks = await pageRank(byDomain(linkGraph, options), ofBoth).ranking();
  return {
    store,
    state: store instanceof StateReader ? store : null,
    options,
    linkGraph,
    graph,
    seeds,
    seedTargets: [...new Set(graph.redirectTargetsOf(seeds))],
    pageRanks,
    domainRanks,
    visits: domainRanks.visits!,
    pages(this: FinishedCrawl, { keep, urls = this.pageRanks.graph.names.all }) {
      return pagesOf(this, keep as readonly Keep[], urls) as AsyncIterable<never>;
    },
    targetOf: (url) => (graph.table.find(url) < 0 ? url : graph.redirectTargetsOf([url])[0]!),
  };
}

/** For what needs no ranks of domains. */
export async function pageRanksOf(state: StateReader, options: AnyOptions): Promise<Ranking> {
  return pageRank(await storedLinks(state, options), options).ranking();
}

export async function finishedState(
  state: StateReader,
  options: AnyOptions,
  omissions?: Omissions,
): Promise<FinishedCrawl> {
  const crawl = await finishedCrawl(await storedLinks(state, options, omissions), state, options);
  return { ...crawl, run: await lastRunOf(state.sql) };
}

/** Replaces what the state's view `ranks` shows with the scores of `pages.csv`. */
export async function saveRanks({ state, pageRanks }: FinishedCrawl): Promise<void> {
  const { names } = pageRanks.graph;
  function* scores(): Generator<[string, number]> {
    for (let node = 0; node < names.length; node++) {
      const score = pageRanks.printed(node);
      if (score !== '') yield [names.at(node), Number(score)];
    }
  }
  if (state) await saveScores(state.sql, scores);
}

export function crawledDomains({ visits }: FinishedCrawl): number {
  return visits.reduce((sum, count) => sum + Number(count > 0), 0);
}

/** The page that a user means by a URL, with or without its scheme. */
export function pageUrlIn({ graph }: FinishedCrawl, written: string): string | undefined {
  if (!parseSeed(written)) throw new InputError(notASeed(written));
  const id = graph.pageIdOf(written);
  return id < 0 ? undefined : graph.table.nameOf(id);
}
