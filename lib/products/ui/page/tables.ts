import { formatCount } from '../../../core/format.js';
import { wordsFor } from '../../../core/http/reasons.js';
import type { ItemOf } from '../../report/catalog/lists.js';
import type { OtherRow, Summary } from '../../report/catalog/types.js';
import { addressOf, changed, go, param, params } from './address.js';
import { type Choices, type Control, choiceFilter, textFilter, checkboxes } from './controls.js';
import { button, type Child, el, note } from './dom.js';
import { pagedList } from './paged-list.js';
import { advice, happened, pageLink, scoreText, titled, rankText } from './pieces.js';
import type { View } from './source.js';

interface Column<Item> {
  heading: string;
  /** The list's name for its order. */
  key?: string;
  cell(item: Item, summary: Summary): Child;
  class?: 'text' | 'reason' | 'fact';
}

type Filters = Record<string, [control: Control, choices?: (summary: Summary) => Choices]>;

/** A table that sorts and filters. `order` is that in which its list comes. */
function table<Name extends 'pages' | 'domains' | 'others'>(
  list: Name,
  noun: string,
  order: string,
  columnsNow: () => Column<ItemOf<Name>>[],
  more: Filters = {},
): View {
  const filters: Filters = { q: [textFilter('q', `Filter ${noun}`)], ...more };

  function heading({
    heading,
    key,
    class: kind = 'number' as const,
  }: Omit<Column<never>, 'class'> & { class?: string }): HTMLElement {
    if (!key) return el('th', { scope: 'col', class: kind }, heading);
    const sort = param('sort') || order;
    const state = sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : 'none';
    const isUpNext = state === 'none' ? kind !== 'number' || key === 'depth' : state === 'descending';
    const resort = (): void => go(changed({ sort: isUpNext ? key : `-${key}`, page: '' }));
    return el('th', { scope: 'col', class: kind, 'aria-sort': state }, button(heading, resort));
  }

  const rows = pagedList({
    list,
    noun,
    size: 50,
    query: () => params('sort', ...Object.keys(filters)),
    nothing: () =>
      Object.keys(filters).some((name) => name !== 'columns' && param(name))
        ? `No ${noun} match that filter.`
        : `No ${noun}.`,
    draw(items, { summary }) {
      const columns = columnsNow();
      const row = (item: ItemOf<Name>): HTMLElement =>
        el(
          'tr',
          {},
          ...columns.map((it) =>
            el('td', { class: it.class ?? 'number', 'data-heading': it.heading }, it.cell(item, summary)),
          ),
        );
      const head = el('thead', {}, el('tr', {}, ...columns.map(heading)));
      return el(
        'div',
        { class: 'card flush' },
        el('table', { class: 'grid' }, head, el('tbody', {}, ...items.map(row))),
      );
    },
  });
  const controls = Object.values(filters);
  return {
    element: el('div', {}, el('div', { class: 'fields' }, ...controls.map(([it]) => it.element)), rows.element),
    update(source) {
      for (const [control, choices] of controls) control.update(choices?.(source.summary));
      rows.update(source);
    },
  };
}

const FACT_HEADINGS: Record<string, string> = {
  indexable: 'Indexable',
  canonical: 'Canonical URL',
  robots: 'Robots',
  description: 'Description',
  h1: 'Heading',
  lang: 'Language',
  words: 'Words',
  bytes: 'Bytes',
};

export function pagesTable(): View {
  const factColumn = (name: string): Column<ItemOf<'pages'>> => ({
    heading: FACT_HEADINGS[name]!,
    key: name,
    class: name === 'words' || name === 'bytes' ? undefined : 'fact',
    cell: ({ facts }) =>
      (name === 'indexable' ? facts![name]?.replace('true', 'yes').replace('false', 'no') : facts![name]) ?? '',
  });
  const chosen = (): string[] =>
    Object.keys(FACT_HEADINGS).filter((name) => param('columns').split('.').includes(name));
  const offered = ({ factColumns }: Summary): Choices => factColumns.map((name) => [name, FACT_HEADINGS[name]!]);
  return table(
    'pages',
    'pages',
    '-rank',
    () => [
      { heading: 'Page', key: 'url', class: 'text', cell: ({ url, title }) => titled(url, title) },
      { heading: 'Depth', key: 'depth', cell: ({ depth }) => String(depth ?? 'none') },
      { heading: 'In', key: 'in', cell: ({ inlinks }) => formatCount(inlinks) },
      { heading: 'Out', key: 'out', cell: ({ outlinks }) => formatCount(outlinks) },
      { heading: 'Rank', key: 'rank', cell: ({ score }, summary) => rankText(score, summary) },
      ...chosen().map(factColumn),
    ],
    { columns: [checkboxes('columns', 'Also show'), offered] },
  );
}

/** The pages of a domain, or else what is known of its URLs. */
function domainAddress(domain: string, pages: number, { groupsBySite }: Summary): string {
  return addressOf(pages > 0 ? 'pages' : 'urls', { q: `site:${groupsBySite ? '*.' : ''}${domain}` });
}

export function domainsTable(): View {
  return table('domains', 'domains', '-rank', () => [
    {
      heading: 'Domain',
      key: 'domain',
      class: 'text',
      cell: ([name, pages], summary) => el('a', { href: domainAddress(name, pages, summary) }, name),
    },
    { heading: 'Pages', key: 'pages', cell: (row) => formatCount(row[1]) },
    { heading: 'Out', key: 'out', cell: (row) => formatCount(row[2]) },
    { heading: 'Rank', key: 'rank', cell: (row, { formats }) => scoreText(row[3], formats.domains) },
  ]);
}

/** What became of a URL that is no page. */
export function fateOf([, outcome, status, code, redirectTo, bytes]: OtherRow): HTMLElement {
  if (code !== '') return el('div', {}, happened(code), advice(wordsFor(code)[1]));
  if (outcome === 'redirect') return note(`Status ${status}: it redirects to `, pageLink(redirectTo!));
  if (outcome === 'file') return note('It is a file of an accepted type, and was downloaded.');
  if (outcome === 'asset')
    return note(
      `Pages load it, and it answers with status ${status}${bytes ? ` and ${formatCount(Math.ceil(bytes / 1000))} kB` : ''}.`,
    );
  if (outcome === 'checked') return note(`It is on another site, and answers with status ${status}.`);
  return outcome === 'unchecked'
    ? note('Not requested: the crawl has not come this far. If it has ended, raise its limit or resume it.')
    : note('Not requested: it is out of scope, or a pattern leaves it out.');
}

export function othersTable(): View {
  const outcomes = ({ outcomes }: Summary): Choices => [
    ...Object.entries(outcomes).flatMap(
      ([name, count]): Choices => (name === 'ok' ? [] : [[name, `${name} (${formatCount(count)})`]]),
    ),
    ['asset', 'asset'],
    ['unchecked', 'unchecked'],
    ['left out', 'left out'],
  ];
  return table(
    'others',
    'URLs',
    '',
    () => [
      { heading: 'URL', key: 'url', class: 'text', cell: (row) => el('div', {}, pageLink(row[0]), fateOf(row)) },
      { heading: 'Outcome', key: 'outcome', class: 'reason', cell: (row) => row[1] },
    ],
    {
      outcome: [choiceFilter('outcome', 'Outcome', 'All outcomes'), outcomes],
      code: [
        choiceFilter('code', 'Reason', 'All reasons'),
        ({ codes }) => codes.map(([code, count]) => [code, `${code} (${formatCount(count)})`]),
      ],
    },
  );
}
