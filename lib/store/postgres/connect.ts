import pg from 'pg';
import type { Address, Server } from './address.js';
import type { Tls } from './tls.js';

const CONNECT_MS = 10_000;
/** pg_hba.conf has no line for this way of connecting. */
const NO_ENTRY = '28000';

export function isUnreached({ code = '', message }: NodeJS.ErrnoException): boolean {
  return (
    /^E(?:CONN|HOST|NET|TIMEDOUT|ADDR|NOENT|NOTFOUND|AI_)/.test(code) || /^timeout|^Connection terminated/.test(message)
  );
}

/** A session on the first server that gives one. Of several errors it throws one from a server that was there. */
export async function connectToAny({ servers, wantsStandby }: Address): Promise<pg.Client> {
  const errors: Error[] = [];
  for (const server of servers) {
    try {
      return await connectTo(server, wantsStandby);
    } catch (error) {
      errors.push(error as Error);
    }
  }
  throw errors.findLast((error) => !isUnreached(error)) ?? errors.at(-1)!;
}

async function connectTo({ connectionString, tls }: Server, wantsStandby: boolean | null): Promise<pg.Client> {
  const [first, second] = tls as [Tls, Tls?];
  return session(connectionString, first, wantsStandby).catch((error: Error) => {
    const isOfTls =
      error instanceof pg.DatabaseError
        ? error.code === NO_ENTRY
        : !isUnreached(error) && !/password|standby/.test(error.message);
    if (second === undefined || !isOfTls) throw error;
    return session(connectionString, second, wantsStandby).catch((other: Error) => {
      throw other.message.includes('does not support SSL') ? error : other;
    });
  });
}

async function session(connectionString: string, ssl: Tls, wantsStandby: boolean | null): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString,
    ssl: ssl && { ...ssl },
    fallback_application_name: 'crawlrank',
    connectionTimeoutMillis: Number(process.env.PGCONNECT_TIMEOUT) * 1000 || CONNECT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_MS,
  });
  // Counts and ids stay far below 2^53.
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) client.setTypeParser(type, Number);
  try {
    await client.on('error', () => {}).connect();
    if (wantsStandby === null) return client;
    const { rows } = await client.query<{ answer: boolean }>('SELECT pg_is_in_recovery() AS answer');
    if (rows[0]!.answer === wantsStandby) return client;
    throw new Error(`the server is ${wantsStandby ? 'no' : 'a'} standby, against target_session_attrs`);
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}
