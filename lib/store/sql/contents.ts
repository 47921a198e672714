// The converted content of kept pages. It is a cache: a row counts only while it has the page's hash and the run's recipe.
import type { Query, Sql } from './sql.js';

/** As JSON, by URL. A state of an older format, which is read as it is, has none. */
export async function cachedContents(sql: Sql, urls: readonly string[], recipe: string): Promise<Map<string, string>> {
  if (!(await sql.hasTable('contents'))) return new Map();
  const statement = `SELECT u.url, c.json FROM ${sql.list} CROSS JOIN urls u CROSS JOIN contents c CROSS JOIN results r
    WHERE u.url = j.value AND c.id = u.id AND r.id = u.id AND c.content_hash = r.content_hash AND c.recipe = $2`;
  return new Map(await sql.query<[string, string]>(statement, JSON.stringify(urls), recipe));
}

/** The hashes come from `sql`, which may be a snapshot, since the pages were read from there. */
export async function saveContents(
  sql: Sql,
  query: Query,
  contents: ReadonlyMap<string, string>,
  recipe: string,
): Promise<void> {
  const pages = await sql.query<[string, number, Uint8Array]>(
    `SELECT u.url, u.id, r.content_hash FROM ${sql.list} CROSS JOIN urls u CROSS JOIN results r WHERE u.url = j.value AND r.id = u.id`,
    JSON.stringify([...contents.keys()]),
  );
  const upsert = `INSERT INTO contents VALUES ($1, $2, $3, $4)
    ON CONFLICT (id) DO UPDATE SET content_hash = excluded.content_hash, recipe = excluded.recipe, json = excluded.json`;
  await query('BEGIN');
  for (const [url, id, hash] of pages) await query(upsert, id, hash, recipe, contents.get(url)!);
  await query('COMMIT');
}

export async function dropUnusedContents(query: Query): Promise<void> {
  await query('DELETE FROM contents WHERE NOT EXISTS (SELECT 1 FROM bodies WHERE id = contents.id)');
}
