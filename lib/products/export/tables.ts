import { slices } from '../../core/collections/lists.js';
import { itemColumns } from '../../core/options/extraction.js';
import type { MeasureName } from '../../core/options/table.js';
import { inBatches } from '../../core/stream/record-streams.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { brokenLinks } from '../../crawl/finished/link-targets.js';
import { domainRows } from '../../graph/by-domain.js';
import { type Rank, type Ranks, ranksOf } from '../../graph/page-rank.js';
import type { Ranking } from '../../graph/ranking.js';
import { printedScore } from '../../graph/score-format.js';
import { inDegrees, outDegree, targetsOf } from '../../graph/storage/digraph.js';
import { type Cells, mapped, type Table } from '../../sinks/table.js';
import type { Row } from '../../store/store.js';

/** Each batch is a round trip to a database. */
const PAGE_ROWS_A_BATCH = 2048;
const MEASURE_FORMAT = { decimals: 6 };

export function visitsTable({ domainRanks: domains, visits }: FinishedCrawl): Table {
  return {
    columns: ['domain', 'outgoing_links', 'visit_count'],
    batches: mapped(domainRows(domains.graph, visits), (row) => ({
      domain: row.domain,
      outgoing_links: row.outgoingLinks,
      visit_count: row.visitCount,
    })),
  };
}

function measureCell(name: MeasureName, value: number, { measures, format }: Ranking): string | number {
  const isCount = measures.get(name) instanceof Uint32Array;
  return isCount ? value : printedScore(value, 'precision' in format ? format : MEASURE_FORMAT);
}

/** The rows of a `pageRank` stream as they are printed, and then the nodes that have no rank. */
export async function scoresTable(ranks: Ranks, nameColumn: string): Promise<Table> {
  const ranking = await ranks.ranking();
  const { graph, order, rankedCount, format } = ranking;
  const measures = [...ranking.measures.keys()];
  function cellsOf(rank: Rank): Cells {
    const cells: Cells = { pagerank_score: printedScore(rank.score, format) };
    cells[nameColumn] = rank.node;
    for (const name of measures) cells[name] = measureCell(name, rank[name]!, ranking);
    return cells;
  }
  async function* batches(): AsyncGenerator<Cells[]> {
    for await (const rows of inBatches(ranks)) yield rows.map(cellsOf);
    yield* mapped(order.subarray(rankedCount), (node) => ({ [nameColumn]: graph.names.at(node) }));
  }
  return { columns: [nameColumn, 'pagerank_score', ...measures], batches: batches() };
}

export function domainScoresTable({ domainRanks, options }: FinishedCrawl): Promise<Table> {
  return scoresTable(
    ranksOf(async () => domainRanks, options),
    'domain',
  );
}

export function pagesTable({ store, pageRanks: pages }: FinishedCrawl): Table {
  const inlinks = inDegrees(pages.graph);
  const measuresOf = (node: number): Cells =>
    Object.fromEntries(Array.from(pages.measures, ([name, values]) => [name, measureCell(name, values[node]!, pages)]));
  const cellsOf = (row: Row, node?: number): Cells => ({
    url: row.url,
    outcome: row.outcome,
    status: row.status,
    depth: row.depth,
    title: row.title,
    inlinks: node === undefined ? null : inlinks[node]!,
    outlinks: node === undefined ? null : outDegree(pages.graph, node),
    pagerank: node === undefined ? null : pages.printed(node) || null,
    redirect_to: row.redirectTo,
    reason: row.reason,
    ...(node !== undefined && pages.measures.size > 0 && pages.hasRank(node) && measuresOf(node)),
  });
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const nodes of slices(pages.order, PAGE_ROWS_A_BATCH)) {
      const rows = await store.rows(pages.graph.names.of(nodes));
      yield rows.map((row, at) => cellsOf(row, nodes[at]));
    }
    for await (const rows of store.otherRows()) yield* mapped(rows, (row) => cellsOf(row));
  }
  const columns = 'url outcome status depth title inlinks outlinks pagerank redirect_to reason'.split(' ');
  return { columns: [...columns, ...pages.measures.keys()], batches: batches() };
}

export function edgesTable({ domainRanks: { graph } }: FinishedCrawl): Table {
  function* batches(): Generator<Cells[]> {
    for (let node = 0; node < graph.names.length; node++) {
      if (outDegree(graph, node) === 0) continue;
      const source = graph.names.at(node);
      yield Array.from(targetsOf(graph, node), (target) => ({ source, target: graph.names.at(target) }));
    }
  }
  return { columns: ['source', 'target'], batches: batches() };
}

export async function brokenTable(crawl: FinishedCrawl): Promise<Table> {
  const links = await brokenLinks(crawl);
  return { columns: ['target', 'status', 'reason', 'source', 'text'], batches: mapped(links, (link) => ({ ...link })) };
}

export function extractedTable({ store, pageRanks: pages }: FinishedCrawl): Table {
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const urls of pages.graph.names.slices())
      for (const [at, { extracted = {} }] of (await store.facts(urls)).entries())
        yield Object.entries(extracted).flatMap(([name, values]) =>
          values.map((value) => ({ url: urls[at]!, name, value })),
        );
  }
  return { columns: ['url', 'name', 'value'], batches: batches() };
}

export function itemsTable({ store, pageRanks: pages, options }: FinishedCrawl): Table {
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const urls of pages.graph.names.slices())
      for (const [at, { items = [] }] of (await store.facts(urls)).entries())
        yield items.map((item) => ({ ...item, url: urls[at]! }));
  }
  return { columns: ['url', ...itemColumns(options.extract)], batches: batches() };
}
