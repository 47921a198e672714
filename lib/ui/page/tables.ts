import type { DomainItem, Excerpt, PageItem, ReportData } from '../../audit/report-data.js';
import { button, count, el, empty, leftOut, pageLink, percent, redraw, type View } from './dom.js';

const ROWS_AT_ONCE = 100;

interface Column<Item> {
  heading: string;
  key(item: Item): string | number;
  /** A column without this holds a count. */
  cell?(item: Item): Node | string;
  isText?: boolean;
}

/** A table that sorts and filters. The last column is the rank, and orders it at first. */
function table<Item extends unknown[]>(
  noun: string,
  pick: (data: ReportData) => Excerpt<Item>,
  columns: Column<Item>[],
): View {
  let all: Excerpt<Item> = { items: [], total: 0 };
  let order = { column: columns.at(-1)!, sign: -1 };
  let shown = ROWS_AT_ONCE;
  const filter = el('input', { type: 'search', placeholder: `Filter ${noun}`, 'aria-label': `Filter ${noun}` });
  const note = el('p', { class: 'note', role: 'status' });
  const body = el('div');
  const classOf = (column: Column<Item>): string => (column.isText ? 'text' : 'number');

  function heading(column: Column<Item>): HTMLElement {
    const sort = column !== order.column ? 'none' : order.sign > 0 ? 'ascending' : 'descending';
    const resort = (): void => {
      order = { column, sign: column === order.column ? -order.sign : column.isText ? 1 : -1 };
      draw();
    };
    return el('th', { scope: 'col', class: classOf(column), 'aria-sort': sort }, button(column.heading, resort));
  }

  function draw(): void {
    const wanted = filter.value.trim().toLowerCase();
    const items = all.items.filter((item) =>
      item.some((value) => typeof value === 'string' && value.toLowerCase().includes(wanted)),
    );
    const { column, sign } = order;
    items.sort((a, b) => sign * (Number(column.key(a) > column.key(b)) - Number(column.key(a) < column.key(b))));
    const cell = (item: Item, of: Column<Item>): HTMLElement =>
      el('td', { class: classOf(of) }, of.cell?.(item) ?? count(of.key(item) as number));
    const rows = items.slice(0, shown).map((item) => el('tr', {}, ...columns.map((of) => cell(item, of))));
    const grid = el(
      'table',
      { class: 'grid' },
      el('thead', {}, el('tr', {}, ...columns.map(heading))),
      el('tbody', {}, ...rows),
    );
    const more = (): void => {
      shown += 5 * ROWS_AT_ONCE;
      draw();
    };
    note.textContent = `Showing ${count(rows.length)} of ${count(items.length)}. ${leftOut(all, noun)}`;
    const nothing = wanted ? `No ${noun} match that filter.` : `No ${noun} yet.`;
    redraw(
      body,
      rows.length > 0 ? el('div', { class: 'card flush' }, grid) : empty(nothing),
      items.length > shown && button('Show more', more, { class: 'more' }),
    );
  }

  filter.addEventListener('input', () => {
    shown = ROWS_AT_ONCE;
    draw();
  });
  return {
    element: el('div', {}, el('div', { class: 'toolbar' }, filter, note), body),
    update(data) {
      all = pick(data);
      draw();
    },
  };
}

export function pagesTable(): View {
  return table<PageItem>('pages', (data) => data.pages, [
    {
      heading: 'Page',
      isText: true,
      key: ([url]) => url,
      cell: ([url, title]) => el('div', {}, el('div', { class: 'title' }, title), pageLink(url)),
    },
    { heading: 'Depth', key: (item) => item[2] ?? Infinity, cell: (item) => String(item[2] ?? 'none') },
    { heading: 'In', key: (item) => item[3] },
    { heading: 'Out', key: (item) => item[4] },
    { heading: 'Rank', key: (item) => item[5], cell: (item) => percent(item[5]) },
  ]);
}

export function domainsTable(): View {
  return table<DomainItem>('domains', (data) => data.domains, [
    { heading: 'Domain', isText: true, key: ([name]) => name, cell: ([name]) => name },
    { heading: 'Pages', key: (item) => item[1] },
    { heading: 'Out', key: (item) => item[2] },
    { heading: 'Rank', key: (item) => item[3], cell: (item) => percent(item[3]) },
  ]);
}
