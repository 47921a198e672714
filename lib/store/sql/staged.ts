// The answers of a recrawl that differ from the stored results. No reader of the state sees them until they are committed.
import { slices } from '../../core/collections/lists.js';
import { sha256 } from '../../core/hashes.js';
import { type Ending, NOT_REVISITED } from '../../core/http/evidence.js';
import type { Outcome } from '../../core/http/messages.js';
import type { Looks } from '../../core/http/plausibility.js';
import { differs } from '../revisit.js';
import { PATIENCE_MS } from '../revisit-intervals.js';
import { RETRACE } from './earlier-runs.js';
import { hexOf } from './reader.js';
import { paged, type Query, readMeta, type Sql, type Truth, writeMeta } from './sql.js';
import type { Revisit, StateStore } from './state-store.js';

const COLUMNS = `id, outcome, status, reason, redirect_id, fetched_at, interval_ms, detail, latency_ms, content_hash, etag,
  last_modified, title, targets, anchors, content_digest`;
const IDS_AT_ONCE = 4096;

const inList = ({ list }: Sql): string => `IN (SELECT CAST(j.value AS bigint) FROM ${list})`;

/** A URL's result as it would be after the commit. */
export interface Prospect extends Ending {
  id: number;
  redirectId: number | null;
  targets: number[];
  looks: () => Looks;
}

type Text = string | null;
type ProspectCells = [number, Outcome, number | null, Text, Text, number | null, string, Uint8Array | null, string];
const PROSPECT = 'id, outcome, status, reason, detail, redirect_id, targets, content_hash, title';

function looksOf(hash: Uint8Array | null, title: string, targets: string): Looks {
  return { hash: hexOf(hash), outline: sha256(`${title}\n${targets}`).toString('base64') };
}

/** By id. A URL that has no result yet is left out. */
export async function prospectsOf(sql: Sql, ids: readonly number[]): Promise<Map<number, Prospect>> {
  const prospects = new Map<number, Prospect>();
  for (const some of slices(ids, IDS_AT_ONCE))
    for (const table of ['results', 'staged']) {
      const statement = `SELECT ${PROSPECT} FROM ${table} WHERE id ${inList(sql)}`;
      for (const cells of await sql.query<ProspectCells>(statement, JSON.stringify(some))) {
        const [id, outcome, status, reason, detail, redirectId, targets, hash, title] = cells;
        const looks = (): Looks => looksOf(hash, title, targets);
        prospects.set(id, {
          id,
          outcome,
          status,
          reason,
          detail,
          redirectId,
          targets: JSON.parse(targets) as number[],
          looks,
        });
      }
    }
  return prospects;
}

export interface StoredPage {
  id: number;
  url: string;
  looks: Looks;
}

/** The stored pages that have a staged answer, in batches. */
export async function* challengedPages({ query }: Sql): AsyncGenerator<StoredPage[]> {
  const statement = `SELECT s.id, url, c.content_hash, c.title, c.targets FROM staged s CROSS JOIN crawled c
    WHERE c.id = s.id AND s.id > $1 AND c.outcome = 'ok' ORDER BY s.id LIMIT ${IDS_AT_ONCE}`;
  for await (const rows of paged<[number, string, Uint8Array | null, string, string]>(query, statement))
    yield rows.map(([id, url, ...cells]) => ({ id, url, looks: looksOf(...cells) }));
}

/** The ids of the stored pages, and of those among them that this round has not asked for. */
export async function pageIds({ query }: Sql): Promise<{ all: number[]; unvisited: number[] }> {
  const rows = await query<[number, Truth]>(
    "SELECT id, fetched_at < $1 AND NOT EXISTS (SELECT 1 FROM staged WHERE id = c.id) FROM crawled c WHERE outcome = 'ok' ORDER BY id",
    await startedAt(query),
  );
  return { all: rows.map(([id]) => id), unvisited: rows.flatMap(([id, isUnvisited]) => (isUnvisited ? id : [])) };
}

async function startedAt(query: Query): Promise<number> {
  return (await readMeta<number>(query, 'recrawlStartedAt'))!;
}

/** Where tracing would start. With `hasReadSitemaps`, a listing that this round did not see again does not count. */
export async function rootIds(
  { query }: Sql,
  hasReadSitemaps: boolean,
): Promise<{ seeds: number[]; listed: number[] }> {
  const seeds = await query<[number]>(`SELECT id FROM urls WHERE url IN (${RETRACE.seeds})`);
  const since = hasReadSitemaps ? await startedAt(query) : 0;
  const listed = await query<[number]>('SELECT id FROM listings WHERE seen_at >= $1', since);
  return { seeds: seeds.flat(), listed: listed.flat() };
}

