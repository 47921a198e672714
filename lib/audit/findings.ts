import { listAt } from '../collections/list-at.js';
import { outDegree } from '../graph/digraph.js';
import { causeOf } from '../http/messages.js';
import { nodeOf, OUTSIDE_TREE } from '../results/link-tree.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import type { Audit } from './audit.js';
import type { Excerpt, Finding, Reference, ReportData } from './report-data.js';

const FINDINGS_SHOWN = 150;
const RELATED_SHOWN = 10;
const LABEL_LENGTH = 160;

function shortened(text: string): string {
  return text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH)}…` : text;
}

function excerpt(findings: Finding[]): Excerpt<Finding> {
  return { items: findings.sort((a, b) => b.stake - a.stake).slice(0, FINDINGS_SHOWN), total: findings.length };
}

function related(references: Reference[]): Excerpt<Reference> {
  return {
    items: references.slice(0, RELATED_SHOWN).map(({ url, text }) => ({ url, text: shortened(text) })),
    total: references.length,
  };
}

function grouped<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) listAt(groups, keyOf(item)).push(item);
  return groups;
}

/** What the audit knows of each page, by node. */
export interface PageFacts {
  titles: string[];
  hashes: string[];
  parents: Int32Array;
}

/** A page's stake is its score. A link's is the part of its source's score that one link carries. */
export async function findingsOf(
  crawl: RankedCrawl,
  audit: Audit,
  { titles, hashes, parents }: PageFacts,
): Promise<ReportData['findings']> {
  const { graph, scores, order } = crawl.pages;
  const carried = (source: string): number => {
    const node = nodeOf(graph.names, source);
    return node < 0 ? 0 : scores[node]! / (outDegree(graph, node) + 1);
  };
  const ofLinks = (url: string, note: string, links: { source: string; text?: string }[]): Finding => {
    const sources = links
      .filter(({ source }) => source !== '')
      .map(({ source, text = '' }) => ({ url: source, text, stake: carried(source) }));
    const stake = sources.reduce((sum, source) => sum + source.stake, 0);
    return { url, note, stake, related: related(sources.sort((a, b) => b.stake - a.stake)) };
  };
  const ofPages = (isAtFault: (node: number) => boolean): Excerpt<Finding> =>
    excerpt(
      order
        .filter(isAtFault)
        .map((node) => ({ url: graph.names[node]!, note: titles[node]!, stake: scores[node]!, related: related([]) })),
    );
  const ofTwins = (keys: string[], noteOf: (nodes: number[]) => string): Excerpt<Finding> => {
    const groups = [
      ...grouped(
        order.filter((node) => keys[node] !== ''),
        (node) => keys[node]!,
      ).values(),
    ];
    return excerpt(
      groups
        .filter((nodes) => nodes.length > 1)
        .map((nodes) => ({
          url: null,
          note: noteOf(nodes),
          stake: nodes.reduce((sum, node) => sum + scores[node]!, 0),
          related: related(nodes.map((node) => ({ url: graph.names[node]!, text: '' }))),
        })),
    );
  };

  const broken = grouped(await audit.brokenLinks(), (link) => link.target);
  const chainStarts = new Set([...audit.rows.keys()].filter((url) => audit.chainFrom(url).length > 2));
  const linksToChains = grouped(await audit.linksTo(chainStarts), (link) => link.url);
  const inner = new Set([...chainStarts].map((url) => audit.rows.get(url)!.redirectTo));
  const chains = [...chainStarts].filter((url) => linksToChains.has(url) || !inner.has(url));
  return {
    broken: excerpt([...broken].map(([url, links]) => ofLinks(url, causeOf(audit.rows.get(url)!), links))),
    chains: excerpt(
      chains.map((url) =>
        ofLinks(url, `→ ${audit.chainFrom(url).slice(1).map(shortened).join(' → ')}`, linksToChains.get(url) ?? []),
      ),
    ),
    missingTitles: ofPages((node) => titles[node] === ''),
    repeatedTitles: ofTwins(titles, (nodes) => `${nodes.length} pages: ${titles[nodes[0]!]}`),
    identical: ofTwins(hashes, (nodes) => `${nodes.length} pages with the same bytes`),
    sitemapOnly: ofPages((node) => parents[node] === OUTSIDE_TREE),
  };
}
