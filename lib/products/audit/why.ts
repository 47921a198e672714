import { DEFAULTS, rankingFlags, type RankOptions } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { Folders } from '../../core/url/folder.js';
import { comparable, domainOf } from '../../core/url/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { chainFrom, linksTo, otherRowsOf } from '../../crawl/finished/link-targets.js';
import { OUTSIDE_TREE, ROOT, treeParents } from '../../crawl/finished/link-tree.js';
import { causeInWords } from '../../crawl/finished/verdict.js';
import { exclusions, shownPattern } from '../../frontier/link-rules.js';
import { UrlNaming } from '../../frontier/url-naming.js';
import type { Ranking } from '../../graph/ranking.js';
import { inDegrees, outDegree } from '../../graph/storage/digraph.js';
import type { Place } from '../../store/sql/reader.js';
import type { Row } from '../../store/store.js';
import type { Explanation, PageLink } from './explanation.js';

const SOURCES_SHOWN = 10;
const LINKS_SHOWN = 200;

/** The rule that kept out a URL which has no row. */
function ruleAgainst(url: string, place: Place | undefined, crawl: FinishedCrawl): string {
  const { options } = crawl;
  if (!place)
    return `nothing links to it${options.obeyNofollow ? ', unless by a link that --obey-nofollow drops' : ''}`;
  const { standing, depth, hops, isIn } = place;
  if (standing === 'excluded') return exclusions(options)(url) ?? 'an option of an earlier run excluded it';
  if (standing === 'unlisted')
    return `it matches no --include (${listOf(options.include).map(shownPattern).join(', ')})`;
  if (standing === 'refused') return "the script's follow function refused it";
  if (standing === 'outside') return `it is outside --scope ${options.scope ?? DEFAULTS.scope}`;
  const { maxDepth = Infinity, maxRedirects = DEFAULTS.maxRedirects, maxPages = Infinity, maxPagesPerDomain } = options;
  if (hops > maxRedirects) return `it lies ${hops} redirects away, past --max-redirects ${maxRedirects}`;
  if (!isIn)
    return depth === null
      ? 'only pages without a depth link to it, under --max-depth'
      : `it lies at depth ${depth}, past --max-depth ${maxDepth}`;
  if (place.hasFallenBack) return 'https was not spoken there, so its http URL was crawled instead';
  const { names } = crawl.pageRanks.graph;
  if (maxPagesPerDomain && names.all.filter((page) => domainOf(page) === domainOf(url)).length >= maxPagesPerDomain) {
    return `its domain reached --max-pages-per-domain ${maxPagesPerDomain}`;
  }
  if (names.length >= maxPages) return `the crawl reached --max-pages ${maxPages}`;
  return 'it is still waiting: the crawl is running, was stopped, or reached --max-time';
}

async function verdictOn(url: string, crawl: FinishedCrawl, rows: Map<string, Row>): Promise<string> {
  const place = await crawl.state!.placeOf(url);
  const row = rows.get(url);
  const check = row || place ? undefined : [...rows.values()].find((it) => it.redirectTo === url);
  if (check) return `It was requested only to check ${check.url}, which redirects to it.`;
  if (!row) return `Not crawled: ${ruleAgainst(url, place, crawl)}.`;
  if (row.outcome === 'redirect') return `It redirects to ${chainFrom(url, rows).slice(1).join(', then to ')}.`;
  if (row.outcome === 'checked') return `It is out of scope, and was only checked: status ${row.status}.`;
  if (row.outcome === 'file') return 'It is a file of a type that --accept names. It was downloaded, and has no rank.';
  const detail = place?.detail;
  const cause = row.outcome === 'failed' ? `It failed: ${causeInWords(row)}` : `Not crawled: ${causeInWords(row)}`;
  return `${cause}${detail ? ` (${detail})` : ''}.`;
}

