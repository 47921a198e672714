import type { Query } from '../sql/sql.js';
import { refusal } from '../state-name.js';
import type { Connection } from './connection.js';
import { locked } from './crawl-lock.js';

/** The worker stops well before the database would let another start. */
const TRUSTED_SHARE = 2 / 3;

// A dead worker's last request ended before its lease did, and the delay counts from there.
const REAP = `
  WITH dead AS (DELETE FROM workers WHERE expires_at <= now_ms() AND id != $1 RETURNING *),
  freed AS (
    UPDATE leases SET worker = NULL, wanted_by = NULL, free_at = greatest(free_at, expires_at + greatest(gap_ms, delay_ms))
    FROM dead WHERE worker = dead.id),
  heir AS (UPDATE workers SET unread_since = least(unread_since, (SELECT min(unread_since) FROM dead)) WHERE id = $1)
  SELECT min(unread_since) FROM dead`;

/** Runs under the lock of a join, and throws to refuse it. Gives the delay that the worker will keep. */
export type Accept = (query: Query, standing: 'first' | 'joining' | 'rejoining') => Promise<number>;

/**
 * A worker's row. All that it holds hangs on that row, so one write renews every lease, and whoever deletes the row after
 * it has expired fences the worker off. The lease is timed from before it was asked for, so it ends here first.
 */
export class Membership {
  id = 0;
  /** No other worker was running when it joined. */
  isFirst = false;
  readonly isAlone: boolean;
  readonly #connection: Connection;
  readonly #accept: Accept;
  #renewedAt = { monotonic: -Infinity, wall: -Infinity };
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(connection: Connection, isAlone: boolean, accept: Accept) {
    this.#accept = accept;
    this.#connection = connection;
    this.isAlone = isAlone;
  }

  get hasLapsed(): boolean {
    return this.#ageMs > this.#connection.leaseMs * TRUSTED_SHARE;
  }

  /** The monotonic clock stands still while a machine sleeps, so the wall clock has a say too. */
  get #ageMs(): number {
    return Math.max(performance.now() - this.#renewedAt.monotonic, Date.now() - this.#renewedAt.wall);
  }

  async join(): Promise<void> {
    const isRejoining = this.id > 0;
    const connection = this.#connection;
    const opening = `SELECT count(*), bool_or(is_alone) FROM workers WHERE expires_at > now_ms()`;
    await locked(connection, { opening }, async (query, [others, isAnyAlone]: [number, boolean | null]) => {
      const ending = 'wait for that to end (a process that was killed counts until its lease ends)';
      if (isAnyAlone) throw refusal(connection, `it is in use by a recrawl; ${ending}`);
      if (this.isAlone && others > 0) throw refusal(connection, `it is in use by a crawl; ${ending}`);
      this.isFirst = others === 0 && !isRejoining;
      const delayMs = await this.#accept(query, isRejoining ? 'rejoining' : this.isFirst ? 'first' : 'joining');
      const [[id]] = (await query(
        `INSERT INTO workers (is_alone, renewed_at, expires_at, delay_ms, unread_since)
          VALUES ($1, now_ms(), now_ms() + $2, $3, $4) RETURNING id`,
        Number(this.isAlone),
        Math.round(connection.leaseMs),
        Math.ceil(delayMs),
        this.isFirst ? 0 : null,
      )) as [[number]];
      this.id = id;
      // The first worker may bring new options, so none that is only paused may go on with the old.
      if (this.isFirst) await this.reap(query);
    });
    this.#heartbeat ??= setInterval(() => void this.#beat(), connection.leaseMs / 4).unref();
  }

  /** Runs a statement that extends the lease, and gives a row only if the worker still has one. */
  async renewing<Row extends unknown[]>(run: (query: Query) => Promise<Row[]>): Promise<Row | undefined> {
    return this.#connection.inTurn(async (query) => {
      const askedAt = { monotonic: performance.now(), wall: Date.now() };
      const [row] = await run(query);
      if (row) this.#renewedAt = askedAt;
      else this.noteFenced();
      return row;
    }, true);
  }

  /** Deletes the expired workers, under the crawl's lock. Gives the time from which they may have left sitemaps unread. */
  async reap(query: Query): Promise<number> {
    return (await query<[number | null]>(REAP, this.id))[0]![0] ?? Infinity;
  }

  noteFenced(): void {
    this.#renewedAt = { monotonic: -Infinity, wall: -Infinity };
  }

  /** Leaves as the dead do, only at once: the next worker to look frees whatever is left. */
  async leave(): Promise<void> {
    if (!this.#heartbeat) return;
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
    await this.#connection.query('UPDATE workers SET expires_at = least(expires_at, now_ms()) WHERE id = $1', this.id);
  }

  /** Keeps the row between crawling runs. A failure shows in the next call that matters. */
  async #beat(): Promise<void> {
    const { leaseMs, isAway } = this.#connection;
    if (this.#ageMs < leaseMs / 4 || (isAway && !this.isAlone)) return;
    const statement = 'UPDATE workers SET expires_at = now_ms() + $2 WHERE id = $1 RETURNING id';
    await this.renewing((query) => query(statement, this.id, Math.round(leaseMs))).catch(() => {});
  }
}
