import type { Outcome } from '../http/messages.js';
import { barePage, type Page } from '../records.js';
import type { Sql } from '../store/sql/sql.js';

/** For a URL that is no longer part of the crawl: its last answer, unless that was a page. */
export async function unlinkedPage({ query }: Sql, id: number, url: string): Promise<Page> {
  const [row] = await query<[Outcome, number | null, string | null, string | null]>(
    `SELECT outcome, status, reason, (SELECT url FROM urls WHERE id = redirect_id) FROM results
      WHERE id = $1 AND outcome != 'ok'`,
    id,
  );
  const [outcome, status, reason, redirectTo] = row ?? ['skipped', null, 'unlinked', null];
  return barePage({ url, depth: null }, { outcome, status, reason, redirectTo });
}
