import type { Bars, DomainItem, PageItem, Picture, ReportData } from '../audit/report-data.js';
import { inDegrees, outDegree, targetsOf } from '../graph/digraph.js';
import type { Ranking } from '../graph/page-rank.js';
import { treeParents } from '../results/link-tree.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { finalTally } from '../results/stats.js';
import { reportFindings } from './report-findings.js';

/** Pages are listed until their URLs and titles, with this much for the figures of each, fill the budget. */
const PAGES_BUDGET = 3 * 2 ** 20;
const FIGURES_LENGTH = 50;
const DOMAINS_SHOWN = 5000;
const NODES_DRAWN = 120;
const EDGES_A_NODE = 4;
const DEEPEST_BAR = 10;
const LATENCY_STEPS_MS = [10, 25, 50, 100, 250, 500, 1000, 2500];

const rounded = (score: number): number => Number(score.toPrecision(4));

/** The best nodes, each with its links to the best of the others. */
function pictureOf({ graph, scores, order }: Ranking): Picture {
  const nodes = order.slice(0, NODES_DRAWN);
  const placeOf = new Map(nodes.map((node, place) => [node, place]));
  const edges = nodes.flatMap((node, source) => {
    const targets = Array.from(targetsOf(graph, node)).flatMap((target) => placeOf.get(target) ?? []);
    const all = targets.sort((a, b) => a - b).map((target): [number, number] => [source, target]);
    return all.length * nodes.length > NODES_DRAWN * EDGES_A_NODE ? all.slice(0, EDGES_A_NODE) : all;
  });
  return { nodes: nodes.map((node) => [graph.names[node]!, rounded(scores[node]!)]), edges, total: order.length };
}

/** The best pages, and with each the pages above it in the tree. */
function shownPages({ graph, order }: Ranking, titles: string[], parents: Int32Array): number[] {
  const shown = new Set<number>();
  let left = PAGES_BUDGET;
  for (const best of order) {
    const missing: number[] = [];
    for (let node = best; node >= 0 && !shown.has(node); node = parents[node]!) missing.push(node);
    for (const node of missing.reverse()) {
      left -= graph.names[node]!.length + Buffer.byteLength(titles[node]!) + FIGURES_LENGTH;
      if (left > 0) shown.add(node);
    }
    if (left <= 0) break;
  }
  return order.filter((node) => shown.has(node));
}

function bars(labels: string[], places: Iterable<number>): Bars {
  const counts = labels.map(() => 0);
  for (const place of places) counts[place]!++;
  const used = labels.map((label, at): Bars[number] => [label, counts[at]!]);
  return used.slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
}

function chartsOf(depths: (number | null)[], latencies: number[]): Omit<ReportData['charts'], 'status'> {
  const depthLabels = [...Array.from({ length: DEEPEST_BAR }, (_, depth) => String(depth)), `${DEEPEST_BAR}+`, 'none'];
  const latencyLabels = [...LATENCY_STEPS_MS.map((ms) => `≤ ${ms} ms`), 'longer'];
  const depth = bars(
    depthLabels,
    depths.map((it) => (it === null ? DEEPEST_BAR + 1 : Math.min(it, DEEPEST_BAR))),
  );
  const latency = bars(
    latencyLabels,
    latencies.map((ms) => LATENCY_STEPS_MS.filter((step) => ms > step).length),
  );
  return { depth: depth.filter(([, count]) => count > 0), latency };
}

/** All that the report and the local page show of a crawl. A large one gives its best part. */
export async function reportData(crawl: RankedCrawl): Promise<ReportData> {
  const { store, pages, domains, domainRows } = crawl;
  const { names } = pages.graph;
  const figures = { titles: [] as string[], parents: treeParents(crawl) };
  const depths: (number | null)[] = [];
  const latencies: number[] = [];
  for (let start = 0; start < names.length; start += 1024) {
    for (const { title, depth, latencyMs } of await store.figures(names.slice(start, start + 1024))) {
      figures.titles.push(title);
      depths.push(depth);
      if (latencyMs !== null) latencies.push(latencyMs);
    }
  }

  const shown = shownPages(pages, figures.titles, figures.parents);
  const placeOf = new Map(shown.map((node, place) => [node, place]));
  const inlinks = inDegrees(pages.graph);
  const pageItem = (node: number): PageItem => {
    const parent = placeOf.get(figures.parents[node]!) ?? figures.parents[node]!;
    return [
      names[node]!,
      figures.titles[node]!,
      depths[node]!,
      inlinks[node]!,
      outDegree(pages.graph, node),
      rounded(pages.scores[node]!),
      parent,
    ];
  };
  const visits = new Map(domainRows.map((row) => [row.domain, row.visitCount]));
  const domainItem = (node: number): DomainItem => {
    const name = domains.graph.names[node]!;
    return [name, visits.get(name)!, outDegree(domains.graph, node), rounded(domains.scores[node]!)];
  };
  const { outcomes, statuses } = await finalTally(crawl);
  const answered = [...statuses]
    .sort(([a], [b]) => a - b)
    .map(([status, count]): Bars[number] => [String(status), count]);
  const unanswered =
    Object.values(outcomes).reduce((sum, count) => sum + count) - answered.reduce((sum, [, count]) => sum + count, 0);
  return {
    seeds: { items: crawl.seedLandings.toSorted().slice(0, 3), total: crawl.seedLandings.length },
    outcomes,
    charts: {
      status: unanswered > 0 ? [...answered, ['no answer', unanswered]] : answered,
      ...chartsOf(depths, latencies),
    },
    pages: { items: shown.map(pageItem), total: names.length },
    domains: { items: domains.order.slice(0, DOMAINS_SHOWN).map(domainItem), total: domains.order.length },
    pictures: { pages: pictureOf(pages), domains: pictureOf(domains) },
    ...(await reportFindings(crawl)),
  };
}
