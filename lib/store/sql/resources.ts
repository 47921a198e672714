import { slices } from '../../core/collections/lists.js';
import { sha256 } from '../../core/hashes.js';
import { type Resource, resourceKey } from '../resource.js';
import { type Sql, readMeta, writeMeta } from './sql.js';

/** The key is hashed, since an index of PostgreSQL takes no long URL. One statement writes all, so it needs no transaction. */
export async function writeResources({ query, list }: Sql, resources: readonly Resource[]): Promise<void> {
  const latest = new Map(resources.map((it) => [sha256(resourceKey(it)).toString('hex'), it]));
  await query(
    `INSERT INTO resources (key, json) SELECT substr(j.value, 1, 64), substr(j.value, 65) FROM ${list} WHERE TRUE
      ON CONFLICT (key) DO UPDATE SET json = excluded.json, is_due = FALSE`,
    JSON.stringify(Array.from(latest, ([key, resource]) => key + JSON.stringify(resource))),
  );
}

export async function readResources({ query }: Sql): Promise<Resource[]> {
  return (await query<[string]>('SELECT json FROM resources')).map(([json]) => JSON.parse(json) as Resource);
}

export async function readDueResourceKeys({ query }: Sql): Promise<Set<string>> {
  const rows = await query<[string]>('SELECT json FROM resources WHERE is_due');
  return new Set(rows.map(([json]) => resourceKey(JSON.parse(json) as Resource)));
}

/** Stores what the URLs of an earlier site answer. The reader has to be open for writing. */
export function saveMoves(sql: Sql, moves: readonly Resource[]): Promise<void> {
  return sql.indexing(async (query) => {
    await query('BEGIN');
    for (const batch of slices(moves)) await writeResources({ ...sql, query }, batch);
    await writeMeta(query, 'hasMoves', true);
    await query('COMMIT');
  });
}

/** An older format, which is read as it is, has no table of resources. */
export async function readMoves(sql: Sql): Promise<Resource[]> {
  return (await readMeta(sql.query, 'hasMoves'))
    ? (await readResources(sql)).filter(({ kind }) => kind === 'move')
    : [];
}
