import { setImmediate } from 'node:timers/promises';
import { slices } from '../../core/collections/lists.js';
import { readMeta, type Sql, writeMeta } from './sql.js';

const BATCH_PAGES = 4096;

/** Replaces what the view `ranks` shows, in one transaction. */
export async function saveScores(sql: Sql, scores: () => Iterable<[url: string, score: number]>): Promise<void> {
  const steps = await sql.steps?.();
  const insert = `INSERT INTO page_scores
    SELECT u.id, CAST(j.value AS double precision) FROM ${sql.entries} CROSS JOIN urls u WHERE u.url = j.key`;
  // Not `atomically`: on PostgreSQL this session is a snapshot by now, and the crawl's lock would hold up other workers.
  await sql.indexing(async (query) => {
    // Workers take turns here in any order. One that saw no more of the crawl than the last has nothing to add.
    if (steps !== undefined && steps <= ((await readMeta<number>(query, 'rankedAtStep')) ?? -1)) return;
    await query('BEGIN');
    await query('DELETE FROM page_scores');
    for (const batch of slices(scores(), BATCH_PAGES)) {
      await query(insert, `{${batch.map(([url, score]) => `${JSON.stringify(url)}:${score}`).join()}}`);
      // SQLite never yields, and a second Ctrl-C has to be heard.
      await setImmediate();
    }
    await writeMeta(query, 'rankedAtStep', steps);
    await query('COMMIT');
  });
}
