import { formatCount, rankInWords } from '../../../core/format.js';
import { withoutAnchor } from '../../../core/url/names.js';
import type { ScoreFormat } from '../../../graph/score-format.js';
import type { Explanation } from '../../audit/explanation.js';
import type { Details } from '../../report/catalog/details.js';
import type { LinkItem } from '../../report/catalog/links.js';
import { addressOf, param } from './address.js';
import { type Child, changeDetector, el, note, redraw } from './dom.js';
import { findingLine } from './finding-lines.js';
import { leftOut, pagedList } from './paged-list.js';
import { outsideLink, pageLink, percent, scoreText } from './pieces.js';
import type { Source, View } from './source.js';
import { suggestionLine } from './suggestions.js';
import { fateOf } from './tables.js';

const LINES_AT_ONCE = 20;

/** As the crawl names it, however it was typed into the address. */
function urlParam(): string {
  const written = param('url');
  return URL.canParse(written) ? withoutAnchor(new URL(written).href) : written;
}

function pairs(entries: [name: string, value: string][]): HTMLElement {
  return el('dl', {}, ...entries.flatMap(([name, value]) => [el('dt', {}, name), el('dd', {}, value || 'none')]));
}

function figuresOf(
  { score, place, total, depth, inlinks, outlinks }: NonNullable<Details['page']>,
  format: ScoreFormat,
): HTMLElement {
  return pairs([
    ['Rank', score < 0 ? '' : rankInWords(score, total)],
    ['Score', scoreText(score, format)],
    ['Place', score < 0 ? '' : `${formatCount(place)} of ${formatCount(total)}`],
    ['Depth', String(depth ?? '')],
    ['Pages that link to it', formatCount(inlinks)],
    ['Pages that it links to', formatCount(outlinks)],
  ]);
}

function factsOf(facts: Details['facts']): Child[] {
  const heading = el('h3', {}, 'Facts');
  if (facts === 'not read') return [heading, note('Not read without --audit.')];
  return [heading, facts === 'cut' ? note('This report leaves them out; facts.csv has them.') : pairs(facts)];
}

function sourcesOf({ sources }: Explanation): Child[] {
  const lines = sources.map(({ url, share }) =>
    el('li', {}, el('span', { class: 'share' }, percent(share)), pageLink(url)),
  );
  return lines.length > 0 ? [el('h3', {}, 'Most of its rank comes from'), el('ul', {}, ...lines)] : [];
}

async function describe(url: string, source: Source): Promise<[head: Child[], middle: Child[]]> {
  const [{ items, missing }, why] = await Promise.all([source.list('details', { url }), source.server?.why(url)]);
  const { page = null, other = null, facts = [] } = items[0] ?? {};
  const heading = [
    el('h2', {}, page ? page.title || 'No title' : 'Not a page of the crawl'),
    el('p', {}, outsideLink(url)),
  ];
  // The server knows the very rule that kept a URL out.
  const rule = why && (!other || ['skipped', 'unchecked', 'left out'].includes(other[1])) ? why.verdict : '';
  const fate = [other && fateOf(other), note(rule), note(leftOut('details', missing))];
  if (!page) return [[...heading, el('div', { class: other?.[1] === 'asset' ? 'asset' : '' }, ...fate)], []];
  const inTree =
    page.depth !== null && el('p', {}, el('a', { href: addressOf('tree', { q: `url:${url}` }) }, 'Show in the tree'));
  return [
    [...heading, figuresOf(page, source.summary.formats.pages), inTree],
    [...factsOf(facts), ...(why ? sourcesOf(why) : [])],
  ];
}

function linkList(list: 'chain' | 'linksIn' | 'linksOut', pageParam: string, noun: string, nothing: string): View {
  const line = ({ source, target, text, isUncounted }: LinkItem): HTMLElement =>
    el(
      'li',
      {},
      pageLink(list === 'linksIn' ? source : target),
      Boolean(text) && el('q', {}, text!),
      isUncounted === true && el('span', { class: 'badge' }, 'carries no rank'),
    );
  return pagedList({
    list,
    noun,
    pageParam,
    size: LINES_AT_ONCE,
    query: () => ({ url: urlParam() }),
    nothing: () => nothing,
    draw: (items) => el('ul', { class: list === 'chain' ? 'chain' : '' }, ...items.map(line)),
  });
}

/** All that is known of the URL in the address. */
export function details(): View {
  const lists = {
    'Path from a seed': linkList('chain', 'path', 'steps', 'No link from a seed leads here.'),
    Findings: pagedList({
      list: 'findings',
      noun: 'findings',
      pageParam: 'found',
      size: LINES_AT_ONCE,
      query: () => ({ url: urlParam() }),
      nothing: () => 'None, by the checks that were made.',
      draw: (items, { summary }) => el('ul', { class: 'references' }, ...items.map((it) => findingLine(it, summary))),
    }),
    'Links to add': pagedList({
      list: 'suggestions',
      noun: 'links to add',
      pageParam: 'add',
      size: LINES_AT_ONCE / 4,
      query: () => ({ url: urlParam() }),
      nothing: () => 'None were found.',
      draw: (items) => el('ul', { class: 'references suggestions' }, ...items.map((it) => suggestionLine(it))),
    }),
    'Links in': linkList('linksIn', 'in', 'links in', 'None.'),
    'Links out': linkList('linksOut', 'out', 'links out', 'None.'),
  };
  const sections = Object.entries(lists).map(([name, { element }]) =>
    el(
      'section',
      { class: name === 'Findings' || name === 'Links to add' ? '' : 'of-links' },
      el('h3', {}, name),
      element,
    ),
  );
  const [head, middle] = [el('div'), el('div')];
  const hasChanged = changeDetector();
  return {
    element: el('div', {}, head, ...sections.toSpliced(2, 0, middle)),
    update(source) {
      const url = urlParam();
      lists['Links to add'].element.parentElement!.hidden = source.summary.whyNoSuggestions !== null;
      for (const list of Object.values(lists)) list.update(source);
      if (!hasChanged(source, url)) return;
      void describe(url, source)
        .catch((fault: Error): [Child[], Child[]] => [[el('p', { class: 'error' }, fault.message)], []])
        .then((parts) => url === urlParam() && [head, middle].forEach((it, at) => redraw(it, ...parts[at]!)));
    },
  };
}

/** Where the seeds land. */
export function seeds(): View {
  const list = pagedList({
    list: 'seeds',
    noun: 'seeds',
    pageParam: 'in',
    size: 100,
    query: () => ({}),
    nothing: () => 'None.',
    draw: (urls) => el('ul', {}, ...urls.map((url) => el('li', {}, pageLink(url)))),
  });
  return { element: el('div', {}, el('h2', {}, 'Seeds'), list.element), update: (source) => list.update(source) };
}
