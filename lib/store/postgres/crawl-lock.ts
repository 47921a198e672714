import type { Query } from '../sql/sql.js';
import { type Connection, Contended } from './connection.js';
import { LOCK_CLASS } from './schema.js';

/** The table's number, which no other crawl in the database has. */
const KEY = "'totals'::regclass::oid";

/** The server's own timeout misses a worker that was paused halfway through sending or reading a message. */
const END_STALLED_HOLDER = `
  SELECT pg_terminate_backend(pid) FROM pg_locks l JOIN pg_stat_activity a USING (pid)
  WHERE locktype = 'advisory' AND granted AND classid = ${LOCK_CLASS} AND objid = ${KEY} AND objsubid = 2
    AND datname = current_database() AND usename = current_user AND wait_event_type = 'Client'
    AND state_change < clock_timestamp() - $1 * interval '1 ms'`;

/**
 * Runs a transaction under the crawl's write lock. Writes take turns, so each sees the whole seen set, scope and budget as
 * they are, and none can deadlock. A holder that stalls loses its session, and with it the lock and its work.
 *
 * `opening` is a query whose row the work gets. It travels with the lock, so it takes no parameters and may hold no URL.
 * Work that is not brief, such as tracing a whole crawl, may think for as long as nobody waits.
 */
export async function locked<Row extends unknown[], T>(
  connection: Connection,
  { opening = 'SELECT', isBrief = false },
  work: (query: Query, row: Row) => Promise<T>,
): Promise<T> {
  const stallMs = Math.round(connection.leaseMs / 3);
  // Waiting is cut into pieces, between which the lease is renewed.
  const begin = `BEGIN; SET LOCAL lock_timeout = ${Math.round(connection.leaseMs / 10)};
    SET LOCAL idle_in_transaction_session_timeout = ${isBrief ? stallMs : 0};
    SELECT pg_advisory_xact_lock(${LOCK_CLASS}, ${KEY}::integer); ${opening}`;
  for (;;) {
    try {
      return await connection.inTurn(async (query) => {
        const result = await work(query, (await query<Row>(begin))[0]!);
        await query('COMMIT');
        return result;
      }, isBrief);
    } catch (error) {
      if (!(error instanceof Contended)) throw error;
      await connection.query(END_STALLED_HOLDER, stallMs);
    }
  }
}
