import type { Database } from '../store/sqlite/database.js';

export function hasIndex(db: Database): boolean {
  return db.meta('index') !== undefined;
}

/** A build was cut short, or the crawl has changed since. */
export function isIndexStale(db: Database): boolean {
  return db.meta('index') === 'partial';
}

export function markIndexStale(db: Database): void {
  if (hasIndex(db)) db.setMeta('index', 'partial');
}
