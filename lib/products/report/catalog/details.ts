import { sliced } from './slice.js';
import { bestFirst, type PageItem, pageItem, pageNumbers } from './tables.js';
import type { Catalog, OtherRow, Query, Slice } from './types.js';

export interface Details {
  /** With its place by rank, from 1, and how many pages the crawl has. */
  page: (PageItem & { place: number; total: number }) | null;
  other: OtherRow | null;
  facts: [name: string, value: string][] | 'not read' | 'cut';
}

/** One item for a `url` that the catalog knows, and none for any other. */
export async function details(catalog: Catalog, query: Query): Promise<Slice<Details>> {
  const pages = await catalog.pages();
  const number = pageNumbers(pages).get(query.url ?? '');
  if (number === undefined) {
    const { items, total } = await catalog.others();
    const found = items.filter(([url]) => url === query.url);
    const isCut = total > items.length || pages.total > pages.urls.length;
    return sliced(found, {}, isCut && found.length === 0 ? 'some' : 0, (other) => ({ page: null, other, facts: [] }));
  }
  const facts = await catalog.facts();
  const cells = facts?.rows[number]?.map((value, at): [string, string] => [facts.columns[at]!, value]);
  const page = { ...pageItem(pages, number), place: bestFirst(pages).indexOf(number) + 1, total: pages.total };
  return { items: [{ page, other: null, facts: cells ?? (facts ? 'cut' : 'not read') }], total: 1, missing: 0 };
}
