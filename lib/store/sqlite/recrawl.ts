import { RETRY_INTERVAL_MS } from './schedule.js';
import type { SqliteStore } from './sqlite-store.js';

export type Change = 'new' | 'changed' | 'gone';

/** The share of its interval that a URL waits. */
export type ShareOf = (url: string) => number;

type Timing = [
  id: number,
  url: string,
  redirectId: number | null,
  fetchedAt: number,
  intervalMs: number,
  failingSince: number | null,
];

function* dueTimes(
  store: SqliteStore,
  shareOf: ShareOf,
): Generator<{ id: number; url: string; isRedirect: boolean; dueAt: number }> {
  const sql =
    'SELECT id, url, redirect_id, fetched_at, interval_ms, failing_since FROM crawled WHERE id > ? ORDER BY id LIMIT 1024';
  for (const rows of store.db.paged<Timing>(sql, 0)) {
    for (const [id, url, redirectId, fetchedAt, intervalMs, failingSince] of rows) {
      const waitMs = failingSince === null ? intervalMs * shareOf(url) : RETRY_INTERVAL_MS;
      yield { id, url, isRedirect: redirectId !== null, dueAt: fetchedAt + waitMs };
    }
  }
}

export function nextDueAt(store: SqliteStore, shareOf: ShareOf): number {
  let next = Infinity;
  for (const { dueAt } of dueTimes(store, shareOf)) next = Math.min(next, dueAt);
  return next;
}

/** Queues what is due by `dueBy`. After a recrawl that was cut short, changes still count from the start of that one. */
export function beginRecrawl(store: SqliteStore, dueBy: number, shareOf: ShareOf): void {
  const { db } = store;
  db.transaction(() => {
    if (db.meta('recrawlStartedAt') === undefined) {
      db.exec("INSERT INTO pages_before SELECT id, content_hash FROM crawled WHERE outcome = 'ok'");
    }
    db.setMeta('recrawlStartedAt', Date.now());
    for (const due of dueTimes(store, shareOf)) if (due.dueAt <= dueBy) store.revisits.push(due, due.isRedirect);
  });
  store.phase = 'revisit';
}

/** `hasReadSitemaps` says that every sitemap and feed was read, so that what none of them named is no longer listed. */
export function endRevisits(store: SqliteStore, hasReadSitemaps: boolean): void {
  const { db } = store;
  db.transaction(() => {
    const startedAt = db.meta<number>('recrawlStartedAt')!;
    if (hasReadSitemaps && db.run('DELETE FROM listings WHERE seen_at < ?', startedAt) > 0)
      db.setMeta('needsTracing', true);
  });
  store.phase = 'follow-up';
}

/** How the pages differ from those before the recrawl, by URL. */
export function changesOf({ db }: SqliteStore): [url: string, change: Change][] {
  return db.all(`
    SELECT url, iif(b.id IS NULL, 'new', 'changed') FROM crawled c LEFT JOIN pages_before b USING (id)
      WHERE outcome = 'ok' AND c.content_hash IS NOT b.content_hash
    UNION ALL
    SELECT url, 'gone' FROM pages_before b JOIN urls USING (id)
      WHERE NOT EXISTS (SELECT 1 FROM crawled c WHERE c.id = b.id AND outcome = 'ok')
    ORDER BY 1`);
}

/** Forgets the changes, which have been reported, and the results that nothing leads to any more. */
export function endRecrawl(store: SqliteStore): void {
  const { db } = store;
  const left = 'SELECT id FROM urls WHERE is_settled AND NOT is_in';
  db.transaction(() => {
    db.exec(`DELETE FROM results WHERE id IN (${left}); DELETE FROM bodies WHERE id IN (${left});
      UPDATE urls SET is_settled = 0 WHERE id IN (${left}); DELETE FROM pages_before`);
    db.setMeta('recrawlStartedAt', undefined);
  });
  store.urls.forget();
  store.phase = 'crawl';
}
