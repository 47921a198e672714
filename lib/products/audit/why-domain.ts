import { counted } from '../../core/format.js';
import { rankingFlags } from '../../core/options/options.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { inDegrees, outDegree } from '../../graph/storage/digraph.js';
import type { DomainExplanation } from './explanation.js';
import { sourcesOf } from './why.js';

/** Where a domain's score comes from. Null for a name that is no domain of the crawl. */
export function explainDomain(
  written: string,
  { domainRanks: ranking, visits, options }: FinishedCrawl,
): DomainExplanation | null {
  const { graph, order } = ranking;
  const name = URL.parse(`http://${written}`)?.host ?? '';
  const node = [name.replace(/^www\./, ''), name].map((it) => graph.names.indexOf(it)).find((it) => it >= 0);
  if (node === undefined || /[/?#@]/.test(written)) return null;
  const [place, flags] = [order.indexOf(node) + 1, rankingFlags(options)];
  const links = `${counted(inDegrees(graph)[node]!, 'other domain')} linking to it, and links to ${outDegree(graph, node)}`;
  const rank = ranking.hasRank(node)
    ? `Its score is ${ranking.printed(node)}, which ranks ${place} of ${order.length}${flags && `, with ${flags}`}.`
    : 'It is left out of the ranks.';
  return {
    domain: graph.names.at(node),
    verdict: `A domain with ${counted(visits[node]!, 'crawled page')}, ${links}. ${rank}`,
    score: ranking.hasRank(node) ? Number(ranking.printed(node)) : null,
    place: ranking.hasRank(node) ? place : null,
    sources: sourcesOf(node, ranking, options).map(({ url, share }) => ({ domain: url, share })),
  };
}
