import { isUnanswered } from '../losses.js';
import { paged, type Query, type Sql } from './sql.js';

type Cells = [id: number, status: number | null, reason: string | null, detail: string | null];

const RECENT_PAGES = 4;

export async function recentPages(query: Query): Promise<string[]> {
  const statement = `SELECT url FROM crawled WHERE outcome = 'ok' ORDER BY id DESC LIMIT ${RECENT_PAGES}`;
  return (await query<[string]>(statement)).flat();
}

async function* unanswered(query: Query, table: string, detail: string): AsyncGenerator<number[]> {
  const statement = `SELECT id, status, reason, ${detail} FROM ${table} WHERE id > $1 AND reason IS NOT NULL ORDER BY id LIMIT 1024`;
  for await (const rows of paged<Cells>(query, statement)) {
    const ids = rows.flatMap(([id, status, reason, detail]) => (isUnanswered({ status, reason, detail }) ? [id] : []));
    if (ids.length > 0) yield ids;
  }
}

/** Forgets the checks that got no answer, so that they are made again, and gives the ids of such results. */
export async function* unansweredIds({ query, list }: Sql): AsyncGenerator<number[]> {
  for await (const ids of unanswered(query, 'checks', 'NULL'))
    await query(`DELETE FROM checks WHERE id IN (SELECT CAST(j.value AS bigint) FROM ${list})`, JSON.stringify(ids));
  yield* unanswered(query, 'crawled', 'detail');
}
