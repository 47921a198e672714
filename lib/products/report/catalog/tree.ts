import { derived, listAt } from '../../../core/collections/lists.js';
import { matcher } from './matching.js';
import { keyOf, sliced } from './slice.js';
import { bestFirst, pageTexts } from './tables.js';
import type { Catalog, Pages, Query, Slice } from './types.js';

const ROOTS = -1;
/** Up to this many roots are open at first. */
const FEW_ROOTS = 3;

export interface TreeLine {
  url: string;
  title: string;
  depth: number;
  children: number;
  /** What opens or closes it, in `toggled`. */
  key: string;
  isOpen: boolean;
  isHit: boolean;
}

const childrenOf = derived((pages: Pages) => {
  const children = new Map<number, number[]>();
  for (const page of bestFirst(pages)) listAt(children, pages.parents[page]!).push(page);
  return children;
});

/**
 * The open part of the tree as a flat list, so neither its size nor its depth matters. With `q` that is the pages that
 * match, and those above them. `toggled` has the keys of the pages that were opened or closed, with dots between.
 */
export async function treeList(catalog: Catalog, query: Query): Promise<Slice<TreeLine>> {
  const pages = await catalog.pages();
  const { urls, titles, parents } = pages;
  const children = childrenOf(pages);
  const roots = children.get(ROOTS) ?? [];
  const toggled = new Set(query.toggled?.split('.'));
  const matches = matcher(query.q);
  const isHit = matches ? pageTexts(pages).map(matches) : [];
  const leadsToHit = new Uint8Array(urls.length);
  for (const [page, is] of isHit.entries())
    for (let at = page; is && at >= 0 && !leadsToHit[at]; at = parents[at]!) leadsToHit[at] = 1;
  const hasHitBelow = (page: number): boolean => children.get(page)?.some((child) => leadsToHit[child]) ?? false;
  const isOpenAtFirst = (page: number): boolean =>
    matches ? hasHitBelow(page) : parents[page] === ROOTS && roots.length <= FEW_ROOTS;
  const isOpen = (page: number): boolean =>
    isOpenAtFirst(page) !== (toggled.size > 0 && toggled.has(keyOf(urls[page]!)));

  const lines: [page: number, depth: number][] = [];
  const stack: typeof lines = [];
  function show(below: number[], areAll: boolean, depth: number): void {
    for (const page of below.toReversed()) if (areAll || leadsToHit[page]) stack.push([page, depth]);
  }
  show(roots, !matches, 0);
  for (let line; (line = stack.pop()); lines.push(line)) {
    const [page, depth] = line;
    if (children.has(page) && isOpen(page)) show(children.get(page)!, !matches || !hasHitBelow(page), depth + 1);
  }
  const slice = sliced(lines, query, pages.total - urls.length, ([page, depth]) => ({
    url: urls[page]!,
    title: titles[page]!,
    depth,
    children: children.get(page)?.length ?? 0,
    key: keyOf(urls[page]!),
    isOpen: isOpen(page),
    isHit: isHit[page] ?? false,
  }));
  return { ...slice, sought: lines.findIndex(([page]) => isHit[page]) };
}
