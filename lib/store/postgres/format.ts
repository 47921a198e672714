import type { Query } from '../sql/sql.js';
import { refusal } from '../state-name.js';
import { type Connection, quotedName } from './connection.js';
import { FORMAT_VERSION, LOCK_CLASS, MIGRATIONS } from './schema.js';

const OLDEST_SERVER = 15;

/** The format of a schema that this version can use: 0 for an empty one, null for none. */
export async function formatOf(connection: Connection, query: Query = connection.query): Promise<number | null> {
  const { schema } = connection;
  const [server, encoding, isOurs, isEmpty] = (
    await query<[number, string, boolean, boolean | null]>(
      `SELECT current_setting('server_version_num')::integer / 10000, current_setting('server_encoding'),
        EXISTS (SELECT FROM pg_class WHERE relnamespace = s.oid AND relname = 'crawlrank_format'),
        CASE WHEN s.oid IS NOT NULL THEN NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = s.oid) END
      FROM (SELECT (SELECT oid FROM pg_namespace WHERE nspname = $1)) s`,
      schema,
    )
  )[0]!;
  if (server < OLDEST_SERVER)
    throw refusal(connection, `PostgreSQL ${OLDEST_SERVER} or later is needed; this is ${server}`);
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII')
    throw refusal(connection, `the database is in ${encoding}; make one with: createdb -E UTF8 -T template0 NAME`);
  if (isEmpty === null) return null;
  if (isEmpty) return 0;
  if (!isOurs) throw refusal(connection, `the schema ${schema} holds other tables; name a new one with ?schema=NAME`);
  const [format] = (await query<[number]>(`SELECT version FROM ${quotedName(schema)}.crawlrank_format`))[0]!;
  if (format <= FORMAT_VERSION) return format;
  throw refusal(
    connection,
    `written by a newer crawlrank, in format ${format}; this one reads up to ${FORMAT_VERSION}`,
  );
}

/** Makes the schema, or brings it up to date. Of workers that start together, the first does it and the others wait. */
export function migrate(connection: Connection): Promise<void> {
  return connection.inTurn(async (query) => {
    await query('BEGIN');
    await query(
      'SELECT pg_advisory_xact_lock(($1::bigint << 32) + abs(hashtext($2)::bigint))',
      LOCK_CLASS,
      connection.schema,
    );
    const format = await formatOf(connection, query);
    if (format === null) await query(`CREATE SCHEMA ${quotedName(connection.schema)}`);
    // Without the right to use it, the schema would be left out of the search path, and the error would not say why.
    await query(`SELECT to_regclass($1)`, `${quotedName(connection.schema)}.meta`);
    await query(
      `${MIGRATIONS.slice(format ?? 0).join(';')}; UPDATE crawlrank_format SET version = ${FORMAT_VERSION}; COMMIT`,
    );
  });
}
