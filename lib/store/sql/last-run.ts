import { readMeta, type Sql, writeMeta } from './sql.js';

/** What a reader of a state cannot see in its rows. */
export interface LastRun {
  /** Set from the run's start until its end, so that a kill leaves it set. */
  wasInterrupted?: boolean;
  warnings?: string[];
  /** When the latest answer came, in epoch milliseconds. */
  fetchedAt?: number;
}

export function noteRun({ query }: Sql, run: LastRun): Promise<void> {
  return writeMeta(query, 'lastRun', run);
}

export async function lastRunOf({ query }: Sql): Promise<LastRun> {
  const [[latest]] = (await query('SELECT max(fetched_at) FROM results')) as [[number | null]];
  return { ...(await readMeta<LastRun>(query, 'lastRun')), fetchedAt: latest ?? undefined };
}
