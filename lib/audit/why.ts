import { Folders } from '../folder/folder.js';
import { exclusions, shownPattern } from '../frontier/link-rules.js';
import { UrlNaming } from '../frontier/url-naming.js';
import { outDegree, targetsOf } from '../graph/digraph.js';
import { type AnyOptions, DEFAULTS } from '../options/options.js';
import { listOf } from '../options/rules.js';
import { nodeOf, OUTSIDE_TREE, ROOT } from '../results/link-tree.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import type { Place, StateReader } from '../store/sql/reader.js';
import { domainOf } from '../url/names.js';
import type { Explanation, PageLink } from './explanation.js';
import type { LinkTargets } from './link-targets.js';
import { causeInWords } from './verdict.js';

const SOURCES_SHOWN = 10;
const LINKS_SHOWN = 200;

/** A stored crawl with all that an explanation draws on. */
export interface Analysis {
  state: StateReader;
  options: AnyOptions;
  crawl: RankedCrawl;
  targets: LinkTargets;
  parents: Int32Array;
}

/** The rule that kept out a URL which has no row. */
function ruleAgainst(url: string, place: Place | undefined, { options, crawl }: Analysis): string {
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
  const { names } = crawl.pages.graph;
  if (maxPagesPerDomain && names.filter((page) => domainOf(page) === domainOf(url)).length >= maxPagesPerDomain) {
    return `its domain reached --max-pages-per-domain ${maxPagesPerDomain}`;
  }
  if (names.length >= maxPages) return `the crawl reached --max-pages ${maxPages}`;
  return 'it is still waiting: the crawl is running, was stopped, or reached --max-time';
}

async function verdictOn(url: string, analysis: Analysis): Promise<string> {
  const place = await analysis.state.placeOf(url);
  const row = analysis.targets.rows.get(url);
  const check = row || place ? undefined : [...analysis.targets.rows.values()].find((it) => it.redirectTo === url);
  if (check) return `It was requested only to check ${check.url}, which redirects to it.`;
  if (!row) return `Not crawled: ${ruleAgainst(url, place, analysis)}.`;
  if (row.outcome === 'redirect')
    return `It redirects to ${analysis.targets.chainFrom(url).slice(1).join(', then to ')}.`;
  if (row.outcome === 'checked') return `It is out of scope, and was only checked: status ${row.status}.`;
  const detail = place?.detail;
  const cause = row.outcome === 'failed' ? `It failed: ${causeInWords(row)}` : `Not crawled: ${causeInWords(row)}`;
  return `${cause}${detail ? ` (${detail})` : ''}.`;
}

/** The links by which a page is first reached, from the seed on. */
async function chainTo(node: number, { state, crawl, targets, parents }: Analysis): Promise<PageLink[]> {
  const { names } = crawl.pages.graph;
  const chain: PageLink[] = [];
  for (let at = node; at >= 0 && parents[at] !== OUTSIDE_TREE; at = parents[at]!) {
    const [links = []] = parents[at] === ROOT ? [] : await state.links([names[parents[at]!]!]);
    chain.push({ url: names[at]!, text: links.find(({ url }) => targets.endOf(url) === names[at])?.text ?? '' });
  }
  return chain.reverse();
}

function sourcesOf(node: number, { crawl: { pages }, options }: Analysis): Explanation['sources'] {
  const { graph, scores } = pages;
  const damping = options.damping ?? DEFAULTS.damping;
  const sources = graph.names.flatMap((url, source) =>
    targetsOf(graph, source).includes(node)
      ? [{ url, share: (damping * scores[source]!) / outDegree(graph, source) / scores[node]! }]
      : [],
  );
  return sources.sort((a, b) => b.share - a.share).slice(0, SOURCES_SHOWN);
}

/** How a URL was reached and where its rank comes from, or what kept it out. */
export async function explain(written: string, analysis: Analysis): Promise<Explanation> {
  const { state, crawl, targets, parents, options } = analysis;
  const url = new UrlNaming(options, new Folders(options.folders)).nameOf(written);
  const aliases = new Set([url, ...[...targets.rows.keys()].filter((other) => targets.endOf(other) === url)]);
  const incoming = (await targets.linksTo(aliases, LINKS_SHOWN)).filter(({ source }) => source !== url);
  const linksIn = incoming.map(({ source, text = '' }) => ({ url: source, text }));
  const node = nodeOf(crawl.pages.graph.names, url);
  if (node < 0)
    return { url, title: '', verdict: await verdictOn(url, analysis), chain: [], sources: [], linksIn, linksOut: [] };

  const { title, depth } = (await state.rows([url]))[0]!;
  const place = `${crawl.pages.order.indexOf(node) + 1} of ${crawl.pages.order.length}`;
  const reached =
    parents[node] === OUTSIDE_TREE
      ? 'that no link from a seed reaches; a sitemap or feed led to it'
      : `at depth ${depth}`;
  const verdict = `A page ${reached}. Its score is ${crawl.pages.printed(node)}, which ranks ${place}.`;
  const linksOut = (await state.links([url]))[0]!
    .slice(0, LINKS_SHOWN)
    .map((link) => ({ url: link.url, text: link.text ?? '' }));
  return {
    url,
    title,
    verdict,
    chain: await chainTo(node, analysis),
    sources: sourcesOf(node, analysis),
    linksIn,
    linksOut,
  };
}
