import type { Sql } from '../sql/sql.js';
import type { Connection } from './connection.js';
import { locked } from './crawl-lock.js';
import type { Membership } from './membership.js';
import { takenOver } from './postgres-fleet.js';
import { LOCK_CLASS } from './schema.js';
import { SEARCH_TABLE } from './search-table.js';

export function postgresSql(
  connection: Connection,
  membership?: Membership,
  isWritable = membership !== undefined,
): Sql {
  return {
    name: connection.name,
    query: connection.query,
    list: 'json_array_elements_text($1) WITH ORDINALITY j (value, key)',
    entries: 'json_each_text($1) j',
    searchTable: SEARCH_TABLE,
    isWritable,
    hasTable: async (name) => (await connection.query<[boolean]>('SELECT to_regclass($1) IS NOT NULL', name))[0]![0],
    steps: async () => (await connection.query<[number]>('SELECT steps FROM totals'))[0]![0],
    atomically: (work) =>
      locked(
        connection,
        { opening: `SELECT count(*) FROM workers WHERE id = ${membership?.id ?? 0}` },
        (query, [rows]) => {
          if (rows === 0) throw takenOver(connection);
          return work(query);
        },
      ),
    async indexing(work) {
      // A session of its own, since this one is a snapshot or has a lease to renew.
      const session = await connection.another();
      try {
        return await session.inTurn(async (query) => {
          await query(`SELECT pg_advisory_lock(${LOCK_CLASS}, 'indexed'::regclass::oid::integer)`);
          return work(query);
        });
      } finally {
        await session.close();
      }
    },
    async close() {
      connection.stopWaiting();
      // A worker that cannot say goodbye is freed when its lease ends.
      await membership?.leave().catch(() => {});
      await connection.close();
    },
  };
}
