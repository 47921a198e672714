// What the summary says of a crawl's shape, where that is likely to skew the ranks.
import { slices } from '../core/collections/lists.js';
import { formatCount } from '../core/format.js';
import { domainOf, withoutQuery } from '../core/url/names.js';
import type { FinishedCrawl } from '../crawl/finished/finished-crawl.js';
import { inDegrees } from '../graph/storage/digraph.js';

const FEWEST_FOR_TEMPLATE = 20;
const TEMPLATE_SHARE = 0.15;
const FEWEST_COPIES = 10;
const COPY_SHARE = 0.1;
/** Of each parameter, this many URLs are compared by their titles. */
const COMPARED = 200;
const MOST_NAMED = 3;

/** Pages that most others link to are likely to be in the site's menus. */
export function templateHint({ pageRanks: { graph, scores }, options }: FinishedCrawl): string[] {
  const inlinks = inDegrees(graph);
  const nodes =
    scores.length < FEWEST_FOR_TEMPLATE ? [] : [...inlinks.keys()].filter((node) => inlinks[node]! > scores.length / 2);
  const share = nodes.reduce((sum, node) => sum + scores[node]!, 0);
  if (options.links === 'content' || nodes.length < 2 || share < TEMPLATE_SHARE) return [];
  const found = `${formatCount(nodes.length)} pages that most others link to hold ${Math.round(100 * share)}% of the rank.`;
  return [`${found} To rank without menus and footers, use --links content.`];
}

/** For each parameter, how many pages are also a page without it, and some of those pairs. */
function twinsByParameter({ graph }: FinishedCrawl): Map<string, { count: number; pairs: string[] }> {
  const twins = new Map<string, { count: number; pairs: string[] }>();
  for (const id of graph.pageIds.view()) {
    const url = graph.table.nameOf(id);
    const fields = /^[^#]*?\?([^#]*)/.exec(url)?.[1]!.split('&') ?? [];
    for (const name of new Set(fields.map((field) => field.split('=', 1)[0]!))) {
      const rest = fields.filter((field) => field.split('=', 1)[0] !== name).join('&');
      const bare = withoutQuery(url) + (rest && `?${rest}`);
      const bareId = graph.table.find(bare);
      if (bareId < 0 || !graph.isPage(bareId) || !/^[\w.%-]+$/.test(name)) continue;
      const found = twins.get(name) ?? twins.set(name, { count: 0, pairs: [] }).get(name)!;
      if (found.count++ < COMPARED) found.pairs.push(url, bare);
    }
  }
  return twins;
}

/** The titles have to agree too, or `?id=5` would count as a copy of the front page. */
export async function parameterHints(crawl: FinishedCrawl): Promise<string[]> {
  const total = crawl.graph.pageIds.length;
  const frequent = [...twinsByParameter(crawl)]
    .filter(([, { count }]) => count >= Math.max(FEWEST_COPIES, total * COPY_SHARE))
    .sort(([a, first], [b, second]) => second.count - first.count || (a < b ? -1 : 1));
  const hints: string[] = [];
  for (const [name, { count, pairs }] of frequent.slice(0, MOST_NAMED)) {
    const titles = (await crawl.store.rows(pairs)).map(({ title }) => title);
    if ([...slices(titles, 2)].filter(([a, b]) => a === b).length < pairs.length / 4) continue;
    hints.push(
      `${formatCount(count)} of ${formatCount(total)} pages differ from another only by the parameter "${name}". If they are copies, --ignore-param ${name} drops it.`,
    );
  }
  return hints;
}

/** A link counts for the domain where its redirects end. That is known only for URLs that were requested. */
export function movedDomainHints({ graph, options }: FinishedCrawl): string[] {
  const { redirectTargets, table } = graph;
  const moves = new Map<string, { to: string; unasked: number } | null>();
  for (let id = 0; id < redirectTargets.length; id++) {
    if (redirectTargets[id] === id) continue;
    const [from, to] = [domainOf(table.nameOf(id)), domainOf(table.nameOf(redirectTargets[id]!))];
    moves.set(from, from !== to && (!moves.has(from) || moves.get(from)?.to === to) ? { to, unasked: 0 } : null);
  }
  if (![...moves.values()].some(Boolean)) return [];
  const isLinked = new Uint8Array(redirectTargets.length);
  graph.eachWrittenLink((_, target) => (isLinked[target] = 1));
  for (let id = 0; id < redirectTargets.length; id++) {
    const from = domainOf(table.nameOf(id));
    const move = moves.get(from);
    if (move && graph.isPage(id)) moves.delete(from);
    else if (move && redirectTargets[id] === id) move.unasked += isLinked[id]!;
  }
  const apart = [...moves].flatMap(([from, move]) => (move?.unasked ? { from, ...move } : []));
  apart.sort((a, b) => b.unasked - a.unasked || (a.from < b.from ? -1 : 1));
  const others = apart.length > 1 ? ` The same holds for ${formatCount(apart.length - 1)} more.` : '';
  const remedy = options.maxDepth === undefined ? '' : ' A larger --max-depth requests them.';
  return apart
    .slice(0, 1)
    .map(
      ({ from, to, unasked }) =>
        `${from} redirects to ${to}, yet the two are ranked apart: a link counts for where it ends only once its URL has been requested, and ${formatCount(unasked)} at ${from} ${unasked === 1 ? 'was' : 'were'} not.${remedy}${others}`,
    );
}
