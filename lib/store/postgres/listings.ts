import { readMeta } from '../sql/sql.js';
import type { Listing } from '../store.js';
import type { Work } from './steps.js';
import { json } from './values.js';
import { queueRow } from './working-set.js';

const GIVEN = 'json_to_recordset($1) n (id bigint, "modifiedAt" float8)';

/** Adds the URLs of a sitemap or feed. In a recrawl it also queues, and returns, those whose date says that they changed. */
export async function noteListings(
  { step, entries, query }: Work,
  listings: readonly Listing[],
  isRevisiting: boolean,
): Promise<string[]> {
  await entries.load(listings.map(({ url }) => url));
  const given = json(listings.map(({ url, modifiedAt }) => ({ id: step.list(url).id, modifiedAt })));
  const news = `SELECT DISTINCT c.id, url, redirect_id IS NOT NULL
    FROM ${GIVEN} JOIN crawled c USING (id) LEFT JOIN listings l USING (id)
    WHERE "modifiedAt" > coalesce(l.modified_at, fetched_at) AND fetched_at < $2
      AND NOT EXISTS (SELECT FROM revisits WHERE id = c.id)`;
  const changed = isRevisiting
    ? await query<[number, string, boolean]>(news, given, (await readMeta<number>(query, 'recrawlStartedAt'))!)
    : [];
  for (const [id, url, isRedirect] of changed) {
    entries.writes.add('newRevisits', queueRow({ id, url }, isRedirect));
    entries.count(url, 1);
  }
  // Outside a recrawl the first date stays, so that the next recrawl still sees a later one as news.
  await query(
    `INSERT INTO listings AS l SELECT id, max("modifiedAt"), $2 FROM ${GIVEN} GROUP BY id ON CONFLICT (id) DO UPDATE
      SET seen_at = $2, modified_at = CASE WHEN $3 THEN greatest(l.modified_at, excluded.modified_at) ELSE l.modified_at END`,
    given,
    Date.now(),
    Number(isRevisiting),
  );
  return changed.map(([, url]) => url);
}
