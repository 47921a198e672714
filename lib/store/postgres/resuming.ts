import { type Query, readMeta, writeMeta } from '../sql/sql.js';
import type { Resumption, Rules } from '../store.js';
import { markLoop } from './settling.js';
import type { Work } from './steps.js';

async function column<T>(query: Query, statement: string, ...values: number[]): Promise<T[]> {
  return (await query<[T]>(statement, ...values)).map(([value]) => value);
}

/** Works out depths and membership afresh from the seeds and listings, over the links as they are now. */
export async function trace(work: Work): Promise<void> {
  const { step, set, query } = work;
  await query(`DELETE FROM queue; DELETE FROM revisits; UPDATE results SET is_in_loop = false WHERE is_in_loop;
    UPDATE urls u SET depth = NULL, hops = NULL, is_listed = false,
      is_in = EXISTS (SELECT FROM seeds WHERE url = u.url AND has_fallen_back)`);
  const seeds = await column<string>(
    query,
    'SELECT CASE WHEN has_fallen_back THEN fallback_url ELSE url END FROM seeds',
  );
  await set.load(seeds);
  for (const url of seeds) step.seed(url);
  for (const { url } of await set.loadIds(await column(query, 'SELECT id FROM listings'))) step.list(url);
  const redirects = await set.loadIds(await column(query, 'SELECT id FROM results WHERE redirect_id IS NOT NULL'));
  await set.loadChains(redirects);
  for (const entry of redirects) markLoop(work, entry);
  await writeMeta(query, 'needsTracing', undefined);
  await writeMeta(query, 'counted', undefined);
}

/** Queues what a raised limit lets in. */
export async function applyLimits({ step, set, query }: Work, { maxDepth, maxRedirects }: Rules): Promise<void> {
  const limits = `${maxDepth} ${maxRedirects}`;
  if ((await readMeta(query, 'limits')) === limits) return;
  const heldBack = await column<number>(query, "SELECT id FROM urls WHERE NOT is_in AND standing = 'admitted'");
  for (const entry of await set.loadIds(heldBack)) step.admit(entry);
  await writeMeta(query, 'limits', limits);
  await writeMeta(query, 'maxRedirects', maxRedirects);
}

/** Counts the hosts' queues and pages afresh, unless the steps have kept them for this queue and this budget. */
export async function recount(query: Query, queue: 'queue' | 'revisits', maxPagesPerDomain = Infinity): Promise<void> {
  const basis = `${queue} ${maxPagesPerDomain}`;
  if (queue === 'queue' && (await readMeta(query, 'counted')) === basis) return;
  await query(`UPDATE hosts h SET waiting = (SELECT count(*) FROM ${queue} WHERE host = h.key), pages = 0;
    UPDATE hosts SET pages = c.pages
      FROM (SELECT split_part(url, '/', 3) AS host, count(*) AS pages FROM crawled WHERE outcome = 'ok' GROUP BY 1) c
      WHERE key = c.host;
    UPDATE totals SET waiting = (SELECT count(*) FROM ${queue}), (pages, failed, done) = (
      SELECT count(*) FILTER (WHERE outcome = 'ok'), count(*) FILTER (WHERE outcome = 'failed'), count(*) FROM crawled)`);
  await query(
    'UPDATE hosts h SET has_work = waiting > 0 AND (SELECT sum(pages) FROM hosts WHERE domain = h.domain) < $1::float8',
    maxPagesPerDomain,
  );
  await writeMeta(query, 'counted', basis);
}

/** The origins and feeds of the results from a time on. */
export async function unreadSince(query: Query, time: number): Promise<Pick<Resumption, 'origins' | 'feeds'>> {
  const origins = "SELECT DISTINCT substring(url FROM '^[^/]*//[^/]*') FROM crawled WHERE fetched_at >= $1";
  return {
    origins: await column(query, origins, time),
    feeds: await column(query, 'SELECT url FROM feeds WHERE found_at >= $1', time),
  };
}