/** The links by which a page is first reached, from the seed on. */
async function chainTo(node: number, crawl: FinishedCrawl): Promise<PageLink[]> {
  const parents = treeParents(crawl);
  const { names } = crawl.pageRanks.graph;
  const chain: PageLink[] = [];
  for (let at = node; at >= 0 && parents[at] !== OUTSIDE_TREE; at = parents[at]!) {
    const [links = []] = parents[at] === ROOT ? [] : await crawl.store.links([names.at(parents[at]!)]);
    chain.push({ url: names.at(at), text: links.find(({ url }) => crawl.targetOf(url) === names.at(at))?.text ?? '' });
  }
  return chain.reverse();
}

export function sourcesOf(node: number, { ranked, scores }: Ranking, options: RankOptions): Explanation['sources'] {
  const damping = options.damping ?? DEFAULTS.damping;
  const [totals, weights] = [new Float64Array(scores.length), new Map<number, number>()];
  ranked.targets().eachEdge((source, target, weight) => {
    totals[source]! += weight;
    if (target === node) weights.set(source, weight);
  });
  const shareOf = (source: number): number =>
    (damping * scores[source]! * weights.get(source)!) / totals[source]! / scores[node]!;
  const sources = [...weights.keys()].filter((source) => shareOf(source) > 0);
  const best = sources.sort((a, b) => shareOf(b) - shareOf(a)).slice(0, SOURCES_SHOWN);
  return best.map((source) => ({ url: ranked.names.at(source), share: shareOf(source) }));
}

/** Its score, and which links counted for it. */
function rankOf(node: number, { pageRanks: pages, options }: FinishedCrawl): string {
  const { graph, counted, standIns, order } = pages;
  if (!pages.hasRank(node)) return `It is ranked as one with ${graph.names.at(standIns![node]!)}.`;
  const flags = rankingFlags(options);
  const score = `Its score is ${pages.printed(node)}, which ranks ${order.indexOf(node) + 1} of ${order.length}${flags && `, with ${flags}`}.`;
  if (options.links !== 'content') return score;
  const [links, kept] = [graph, counted].map((it) => [inDegrees(it)[node], outDegree(it, node)]);
  return `${score} Content links: ${kept![0]} of the ${links![0]} from other pages, and ${kept![1]} of the ${links![1]} to them.`;
}

/** How a URL was reached and where its rank comes from, or what kept it out. */
export async function explain(written: string, crawl: FinishedCrawl): Promise<Explanation> {
  const { store, options } = crawl;
  const rows = await otherRowsOf(crawl);
  const name = new UrlNaming(options, new Folders(options)).nameOf(written);
  const isSpelling = (known: string): boolean => comparable(known) === comparable(name);
  const url = crawl.graph.table.find(name) >= 0 ? name : (crawl.graph.urls.find(isSpelling) ?? name);
  const aliases = new Set([url, ...[...rows.keys()].filter((other) => chainFrom(other, rows).at(-1) === url)]);
  const incoming = (await linksTo(crawl, aliases, LINKS_SHOWN)).filter(({ source }) => source !== url);
  const linksIn = incoming.map(({ source, text = '' }) => ({ url: source, text }));
  const node = crawl.pageRanks.graph.names.indexOf(url);
  const bare = { url, title: '', score: null, place: null, depth: null, chain: [], sources: [], linksIn, linksOut: [] };
  if (node < 0) return { ...bare, verdict: await verdictOn(url, crawl, rows) };

  const { title, depth } = (await store.rows([url]))[0]!;
  const chain = await chainTo(node, crawl);
  const reached =
    chain.length > 0 ? `at depth ${depth}` : 'that no link from a seed reaches; a sitemap or feed led to it';
  const verdict = `A page ${reached}. ${rankOf(node, crawl)}`;
  const linksOut = (await store.links([url]))[0]!
    .slice(0, LINKS_SHOWN)
    .map((link) => ({ url: link.url, text: link.text ?? '' }));
  const { pageRanks: pages } = crawl;
  const rank = pages.hasRank(node) ? { score: Number(pages.printed(node)), place: pages.order.indexOf(node) + 1 } : {};
  return { ...bare, ...rank, depth, title, verdict, chain, sources: sourcesOf(node, pages, options), linksOut };
}
