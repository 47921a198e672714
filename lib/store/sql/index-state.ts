import { type Query, readMeta, type Sql, writeMeta } from './sql.js';

/** `partial` when a build was cut short, or the crawl has changed since. Undefined without an index. */
export type IndexState = 'partial' | 'complete';

export function indexState(query: Query): Promise<IndexState | undefined> {
  return readMeta(query, 'index');
}

export function setIndexState(query: Query, state: IndexState): Promise<void> {
  return writeMeta(query, 'index', state);
}

export async function markIndexStale({ query }: Sql): Promise<void> {
  if (await indexState(query)) await setIndexState(query, 'partial');
}
