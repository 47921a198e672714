import { isUnanswered } from '../../core/http/evidence.js';
import { RETRY_INTERVAL_MS } from '../revisit-intervals.js';
import { paged, readMeta, type Sql, writeMeta } from './sql.js';
import { requeueStaged } from './staged.js';
import type { Revisit, StateStore } from './state-store.js';

/** The share of its interval that a URL waits. */
export type ShareOf = (url: string) => number;

type Timing = [
  id: number,
  url: string,
  redirectId: number | null,
  fetchedAt: number,
  intervalMs: number,
  failingSince: number | null,
  status: number | null,
  reason: string | null,
  detail: string | null,
];

interface Due extends Revisit {
  dueAt: number;
  isUnanswered: boolean;
}

async function* dueTimes({ sql }: StateStore, shareOf: ShareOf): AsyncGenerator<Due[]> {
  const statement = `SELECT id, url, redirect_id, fetched_at, interval_ms, failing_since, status, reason, detail
    FROM crawled WHERE id > $1 ORDER BY id LIMIT 4096`;
  for await (const rows of paged<Timing>(sql.query, statement)) {
    yield rows.map(([id, url, redirectId, fetchedAt, intervalMs, failingSince, status, reason, detail]) => {
      const waitMs = failingSince === null ? intervalMs * shareOf(url) : RETRY_INTERVAL_MS;
      return {
        id,
        url,
        isRedirect: redirectId !== null,
        dueAt: fetchedAt + waitMs,
        isUnanswered: isUnanswered({ status, reason, detail }),
      };
    });
  }
}

export async function nextDueAt(store: StateStore, shareOf: ShareOf): Promise<number> {
  let next = Infinity;
  for await (const batch of dueTimes(store, shareOf)) next = Math.min(next, ...batch.map(({ dueAt }) => dueAt));
  return next;
}

/** Queues what is due by `dueBy`, and what got no answer. After a recrawl that was cut short, changes still count from the start of that one. */
export async function beginRecrawl(store: StateStore, dueBy: number, shareOf: ShareOf): Promise<void> {
  await store.sql.atomically(async (query) => {
    if ((await readMeta(query, 'recrawlStartedAt')) === undefined)
      await query(`INSERT INTO pages_before SELECT id, content_hash, content_digest, title
        FROM results JOIN urls USING (id) WHERE is_in AND outcome = 'ok'`);
    await writeMeta(query, 'recrawlStartedAt', Date.now());
    await query('UPDATE resources SET is_due = TRUE');
  });
  await requeueStaged(store);
  for await (const batch of dueTimes(store, shareOf))
    await store.queueRevisits(batch.filter((due) => due.dueAt <= dueBy || due.isUnanswered));
  store.phase = 'revisit';
}

/** Has these pages sent whole, since a 304 would not bring what the state lacks of them. */
export async function forgetValidators({ sql }: StateStore, ids: readonly number[]): Promise<void> {
  const statement = `UPDATE results SET etag = NULL, last_modified = NULL
    WHERE id IN (SELECT CAST(j.value AS bigint) FROM ${sql.list})`;
  if (ids.length > 0) await sql.atomically((query) => query(statement, JSON.stringify(ids)));
}

/** How many revisits are still to be made. */
export async function revisitsLeft({ sql }: StateStore): Promise<number> {
  return (await sql.query<[number]>('SELECT count(*) FROM revisits'))[0]![0];
}

export async function urlsWithDetail({ query }: Sql, detail: string): Promise<string[]> {
  return (await query<[string]>('SELECT url FROM crawled WHERE detail = $1', detail)).flat();
}

/** Forgets the changes, which have been reported, and the results that nothing leads to any more. */
export async function endRecrawl(store: StateStore): Promise<void> {
  const isLeft = 'is_settled AND NOT is_in';
  await store.sql.atomically(async (query) => {
    for (const table of ['results', 'bodies', 'facts'])
      await query(`DELETE FROM ${table} WHERE id IN (SELECT id FROM urls WHERE ${isLeft})`);
    await query(`UPDATE urls SET is_settled = FALSE WHERE ${isLeft}`);
    await query('DELETE FROM pages_before');
    await query('DELETE FROM announced');
    await writeMeta(query, 'recrawlStartedAt', undefined);
  });
  store.phase = 'crawl';
}

/** After a round that asked for every asset, those that are still due are named by no page any more. */
export async function dropDueResources({ sql }: StateStore): Promise<void> {
  await sql.atomically((query) => query('DELETE FROM resources WHERE is_due'));
}
