import { gunzipSync } from 'node:zlib';
import type { StoredFacts } from '../../core/facts/names.js';
import { refusal } from '../state-name.js';
import { hexOf } from './reader.js';
import { paged, type Sql, type Truth } from './sql.js';

/** The decompressed body of a kept page. Throws if it is missing or damaged. */
export async function keptBodyOf(sql: Sql, id: number, url: string): Promise<{ contentType: string; body: Buffer }> {
  const [row] = await sql.query<[string, Uint8Array]>('SELECT content_type, gzip FROM bodies WHERE id = $1', id);
  try {
    return { contentType: row![0], body: gunzipSync(row![1]) };
  } catch {
    throw refusal(sql, `the kept page of ${url} is damaged; restore the state from a copy`);
  }
}

/** The pages whose bodies were kept, by URL. */
export async function keptPages({ query }: Sql): Promise<Map<string, { id: number; hash: string }>> {
  const rows = await query<[number, string, Uint8Array]>(
    "SELECT c.id, url, content_hash FROM crawled c JOIN bodies b ON b.id = c.id WHERE outcome = 'ok'",
  );
  return new Map(rows.map(([id, url, hash]) => [url, { id, hash: hexOf(hash) }]));
}

export async function unkeptCount({ query }: Sql): Promise<number> {
  const statement =
    "SELECT count(*) FROM crawled c WHERE outcome = 'ok' AND NOT EXISTS (SELECT 1 FROM bodies WHERE id = c.id)";
  return (await query<[number]>(statement))[0]![0];
}

export async function hasKeptPages({ query }: Sql): Promise<boolean> {
  return (await query('SELECT 1 FROM bodies LIMIT 1')).length > 0;
}

export interface Holding {
  id: number;
  hasBody: boolean;
  facts: StoredFacts;
}

/** What the state holds of each of these URLs. An older format, which is read as it is, has no table of facts. */
export async function holdingsOf(
  { query, list }: Sql,
  urls: readonly string[],
  wantsFacts: boolean,
): Promise<Map<string, Holding>> {
  const json = wantsFacts ? '(SELECT json FROM facts WHERE id = u.id)' : 'NULL';
  const rows = await query<[string, number, Truth, string | null]>(
    `SELECT u.url, u.id, EXISTS (SELECT 1 FROM bodies WHERE id = u.id), ${json}
      FROM ${list} CROSS JOIN urls u WHERE u.url = j.value`,
    JSON.stringify(urls),
  );
  return new Map(
    rows.map(([url, id, hasBody, text]) => [
      url,
      { id, hasBody: Boolean(hasBody), facts: JSON.parse(text ?? '{}') as StoredFacts },
    ]),
  );
}

const PAGES = "FROM results r JOIN urls u USING (id) WHERE outcome = 'ok'";

export type Undigested = [id: number, url: string, digest: string | null, isKept: Truth];

/** The pages whose digests lack this ending, and the kept ones that have no digest. */
export function undigestedPages({ query }: Sql, ending: string, batchSize: number): AsyncGenerator<Undigested[]> {
  const isKept = 'EXISTS (SELECT 1 FROM bodies WHERE id = r.id)';
  const statement = `SELECT id, url, content_digest, ${isKept} ${PAGES} AND id > $1
    AND coalesce(content_digest NOT LIKE '%' || $2, ${isKept}) ORDER BY id LIMIT ${batchSize}`;
  return paged((text, after) => query(text, after!, ending), statement);
}

export async function undigestedIds({ query }: Sql): Promise<number[]> {
  return (await query<[number]>(`SELECT id ${PAGES} AND content_digest IS NULL AND is_in`)).flat();
}

export function saveDigests(sql: Sql, digests: (readonly [id: number, digest: string | null])[]): Promise<void> {
  return sql.atomically(async (query) => {
    for (const [id, digest] of digests) {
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
