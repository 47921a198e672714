import { countsOf } from '../../core/collections/lists.js';
import { FACT_COLUMNS } from '../../core/facts/names.js';
import { dateInWords } from '../../core/format.js';
import { FINDING_KINDS, severityOf } from '../../core/options/finding-kinds.js';
import { rankingFlags } from '../../core/options/options.js';
import { folderOf, parentFolder, targetOf } from '../../core/url/names.js';
import { crawledDomains, type FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { finalTally } from '../../crawl/finished/stats.js';
import type { Ranking } from '../../graph/ranking.js';
import { targetsOf } from '../../graph/storage/digraph.js';
import type { PageFigures } from '../../store/store.js';
import { type Audit, auditOf } from '../audit/audit.js';
import { CHECKS } from '../audit/checks/list.js';
import type { Bars, CheckItem, Picture, Summary } from './catalog/types.js';
import { indexingOf, leadOf } from './lead.js';
import { noticesOf, outsideUnchecked } from './notices.js';
import { othersPart, seedsPart } from './parts.js';

const FOLDERS_OFFERED = 200;
const NODES_DRAWN = 120;
const EDGES_A_NODE = 4;
const DEEPEST_BAR = 10;
const LATENCY_STEPS_MS = [10, 25, 50, 100, 250, 500, 1000, 2500];

/** The best nodes, each with its links to the best of the others. */
function pictureOf(ranking: Ranking): Picture {
  const { counted: graph, order } = ranking;
  const nodes = [...order.subarray(0, NODES_DRAWN)].filter((node) => ranking.hasRank(node));
  const placeOf = new Map(nodes.map((node, place) => [node, place]));
  const edges = nodes.flatMap((node, source) => {
    const targets = Array.from(targetsOf(graph, node)).flatMap((target) => placeOf.get(target) ?? []);
    const all = targets.sort((a, b) => a - b).map((target): [number, number] => [source, target]);
    return all.length * nodes.length > NODES_DRAWN * EDGES_A_NODE ? all.slice(0, EDGES_A_NODE) : all;
  });
  return {
    nodes: nodes.map((node) => [graph.names.at(node), Number(ranking.printed(node))]),
    edges,
    total: order.length,
  };
}

function bars(labels: string[], places: Iterable<number>): Bars {
  const counts = labels.map(() => 0);
  for (const place of places) counts[place]!++;
  const used = labels.map((label, at): Bars[number] => [label, counts[at]!]);
  return used.slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
}

function chartsOf(figures: PageFigures[]): Pick<Summary['charts'], 'depth' | 'latency'> {
  const depthLabels = [...Array.from({ length: DEEPEST_BAR }, (_, depth) => String(depth)), `${DEEPEST_BAR}+`, 'none'];
  const latencyLabels = [...LATENCY_STEPS_MS.map((ms) => `≤ ${ms} ms`), 'longer'];
  const depth = bars(
    depthLabels,
    figures.map(({ depth: it }) => (it === null ? DEEPEST_BAR + 1 : Math.min(it, DEEPEST_BAR))),
  );
  const latency = bars(
    latencyLabels,
    figures.flatMap(({ latencyMs: ms }) => (ms === null ? [] : LATENCY_STEPS_MS.filter((step) => ms > step).length)),
  );
  return { depth: depth.filter(([, count]) => count > 0), latency };
}

function mostFrequent(names: string[]): Bars {
  return [...countsOf(names)].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
}

function checksOf({ groups, skipped }: Audit): CheckItem[] {
  return FINDING_KINDS.map((kind) => {
    const findings = groups.flatMap((group) => (group.kind === kind ? group.findings : []));
    const stakes = [...new Map(findings.map(({ page, stake }) => [page, stake])).values()];
    const sum = stakes.reduce((total, more) => total + more, 0);
    const { heading, advice } = CHECKS[kind];
    const lacks = skipped.get(kind) ?? null;
    return {
      kind,
      heading,
      advice,
      severity: severityOf(kind),
      count: findings.length,
      stake: Math.min(sum, 1),
      lacks,
    };
  });
}

function foldersOf({ groups }: Audit): string[] {
  const pages = new Set(groups.flatMap(({ findings }) => findings.map(({ page }) => page)));
  pages.delete('');
  const paths: string[] = [];
  for (const page of pages)
    for (let folder = folderOf(page); targetOf(folder) !== '/'; folder = parentFolder(folder))
      paths.push(targetOf(folder));
  return mostFrequent(paths)
    .slice(0, FOLDERS_OFFERED)
    .map(([path]) => path);
}

export async function summaryOf(
  crawl: FinishedCrawl,
  figures: PageFigures[],
): Promise<Omit<Summary, 'whyNoSuggestions'>> {
  const { pageRanks: pages, domainRanks: domains } = crawl;
  const audit = await auditOf(crawl);
  const { outcomes, statuses } = await finalTally(crawl);
  const answered = [...statuses]
    .sort(([a], [b]) => a - b)
    .map(([status, count]): Bars[number] => [String(status), count]);
  const unanswered =
    Object.values(outcomes).reduce((sum, count) => sum + count) - answered.reduce((sum, [, count]) => sum + count, 0);
  const [checks, indexing] = [checksOf(audit), indexingOf(audit.site)];
  return {
    seeds: seedsPart(crawl, 3),
    date: dateInWords(crawl.run?.fetchedAt),
    lead: leadOf(audit, checks, indexing),
    outcomes,
    charts: {
      indexing,
      status: unanswered > 0 ? [...answered, ['no answer', unanswered]] : answered,
      ...chartsOf(figures),
    },
    pictures: { pages: pictureOf(pages), domains: pictureOf(domains) },
    checks,
    notices: await noticesOf(audit.site),
    outsideUnchecked: outsideUnchecked(audit.site),
    formats: { pages: pages.format, domains: domains.format },
    rankedWith: rankingFlags(crawl.options),
    crawledDomains: crawledDomains(crawl),
    factColumns: audit.site.pages.some(({ facts }) => facts) ? FACT_COLUMNS : [],
    groupsBySite: crawl.options.groupBy === 'site',
    codes: mostFrequent(
      othersPart(audit.site)
        .items.map(([, , , code]) => code)
        .filter(Boolean),
    ),
    folders: foldersOf(audit),
  };
}
