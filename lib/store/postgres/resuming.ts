import { retrace } from '../settling.js';
import { HELD_BACK, limitsOf, RETRACE } from '../sql/earlier-runs.js';
import { type Query, readMeta, writeMeta } from '../sql/sql.js';
import type { Resumption, Rules } from '../store.js';
import type { Work } from './steps.js';

async function column<T>(query: Query, statement: string, ...values: number[]): Promise<T[]> {
  return (await query<[T]>(statement, ...values)).map(([value]) => value);
}

export async function trace(work: Work): Promise<void> {
  const { entries, query } = work;
  await query(RETRACE.clear);
  const seeds = await column<string>(query, RETRACE.seeds);
  await entries.load(seeds);
  const redirects = await entries.loadIds(await column(query, RETRACE.redirects));
  await entries.loadChains(redirects);
  retrace(work, seeds, await entries.loadIds(await column(query, RETRACE.listed)), redirects);
}

/** Queues what a raised limit lets in. */
export async function applyLimits({ step, entries, query }: Work, rules: Rules): Promise<void> {
  if ((await readMeta(query, 'limits')) === limitsOf(rules)) return;
  for (const entry of await entries.loadIds(await column(query, HELD_BACK))) step.admit(entry);
  await writeMeta(query, 'limits', limitsOf(rules));
  await writeMeta(query, 'maxRedirects', rules.maxRedirects);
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
