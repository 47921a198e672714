// The statements with which a run takes up what earlier ones left.
import { slices } from '../../core/collections/lists.js';
import { isUnanswered } from '../../core/http/evidence.js';
import type { Rules } from '../store.js';
import { paged, type Query, type Sql } from './sql.js';

type Cells = [id: number, status: number | null, reason: string | null, detail: string | null];

async function* unanswered(query: Query, table: string, detail: string): AsyncGenerator<number[]> {
  const statement = `SELECT id, status, reason, ${detail} FROM ${table} WHERE id > $1 AND reason IS NOT NULL ORDER BY id LIMIT 1024`;
  for await (const rows of paged<Cells>(query, statement)) {
    const ids = rows.flatMap(([id, status, reason, detail]) => (isUnanswered({ status, reason, detail }) ? [id] : []));
    if (ids.length > 0) yield ids;
  }
}

/** Gives the ids of the results to fetch again: those that got no answer, and the actions and traps that the rules now follow. It first deletes the link checks that got no answer, so that they are made again. */
export async function* unansweredIds({ query, list }: Sql, rules: Rules): AsyncGenerator<number[]> {
  for await (const ids of unanswered(query, 'checks', 'NULL'))
    await query(`DELETE FROM checks WHERE id IN (SELECT CAST(j.value AS bigint) FROM ${list})`, JSON.stringify(ids));
  yield* unanswered(query, 'crawled', 'detail');
  for (const suspicion of [rules.followsActions && 'action', rules.followsTraps && 'trap']) {
    const refused = suspicion
      ? await query<[number]>('SELECT id FROM urls WHERE suspicion = $1 AND is_settled AND is_in', suspicion)
      : [];
    yield* slices(refused.flat(), 1024);
  }
}

/** The statements that clear all depths, and that list where tracing starts. They run on either database. */
export const RETRACE = {
  clear: `DELETE FROM queue; DELETE FROM revisits; UPDATE results SET is_in_loop = FALSE WHERE is_in_loop;
    UPDATE urls SET depth = NULL, hops = NULL, is_listed = FALSE, is_in = url IN (SELECT url FROM seeds WHERE has_fallen_back);
    DELETE FROM meta WHERE key IN ('needsTracing', 'counted')`,
  seeds: 'SELECT CASE WHEN has_fallen_back THEN fallback_url ELSE url END FROM seeds',
  listed: 'SELECT id FROM listings',
  redirects: 'SELECT id FROM results WHERE redirect_id IS NOT NULL',
};

/** The URLs that only a limit keeps out, and the text that changes when a limit does. */
export const HELD_BACK = "SELECT id FROM urls WHERE NOT is_in AND standing = 'admitted'";
export const limitsOf = ({ maxDepth, maxRedirects, followsActions }: Rules): string =>
  `${maxDepth} ${maxRedirects}${followsActions ? ' actions' : ''}`;

/** The links out of scope that have no check from this crawl or recrawl. */
export const UNCHECKED = `outside JOIN urls u USING (id) WHERE standing = 'outside' AND hops IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM checks WHERE id = u.id
    AND fetched_at >= coalesce((SELECT CAST(value AS bigint) FROM meta WHERE key = 'recrawlStartedAt'), 0))`;
