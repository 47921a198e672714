// Each part of a catalog, whole or cut to its best `count` entries.
import { FACT_COLUMNS } from '../../core/facts/names.js';
import { codeOf } from '../../core/http/reasons.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { treeParents } from '../../crawl/finished/link-tree.js';
import { type Ranking, uncountedTargets } from '../../graph/ranking.js';
import { inDegrees, outDegree } from '../../graph/storage/digraph.js';
import type { PageFigures } from '../../store/store.js';
import type { Site } from '../audit/site.js';
import { bestFirst, pageNumbers } from './catalog/tables.js';
import type { DomainRow, Excerpt, Facts, Links, OtherRow, Pages } from './catalog/types.js';

/** A cut list keeps the first of these. */
const OUTCOMES = ['failed', 'skipped', 'unchecked', 'redirect', 'file', 'checked', 'asset', 'left out'];

/** As the CSV files have it, or -1 for none. */
const scoreOf = (ranking: Ranking, node: number): number =>
  ranking.hasRank(node) ? Number(ranking.printed(node)) : -1;

/** With each page come those above it in the tree. */
export function pagesPart(crawl: FinishedCrawl, figures: PageFigures[], count = Infinity): Pages {
  const { graph, order } = crawl.pageRanks;
  const parents = treeParents(crawl);
  const kept = new Set<number>();
  for (const best of order) {
    if (kept.size >= count) break;
    const missing: number[] = [];
    for (let node = best; node >= 0 && !kept.has(node); node = parents[node]!) missing.push(node);
    for (const node of missing.reverse()) if (kept.size < count) kept.add(node);
  }
  const nodes = [...kept].sort((a, b) => a - b);
  const numberOf = new Map(nodes.map((node, number) => [node, number]));
  const inlinks = inDegrees(graph);
  return {
    urls: nodes.map((node) => graph.names.at(node)),
    titles: nodes.map((node) => figures[node]!.title),
    depths: nodes.map((node) => figures[node]!.depth),
    inlinks: nodes.map((node) => inlinks[node]!),
    outlinks: nodes.map((node) => outDegree(graph, node)),
    scores: nodes.map((node) => scoreOf(crawl.pageRanks, node)),
    parents: nodes.map((node) => numberOf.get(parents[node]!) ?? parents[node]!),
    total: order.length,
  };
}

export function seedsPart({ seedTargets }: FinishedCrawl, count = Infinity): Excerpt<string> {
  return { items: seedTargets.toSorted().slice(0, count), total: seedTargets.length };
}

export function domainsPart({ domainRanks: domains, visits }: FinishedCrawl, count = Infinity): Excerpt<DomainRow> {
  const { graph, order } = domains;
  const items = Array.from(order.subarray(0, count), (node): DomainRow => {
    const name = graph.names.at(node);
    return [name, visits[node]!, outDegree(graph, node), scoreOf(domains, node)];
  });
  return { items, total: order.length };
}

export function othersPart({ rows, resources, unfetched }: Site, count = Infinity): Excerpt<OtherRow> {
  const listed = new Set(rows.map(({ url }) => url));
  const assets = resources.filter(
    ({ kind, url, reason }) => (kind === 'asset' || kind === 'style') && reason !== 'offline' && !listed.has(url),
  );
  const all = [
    ...rows.map((row): OtherRow => [row.url, row.outcome, row.status, codeOf(row), row.redirectTo]),
    ...assets.map((it): OtherRow => [it.url, 'asset', it.status, codeOf(it), null, it.bytes]),
    ...unfetched.map(([url, verdict]): OtherRow => [url, verdict, null, '', null]),
  ];
  const items = OUTCOMES.flatMap((outcome) => all.filter((row) => row[1] === outcome));
  return { items: items.slice(0, count), total: all.length };
}

/** Each number once, in rising order, as its difference from the one before. */
function gapsOf(numbers: number[]): number[] {
  const sorted = new Int32Array(numbers).sort();
  const gaps: number[] = [];
  for (let at = 0; at < sorted.length; at++) {
    const gap = at === 0 ? sorted[0]! : sorted[at]! - sorted[at - 1]!;
    if (at === 0 || gap > 0) gaps.push(gap);
  }
  return gaps;
}

/** The links of the best of these pages, as written. */
export function linksPart({ graph, pageRanks: ranking }: FinishedCrawl, pages: Pages, count = Infinity): Links {
  const pageNumber = pageNumbers(pages);
  const numbers = Int32Array.from(graph.urls, (url) => pageNumber.get(url) ?? -1);
  const targets: (number[] | null)[] = pages.urls.map(() => null);
  for (const page of bestFirst(pages).slice(0, count)) targets[page] = [];
  const others = new Set<number>();
  graph.eachWrittenLink((source, target) => {
    if (targets[numbers[source]!]?.push(target) && numbers[target]! < 0) others.add(target);
  });

  const written = Array.from(others, (id) => graph.urls[id]!);
  const urls = [
    ...new Set([...written, ...graph.redirectTargetsOf(written).filter((url) => !pageNumber.has(url))]),
  ].sort();
  const otherNumber = new Map(urls.map((url, at) => [url, pages.urls.length + at]));
  for (const id of others) numbers[id] = otherNumber.get(graph.urls[id]!)!;
  const { names } = ranking.graph;
  const uncountedOf = (url: string): number[] =>
    uncountedTargets(ranking, names.indexOf(url)).flatMap((node) => pageNumber.get(names.at(node)) ?? []);
  return {
    gaps: targets.map((ids) => ids && gapsOf(ids.map((id) => numbers[id]!))),
    urls,
    redirectTargets: graph.redirectTargetsOf(urls).map((url) => pageNumber.get(url) ?? otherNumber.get(url)!),
    uncounted:
      ranking.counted === ranking.graph ? null : pages.urls.map((url, page) => (targets[page] ? uncountedOf(url) : [])),
  };
}

/** The facts of the best of these pages. */
export function factsPart(site: Site, pages: Pages, count = Infinity): Facts | null {
  const all = site.pages.flatMap((page) => [page, ...page.aliases]);
  if (!all.some(({ facts }) => facts)) return null;
  const factsAt = new Map(all.map(({ url, facts }) => [url, facts]));
  const rows: Facts['rows'] = pages.urls.map(() => null);
  for (const page of bestFirst(pages).slice(0, count))
    rows[page] = FACT_COLUMNS.map((name) => String(factsAt.get(pages.urls[page]!)?.[name] ?? ''));
  return { columns: FACT_COLUMNS, rows };
}
