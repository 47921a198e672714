import { setTimeout } from 'node:timers/promises';
import type { AnyOptions } from '../../core/options/options.js';
import { StateReader } from '../sql/reader.js';
import { readMeta, writeMeta } from '../sql/sql.js';
import { refusal } from '../state-name.js';
import {
  checkUnchanged,
  continued,
  joined,
  type Opened,
  type Opening,
  resumed,
  started,
  type StoredOptions,
  type Terms,
  toStored,
} from '../stored-options.js';
import { addressOf } from './address.js';
import { Connection } from './connection.js';
import { locked } from './crawl-lock.js';
import { formatOf, migrate } from './format.js';
import { Membership } from './membership.js';
import { postgresSql } from './postgres-sql.js';
import { PostgresStore } from './postgres-store.js';
import { CLEAR, FORMAT_VERSION } from './schema.js';

const POLL_MS = 100;
const LIVE_WORKERS = 'SELECT FROM workers WHERE expires_at > now_ms()';

async function connected<T>(
  url: string,
  options: AnyOptions,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const connection = await Connection.open(addressOf(url), options);
  try {
    return await work(connection);
  } catch (error) {
    await connection.close();
    throw error;
  }
}

function noCrawl(connection: Connection): Error {
  return refusal(connection, `the schema ${connection.schema} holds no crawl; a worker with a seed starts one`);
}

/** Whether a worker has brought seeds, or is about to. */
async function hasBegun(connection: Connection): Promise<boolean> {
  const statement = `(SELECT FROM seeds LIMIT 1) UNION ALL ${LIVE_WORKERS}`;
  return Boolean(await formatOf(connection)) && (await connection.query(statement)).length > 0;
}

/** Workers that are started together arrive in any order, and the one with the seeds has to set the options. */
async function awaitFirstWorker(connection: Connection, { maxTimeMs }: AnyOptions): Promise<void> {
  const deadline = performance.now() + Math.min(connection.leaseMs, maxTimeMs || Infinity);
  while (!(await hasBegun(connection))) {
    if (performance.now() > deadline) throw noCrawl(connection);
    await setTimeout(POLL_MS);
  }
}

export function openPostgresStore<Options extends AnyOptions>(
  url: string,
  given: Options,
  { purpose, inherits, bringsSeeds }: Opening,
): Promise<Opened<PostgresStore, Options>> {
  return connected(url, given, async (connection) => {
    if (!(await hasBegun(connection))) {
      if (purpose === 'recrawl') throw noCrawl(connection);
      if (bringsSeeds && !(await bringsSeeds())) await awaitFirstWorker(connection, given);
    }
    if ((await formatOf(connection)) !== FORMAT_VERSION) await migrate(connection);
    let terms!: Terms<Options>;
    const membership = new Membership(connection, purpose === 'recrawl', async (query, standing) => {
      const stored = (await readMeta<StoredOptions>(query, 'options'))!;
      if (standing === 'rejoining') checkUnchanged(connection.name, stored, terms.options);
      else if (standing === 'joining') terms = joined(connection.name, stored, given, inherits);
      // Until it has a seed, a state holds nothing that options could contradict.
      else if ((await query('SELECT FROM seeds LIMIT 1')).length > 0)
        terms = resumed(connection.name, stored, given, inherits);
      else terms = started(given);
      connection.leaseMs = terms.options.leaseMs ?? connection.leaseMs;
      if (standing === 'first') {
        await writeMeta(query, 'options', toStored(terms));
        // As in a file, a new run gives every host a new chance.
        await query("UPDATE leases SET given_up = '{}' WHERE given_up != '{}'");
      }
      return terms.options.delayMs ?? 0;
    });
    await membership.join();
    return { store: new PostgresStore(connection, membership, terms), options: terms.options };
  });
}

export function openPostgresReader<Options extends AnyOptions>(
  url: string,
  given: Options,
  access: 'read' | 'write',
): Promise<Opened<StateReader, Options>> {
  return connected(url, given, async (connection) => {
    // Later formats changed only what a crawl needs, so a role that may only read opens any of them.
    const format = await formatOf(connection);
    if (!format) throw noCrawl(connection);
    if (access === 'write' && format < FORMAT_VERSION) await migrate(connection);
    await connection.freeze();
    const stored = await readMeta<StoredOptions>(connection.query, 'options');
    const terms = stored ? continued(stored, given, true) : { options: given, facts: [] };
    return {
      store: new StateReader(postgresSql(connection, undefined, access === 'write'), terms),
      options: terms.options,
    };
  });
}

/** Asks one thing over a connection of its own. */
function asking<T>(url: string, ask: (connection: Connection) => Promise<T>): Promise<T> {
  return connected(url, {}, async (connection) => {
    const answer = await ask(connection);
    await connection.close();
    return answer;
  });
}

export function postgresStamp(url: string): Promise<string | null> {
  const statement = "SELECT steps, (SELECT value FROM meta WHERE key = 'index') FROM totals";
  return asking(url, async (connection) =>
    (await hasBegun(connection)) ? (await connection.query(statement)).join() : null,
  );
}

/** One that was killed counts until its lease ends. */
export function hasWorkers(url: string): Promise<boolean> {
  return asking(
    url,
    async (connection) => Boolean(await formatOf(connection)) && (await connection.query(LIVE_WORKERS)).length > 0,
  );
}

/** Empties a crawl that has no page and no worker. Its schema stays, and takes the next crawl as a new one. */
export function clearIfPageless(url: string): Promise<boolean> {
  const opening = `SELECT EXISTS (${LIVE_WORKERS}) OR EXISTS (SELECT FROM results WHERE outcome = 'ok')`;
  return asking(url, (connection) =>
    locked<[boolean], boolean>(connection, { opening }, async (query, [isUsed]) => {
      if (!isUsed) await query(CLEAR);
      return !isUsed;
    }),
  );
}

export function withScratchSchema<T>(beside: string, work: (url: string) => Promise<T>): Promise<T> {
  const schema = `crawlrank_scratch_${process.pid}_${Date.now()}`;
  const others = beside
    .trim()
    .replace(/(?<=[?&])schema=[^&]*&?/g, '')
    .replace(/[?&]$/, '');
  const url = `${others}${others.includes('?') ? '&' : '?'}schema=${schema}`;
  return work(url).finally(() =>
    asking(url, (connection) => connection.query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`)),
  );
}
