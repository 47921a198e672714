import { setImmediate } from 'node:timers/promises';
import type { Ranking } from '../graph/ranking.js';
import { readMeta, type Sql, writeMeta } from '../store/sql/sql.js';

const BATCH_PAGES = 4096;

/** JSON objects from URL to score, as `pages.csv` prints it. */
function* batchesOf(ranking: Ranking): Generator<string> {
  const { names } = ranking.graph;
  for (let start = 0; start < names.length; start += BATCH_PAGES) {
    const entries: string[] = [];
    for (let node = start; node < Math.min(start + BATCH_PAGES, names.length); node++) {
      const score = ranking.printed(node);
      if (score !== '') entries.push(`${JSON.stringify(names.at(node))}:${Number(score)}`);
    }
    yield `{${entries.join()}}`;
  }
}

/** Replaces what the view `ranks` shows, in one transaction. */
export async function saveRanks(sql: Sql, pages: Ranking): Promise<void> {
  const steps = await sql.steps?.();
  const insert = `INSERT INTO page_scores
    SELECT u.id, CAST(j.value AS double precision) FROM ${sql.entries} CROSS JOIN urls u WHERE u.url = j.key`;
  // Not `atomically`: on PostgreSQL this session is a snapshot by now, and the crawl's lock would hold up other workers.
  await sql.indexing(async (query) => {
    // Workers take turns here in any order. One that saw no more of the crawl than the last has nothing to add.
    if (steps !== undefined && steps <= ((await readMeta<number>(query, 'rankedAtStep')) ?? -1)) return;
    await query('BEGIN');
    await query('DELETE FROM page_scores');
    for (const batch of batchesOf(pages)) {
      await query(insert, batch);
      // SQLite never yields, and a second Ctrl-C has to be heard.
      await setImmediate();
    }
    await writeMeta(query, 'rankedAtStep', steps);
    await query('COMMIT');
  });
}
