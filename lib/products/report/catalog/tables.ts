import { derived } from '../../../core/collections/lists.js';
import { wordsFor } from '../../../core/http/reasons.js';
import { folded, matcher } from './matching.js';
import { sliced } from './slice.js';
import type { Catalog, DomainRow, Excerpt, OtherRow, Pages, Query, Slice } from './types.js';

export interface PageItem {
  url: string;
  title: string;
  depth: number | null;
  inlinks: number;
  outlinks: number;
  score: number;
  /** Those that `columns` names. */
  facts?: Record<string, string>;
}

/** Gives what a row is sorted by. */
type Keys = Record<string, (row: number) => string | number>;

/** The rows that match `q`, in the order of `sort`: the name of a key, with a `-` for the largest first. */
function chosen(rows: number[], texts: () => string[], keys: Keys, { q, sort = '' }: Query): number[] {
  const matches = matcher(q);
  const all = matches && texts();
  const kept = all ? rows.filter((row) => matches(all[row]!)) : rows;
  const name = sort.replace(/^-/, '');
  if (!Object.hasOwn(keys, name)) return kept;
  const [key, sign] = [keys[name]!, name === sort ? 1 : -1];
  return kept.toSorted((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
}

/** The numbers of the pages, in the order of `pages.csv`. */
export const bestFirst = derived(({ scores }: Pages) =>
  Array.from(scores.keys()).sort((a, b) => scores[b]! - scores[a]! || a - b),
);

export const pageTexts = derived(({ urls, titles }: Pages) =>
  urls.map((url, page) => folded(`${url}\n${titles[page]}`)),
);

export const pageNumbers = derived(({ urls }: Pages) => new Map(urls.map((url, page) => [url, page])));

export function pageItem({ urls, titles, depths, inlinks, outlinks, scores }: Pages, page: number): PageItem {
  return {
    url: urls[page]!,
    title: titles[page]!,
    depth: depths[page]!,
    inlinks: inlinks[page]!,
    outlinks: outlinks[page]!,
    score: scores[page]!,
  };
}

export async function pageList(catalog: Catalog, query: Query): Promise<Slice<PageItem>> {
  const pages = await catalog.pages();
  const keys: Keys = {
    url: (page) => page,
    depth: (page) => pages.depths[page] ?? Infinity,
    in: (page) => pages.inlinks[page]!,
    out: (page) => pages.outlinks[page]!,
    rank: (page) => pages.scores[page]!,
  };
  const facts = query.columns ? await catalog.facts() : null;
  const names = facts?.columns.filter((name) => query.columns!.split('.').includes(name)) ?? [];
  const factOf = (page: number, name: string): string => facts!.rows[page]?.[facts!.columns.indexOf(name)] ?? '';
  for (const name of names)
    keys[name] = (page) => (name === 'words' || name === 'bytes' ? Number : String)(factOf(page, name));
  const factsOf = (page: number): PageItem['facts'] =>
    Object.fromEntries(names.map((name) => [name, factOf(page, name)]));
  const rows = chosen(bestFirst(pages), () => pageTexts(pages), keys, query);
  return sliced(rows, query, pages.total - pages.urls.length, (page) => ({
    ...pageItem(pages, page),
    facts: factsOf(page),
  }));
}

const domainTexts = derived(({ items }: Excerpt<DomainRow>) => items.map(([name]) => folded(name)));

export async function domainList(catalog: Catalog, query: Query): Promise<Slice<DomainRow>> {
  const domains = await catalog.domains();
  const { items, total } = domains;
  const keys: Keys = {
    domain: (row) => items[row]![0],
    pages: (row) => items[row]![1],
    out: (row) => items[row]![2],
    rank: (row) => items[row]![3],
  };
  const rows = chosen(Array.from(items.keys()), () => domainTexts(domains), keys, query);
  return sliced(rows, query, total - items.length, (row) => items[row]!);
}

const otherTexts = derived(({ items }: Excerpt<OtherRow>) =>
  items.map(([url, , , code]) => folded(`${url}\n${code}\n${wordsFor(code)[0]}`)),
);

/** The URLs that are no pages, by `outcome` and `code`. */
export async function otherList(catalog: Catalog, query: Query): Promise<Slice<OtherRow>> {
  const others = await catalog.others();
  const { items, total } = others;
  const isWanted = ([, outcome, , code]: OtherRow): boolean =>
    (!query.outcome || query.outcome === outcome) && (!query.code || query.code === code);
  const wanted = Array.from(items.keys()).filter((row) => isWanted(items[row]!));
  const keys: Keys = { url: (row) => items[row]![0], outcome: (row) => items[row]![1] };
  const rows = chosen(wanted, () => otherTexts(others), keys, query);
  const isFiltered = Boolean(query.outcome || query.code);
  return sliced(rows, query, isFiltered && total > items.length ? 'some' : total - items.length, (row) => items[row]!);
}

export async function seedList(catalog: Catalog, query: Query): Promise<Slice<string>> {
  const { items, total } = await catalog.seeds();
  return sliced(items, query, total - items.length, (url) => url);
}
