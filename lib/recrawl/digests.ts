import { counted } from '../format.js';
import { type AnyOptions, warn } from '../options/options.js';
import { KeptReader, PAGES_AT_ONCE } from '../results/kept-reader.js';
import { paged, type Sql } from '../store/sql/sql.js';

const UNDIGESTED = "FROM results r JOIN urls u USING (id) WHERE outcome = 'ok' AND content_digest IS NULL";

/** Gives each kept page that has none the digest of its content. Returns the ids of the pages that are left without. */
export async function completeDigests(sql: Sql, options: AnyOptions): Promise<number[]> {
  const reader = new KeptReader(sql, ['contentDigest'], options);
  const kept = `SELECT id, url ${UNDIGESTED} AND id > $1 AND EXISTS (SELECT 1 FROM bodies WHERE id = r.id)
    ORDER BY id LIMIT ${PAGES_AT_ONCE}`;
  try {
    for await (const rows of paged<[number, string]>(sql.query, kept)) {
      options.signal?.throwIfAborted();
      if (options.stopSignal?.aborted) return [];
      options.onProgress?.('Reading the content of the kept pages');
      const read = await reader.readAll(rows);
      await sql.atomically(async (query) => {
        for (const [at, [id]] of rows.entries()) {
          const digest = read[at]!.contentDigest ?? null;
          await query('UPDATE results SET content_digest = $2 WHERE id = $1', id, digest);
          // An unfinished recrawl may have noted this very page before it had a digest.
          await query(
            `UPDATE pages_before SET content_digest = $2, title = r.title FROM results r
              WHERE r.id = $1 AND pages_before.id = $1 AND pages_before.content_hash = r.content_hash`,
            id,
            digest,
          );
        }
      });
    }
  } finally {
    await reader.close();
  }
  const left = (await sql.query<[number]>(`SELECT id ${UNDIGESTED} AND is_in`)).flat();
  const remedy = 'crawl with --compare content to have it from the start';
  if (left.length > 0)
    warn(
      options,
      `${sql.name}: it lacks the content of ${counted(left.length, 'page')}, so the next revisit of each compares bytes; ${remedy}`,
    );
  return left;
}
