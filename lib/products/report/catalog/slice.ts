import type { Query, Slice } from './types.js';

/** The rows that a query asks for, as items. Without a `count` that is all of them. */
export function sliced<Row, Item>(
  rows: readonly Row[],
  { start, count }: Query,
  missing: Slice<Item>['missing'],
  itemOf: (row: Row) => Item,
): Slice<Item> {
  const first = Math.max(Number(start) || 0, 0);
  const items = rows.slice(first, count === undefined ? undefined : first + Number(count)).map(itemOf);
  return { items, total: rows.length, missing };
}

export function once<T>(make: () => Promise<T> | T): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= Promise.resolve().then(make));
}

/** Stands for a text in an address. Unlike a place in a list, it holds while the crawl grows. */
export function keyOf(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high + low, 0x85ebca6b) ^ (high >>> 15);
  }
  return ((high >>> 16) * 2 ** 32 + (low >>> 0)).toString(36);
}
