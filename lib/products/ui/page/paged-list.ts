import { formatCount } from '../../../core/format.js';
import type { ItemOf, ListName } from '../../report/catalog/lists.js';
import type { Query, Slice } from '../../report/catalog/types.js';
import { changed, go, param } from './address.js';
import { allow, button, type Child, changeDetector, el, empty, redraw, say } from './dom.js';
import type { Source, View } from './source.js';

/** The file that has all of a list, and the option that writes it. */
const FILES: Record<ListName, string> = {
  pages: 'pages.csv',
  details: 'pages.csv',
  seeds: 'pages.csv, at depth 0,',
  domains: 'pagerank_results.csv',
  others: 'pages.csv, or for URLs that were not requested links.csv (--write links),',
  tree: 'tree.txt (--write tree)',
  chain: 'tree.txt (--write tree)',
  groups: 'findings.csv (--write findings)',
  findings: 'findings.csv (--write findings)',
  suggestions: 'suggestions.csv (--write suggestions)',
  linksIn: 'links.csv (--write links)',
  linksOut: 'links.csv (--write links)',
};

export function leftOut(list: ListName, missing: Slice<unknown>['missing']): string {
  if (missing === 0) return '';
  const what =
    missing === 'some'
      ? 'This report is too small to hold everything'
      : `This report leaves out ${formatCount(missing)} more`;
  return `${what}; ${FILES[list]} has the rest.`;
}

interface Paging<Name extends ListName> {
  list: Name;
  /** What the items are, in the plural. */
  noun: string;
  size: number;
  /** The parameter of the address that has the page's number. */
  pageParam?: string;
  bodyClass?: string;
  query: () => Query;
  draw: (items: ItemOf<Name>[], source: Source) => Child;
  onDrawn?: (body: HTMLElement) => void;
  /** What to say where nothing matches. */
  nothing: () => string;
}

/** A list that can be paged to its end, and says what a report has cut from it. */
export function pagedList<Name extends ListName>(paging: Paging<Name>): View {
  const { list, noun, size, pageParam = 'page' } = paging;
  const body = el('div', { class: paging.bodyClass ?? '' });
  const position = el('span', { class: 'position', role: 'status' });
  const rest = el('p', { class: 'note rest' });
  const hasChanged = changeDetector();
  // `opening` is the page that shows while the address names none.
  let [current, last, opening] = [1, 1, 1];
  let latest: object | undefined;

  function turnTo(page: number): void {
    go(changed({ [pageParam]: page === opening ? '' : String(page) }));
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }
  const step = (name: string, to: () => number): HTMLElement =>
    button(name, () => turnTo(to()), { 'aria-label': `${name} ${noun}` });
  const back = [step('First', () => 1), step('Previous', () => current - 1)];
  const onward = [step('Next', () => current + 1), step('Last', () => last)];
  const steps = el('span', { class: 'choices' }, ...back, ...onward);
  const pager = el('div', { class: 'pager' }, position, steps);
  const element = el('div', { class: 'list' }, rest, body, pager);

  return {
    element,
    update(source) {
      const [query, named] = [paging.query(), Math.max(Number.parseInt(param(pageParam), 10) || 0, 0)];
      if (!hasChanged(source, JSON.stringify(query), named)) return;
      const own = (latest = {});
      const load = (page: number): Promise<Slice<ItemOf<Name>>> =>
        source.list(list, { ...query, start: String((page - 1) * size), count: String(size) });
      async function show(): Promise<void> {
        let slice = await load(named || 1);
        const pages = Math.max(Math.ceil(slice.total / size), 1);
        opening = Math.floor(Math.max(slice.sought ?? 0, 0) / size) + 1;
        const wanted = Math.min(named || opening, pages);
        if (wanted !== (named || 1)) slice = await load(wanted);
        if (own !== latest) return;
        const { items, total, missing } = slice;
        [current, last] = [wanted, pages];
        const start = (current - 1) * size;
        redraw(body, total > 0 ? paging.draw(items, source) : missing === 0 && empty(paging.nothing()));
        say(
          position,
          `${formatCount(start + 1)}–${formatCount(start + items.length)} of ${formatCount(total)} ${noun}`,
        );
        say(rest, leftOut(list, missing));
        [pager.hidden, steps.hidden] = [total < 2, pages === 1];
        pager.classList.toggle('paging', pages > 1);
        paging.onDrawn?.(body);
        for (const it of back) allow(it, current > 1);
        for (const it of onward) allow(it, current < last);
      }
      element.setAttribute('aria-busy', 'true');
      void show()
        .catch((fault: Error) => own === latest && redraw(body, el('p', { class: 'error' }, fault.message)))
        .finally(() => own === latest && element.removeAttribute('aria-busy'));
    },
  };
}