/** Whether a commit would change anything. */
export async function hasProspects({ query }: Sql, hasReadSitemaps: boolean): Promise<boolean> {
  const statement = 'SELECT EXISTS (SELECT 1 FROM staged) OR EXISTS (SELECT 1 FROM listings WHERE seen_at < $1)';
  return Boolean((await query<[Truth]>(statement, hasReadSitemaps ? await startedAt(query) : 0))[0]![0]);
}

/** Whether the URL's staged answer would make it new, changed or gone. */
export async function hasStagedChange({ query }: Sql, url: string, comparesContent: boolean): Promise<boolean> {
  type Cells = [Outcome, Uint8Array | null, Text, string];
  const [row] = await query<[...Cells, ...Cells]>(
    `SELECT r.outcome, r.content_hash, r.content_digest, r.title, s.outcome, s.content_hash, s.content_digest, s.title
      FROM urls u CROSS JOIN staged s CROSS JOIN results r WHERE u.url = $1 AND s.id = u.id AND r.id = u.id`,
    url,
  );
  if (!row) return false;
  const [was, hashBefore, digestBefore, titleBefore, is, hash, digest, title] = row;
  if (was !== 'ok' || is !== 'ok') return was === 'ok' || is === 'ok';
  return differs(
    { hash: hashBefore, digest: digestBefore, title: titleBefore },
    { hash, digest, title },
    comparesContent,
  );
}

/** A round commits only its own answers. So what a killed or held round staged is asked for again. */
export async function requeueStaged(store: StateStore): Promise<void> {
  const statement = `SELECT s.id, url, c.redirect_id FROM staged s CROSS JOIN crawled c
    WHERE c.id = s.id AND s.id > $1 ORDER BY s.id LIMIT ${IDS_AT_ONCE}`;
  for await (const rows of paged<[number, string, number | null]>(store.sql.query, statement))
    await store.queueRevisits(
      rows.map(([id, url, redirectId]): Revisit => ({ id, url, isRedirect: redirectId !== null })),
    );
  await store.sql.atomically(async (query) => {
    await query('DELETE FROM unread WHERE id IN (SELECT id FROM staged)');
    await query('DELETE FROM staged');
  });
}

/**
 * Replaces the stored results by the staged ones, in one transaction. The results of the `doubted` ids stand, as after any
 * answer that is no evidence. With `hasReadSitemaps`, what no sitemap or feed named in this round is no longer listed.
 */
export function commitStaged(sql: Sql, doubted: readonly number[], hasReadSitemaps: boolean): Promise<void> {
  return sql.atomically(async (query) => {
    const now = Date.now();
    const standing = await query<[number]>(
      `UPDATE results SET fetched_at = $2, failing_since = coalesce(failing_since, $2), detail = $3
        WHERE id ${inList(sql)} AND coalesce(failing_since, $2) > $4 RETURNING id`,
      JSON.stringify(doubted),
      now,
      NOT_REVISITED,
      now - PATIENCE_MS,
    );
    await query(`DELETE FROM staged WHERE id ${inList(sql)}`, JSON.stringify(standing.flat()));
    for (const table of ['results', 'bodies', 'facts'])
      await query(`DELETE FROM ${table} WHERE id IN (SELECT id FROM staged)`);
    await query(`INSERT INTO results (${COLUMNS}, is_in_loop) SELECT ${COLUMNS}, FALSE FROM staged`);
    await query('INSERT INTO bodies SELECT id, content_type, gzip FROM staged WHERE gzip IS NOT NULL');
    await query('INSERT INTO facts SELECT id, facts FROM staged WHERE facts IS NOT NULL');
    const replaced = await query('DELETE FROM staged RETURNING id');
    const since = hasReadSitemaps ? await startedAt(query) : 0;
    const unlisted = await query('DELETE FROM listings WHERE seen_at < $1 RETURNING id', since);
    if (replaced.length + unlisted.length > 0) await writeMeta(query, 'needsTracing', true);
  });
}

/** The time of the latest result, by whichever clock the store goes. */
export async function lastFetchedAt({ query }: Sql): Promise<number> {
  return (await query<[number]>('SELECT coalesce(max(fetched_at), 0) FROM results'))[0]![0];
}

/** Forgets the first results that a trial has stored. On a bad day they are no more to be believed than the revisits. */
export function forgetResultsAfter(sql: Sql, time: number): Promise<void> {
  return sql.atomically(async (query) => {
    const later = 'id IN (SELECT id FROM results WHERE fetched_at > $1)';
    await query(`UPDATE urls SET is_settled = FALSE WHERE ${later}`, time);
    for (const table of ['bodies', 'facts', 'unread', 'results'])
      await query(`DELETE FROM ${table} WHERE ${later}`, time);
    await writeMeta(query, 'needsTracing', true);
  });
}
