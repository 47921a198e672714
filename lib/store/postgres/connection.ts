// Only this module and `connect.ts` touch the driver.
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { DEFAULTS, type WarningOptions, warn } from '../../core/options/options.js';
import type { Query, Value } from '../sql/sql.js';
import { refusal } from '../state-name.js';
import type { Address } from './address.js';
import { connectToAny, isUnreached } from './connect.js';

const DEFAULT_SCHEMA = 'crawlrank';
const FIRST_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 2000;
/** A database that has been away for this many leases is given up. */
const PATIENCE_LEASES = 15;
const MOMENT_MS = 2000;

/** The server is going down or coming up, is full, or has ended a transaction that stalled. */
const PASSING = /^(?:08|57P0[1-35]|53300|25P03)/;
/** A wait for a lock that timed out, a deadlock, or a worker's row that was reaped meanwhile. */
const CONTENDED = /^(?:55P03|40P01|23503)$/;

/** Every join has an index made for it. Left to choose, the planner goes by the sizes that the tables had a minute ago. */
const SESSION = `SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off;
  SET extra_float_digits = 1; SET statement_timeout = 0; SET log_parameter_max_length_on_error = 0;
  SET default_transaction_isolation = 'read committed'`;
const SNAPSHOT = 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY';

class Lost extends Error {}
/** The work was rolled back, and can be tried again. */
export class Contended extends Error {}

export const quotedName = pg.escapeIdentifier;

function causeOf(error: NodeJS.ErrnoException): string {
  const { code, message } = error;
  if (code === '28P01') return 'the server refused the user or the password';
  if (code === '42501') return `the user lacks a privilege: ${message}`;
  if (message.includes('password must be')) return 'the server asks for a password; put it in the URL or in PGPASSWORD';
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return 'its host name does not resolve';
  if (isUnreached(error)) return `no PostgreSQL server answers there (${code ?? message})`;
  return message;
}

/** One session, for one piece of work at a time. Work that loses it starts again on a new one. */
export class Connection {
  readonly address: Address;
  readonly name: string;
  schema = '';
  /** Sets how long it waits for a database that is away. */
  leaseMs: number;
  /** It waits only a moment for one. */
  isImpatient = false;
  readonly #options: WarningOptions;
  #client: pg.Client | null = null;
  #turn: Promise<unknown> = Promise.resolve();
  #isFrozen = false;
  /** Once set, it is the answer to any work that would have to connect. */
  #givenUp: Error | null = null;

  private constructor(address: Address, options: WarningOptions & { leaseMs?: number }) {
    this.address = address;
    this.name = address.name;
    this.leaseMs = options.leaseMs ?? DEFAULTS.leaseMs;
    this.#options = options;
  }

  /** The first attempt is the only one: a wrong address should not take minutes to show. */
  static async open(address: Address, options: WarningOptions & { leaseMs?: number }): Promise<Connection> {
    const connection = new Connection(address, options);
    await connection.#connect().catch((error: Error) => {
      throw refusal(address, causeOf(error));
    });
    return connection;
  }

  another(): Promise<Connection> {
    return Connection.open(this.address, { ...this.#options, leaseMs: this.leaseMs });
  }

  get isAway(): boolean {
    return this.#client === null;
  }

  readonly query: Query = (statement, ...values) => this.inTurn((query) => query(statement, ...values));

  /** With `isBrief`, a statement that gets no answer for a third of the patience counts as a lost connection. */
  inTurn<T>(work: (query: Query) => Promise<T>, isBrief = false): Promise<T> {
    const result = this.#turn.then(() => this.#persist(work, isBrief));
    this.#turn = result.catch(() => {});
    return result;
  }

  /** From now on every read sees the same moment. */
  async freeze(): Promise<void> {
    await this.query(SNAPSHOT);
    this.#isFrozen = true;
  }

  /** Work that is waiting still runs, but no longer waits for a database that is away. */
  stopWaiting(): void {
    this.#givenUp ??= refusal(this, 'the connection has been closed');
  }

  async close(): Promise<void> {
    this.stopWaiting();
    await this.#turn;
    this.#drop();
  }

  async #persist<T>(work: (query: Query) => Promise<T>, isBrief: boolean): Promise<T> {
    const patienceMs = this.leaseMs * PATIENCE_LEASES;
    let awaySince = Infinity;
    for (let backoffMs = FIRST_BACKOFF_MS; ; backoffMs = Math.min(backoffMs * 2, MAX_BACKOFF_MS)) {
      let askedAt = performance.now();
      try {
        if (this.#givenUp && !this.#client) throw this.#givenUp;
        const client = this.#client ?? (await this.#connect().catch((error: Error) => this.#explain(error)));
        return await work((statement, ...values) => {
          askedAt = performance.now();
          return this.#run(client, statement, values, isBrief ? patienceMs / 3 : 0);
        });
      } catch (error) {
        if (!(error instanceof Lost)) {
          await this.#client?.query('ROLLBACK').catch(() => {});
          throw error;
        }
        this.#drop();
        if (backoffMs === FIRST_BACKOFF_MS * 2)
          warn(
            this.#options,
            `${this.name}: ${error.message}; trying again for up to ${Math.round(patienceMs / 1000)}s`,
          );
        awaySince = Math.min(awaySince, isBrief ? askedAt : performance.now());
        const awayMs = performance.now() - awaySince;
        if (awayMs < (this.isImpatient ? MOMENT_MS : patienceMs)) {
          await setTimeout(backoffMs * (0.5 + Math.random()));
          continue;
        }
        const time = `${Math.round(awayMs / 1000)}s`;
        this.#givenUp = refusal(
          this,
          `the database has been away for ${time}: ${error.message}; the same command resumes`,
        );
        throw this.#givenUp;
      }
    }
  }

  async #run<Row>(client: pg.Client, text: string, values: Value[], timeoutMs: number): Promise<Row[]> {
    const clean = values.map((value) => (typeof value === 'string' ? value.replaceAll('\0', '\ufffd') : value));
    const config = { text, values: clean, rowMode: 'array' as const, query_timeout: timeoutMs };
    const result = await client.query(config).catch((error: Error) => this.#explain(error));
    // Several statements give a result each.
    return [result].flat().at(-1)!.rows as Row[];
  }

  #explain(error: Error): never {
    if (!(error instanceof pg.DatabaseError) || PASSING.test(error.code!)) throw new Lost(causeOf(error));
    throw CONTENDED.test(error.code!) ? new Contended(error.message) : refusal(this, causeOf(error));
  }

  async #connect(): Promise<pg.Client> {
    const client = await connectToAny(this.address);
    client.on('error', () => this.#client === client && this.#drop());
    try {
      this.schema ||= this.address.schema ?? (await chosenSchema(client));
      await client.query(`SET search_path = ${quotedName(this.schema)}; ${SESSION}; ${this.#isFrozen ? SNAPSHOT : ''}`);
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
    return (this.#client = client);
  }

  #drop(): void {
    const client = this.#client;
    this.#client = null;
    if (!client) return;
    client.end().catch(() => {});
    // A server that is silent would never close its side.
    (client.connection.stream as { unref?(): void }).unref?.();
  }
}

/** A `search_path` that someone has set names the schema, as it would for any other program. */
async function chosenSchema(client: pg.Client): Promise<string> {
  const { rows } = await client.query<{ name: string | null }>(
    `SELECT (parse_ident(nullif(split_part(current_setting('search_path'), ',', 1), '')))[1] AS name`,
  );
  const name = rows[0]!.name ?? '$user';
  return name === '$user' || name === 'public' ? DEFAULT_SCHEMA : name;
}
