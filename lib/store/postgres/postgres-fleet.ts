import { domainOfHost } from '../../core/url/names.js';
import { type Fleet, type FleetView, MAX_LOAD, type Report, type RestNote } from '../coordinator.js';
import { UNCHECKED } from '../sql/earlier-runs.js';
import type { Query, Value } from '../sql/sql.js';
import { type TargetCells, targetOf } from '../sql/url-row.js';
import { refusal } from '../state-name.js';
import type { Resumption, Target } from '../store.js';
import { type Connection, Contended } from './connection.js';
import { locked } from './crawl-lock.js';
import type { Membership } from './membership.js';
import { unreadSince } from './resuming.js';
import { LAST_OPENINGS, type Openings, type Steps } from './steps.js';
import { json, keyOf } from './values.js';

const CHECKS_A_CLAIM = 512;

// A worker counts as busy from the statement that shows it work, so there is no moment at which work is nobody's.
const RENEW = `
  WITH mine AS MATERIALIZED (
    SELECT l.*, h.* FROM leases l, LATERAL (
      SELECT coalesce(sum(pages), 0) AS pages, max(priority) FILTER (WHERE has_work) AS priority,
        json_agg(json_build_array(name, waiting)) FILTER (WHERE has_work) AS queues
      FROM hosts WHERE domain = l.domain) h
    WHERE worker = $1),
  me AS (
    UPDATE workers SET expires_at = now_ms() + $2, renewed_at = now_ms(), takes_domains = $4,
      unread_since = CASE WHEN $5 THEN coalesce(unread_since, renewed_at) ELSE renewed_at END,
      (load, is_busy) = (SELECT count(queues), $3 OR ($4 AND count(queues) > 0) FROM mine)
    WHERE id = $1 RETURNING *),
  others AS (SELECT * FROM workers WHERE id != $1)
  SELECT json_build_object(
    'pages', t.pages, 'failed', t.failed, 'done', t.done, 'waiting', t.waiting,
    'workers', 1 + (SELECT count(*) FROM others),
    'otherLoads', ARRAY(SELECT load FROM others WHERE takes_domains),
    'isAnyBusy', me.is_busy OR EXISTS (SELECT FROM others WHERE is_busy),
    'hasDead', EXISTS (SELECT FROM others WHERE expires_at <= now_ms()),
    'hasChecks', EXISTS (SELECT FROM due_checks),
    'openDomains', (SELECT count(DISTINCT domain) FROM (
      SELECT domain FROM hosts WHERE has_work ORDER BY priority DESC, turn LIMIT (1 + (SELECT count(*) FROM others)) * ${2 * MAX_LOAD}) h),
    'bestFree', CASE WHEN $7 THEN (SELECT priority FROM hosts h
      WHERE has_work AND (SELECT worker FROM leases WHERE domain = h.domain) IS NULL ORDER BY priority DESC, turn LIMIT 1) END,
    'raised', CASE WHEN $7 THEN ARRAY(SELECT json_build_array((SELECT url FROM urls WHERE id = q.id), q.priority)
      FROM mine JOIN hosts h USING (domain),
        LATERAL (SELECT id, priority FROM queue WHERE has_work AND host = h.key ORDER BY priority DESC, turn LIMIT 1) q) ELSE '{}' END,
    'held', ARRAY(
      SELECT json_build_object('domain', name, 'pages', pages, 'priority', priority, 'waitMs', free_at - now_ms(), 'givenUp', given_up,
        'isWanted', wanted_by IS NOT NULL, 'waitingByHost', coalesce(queues, '[]'))
      FROM mine WHERE queues IS NOT NULL OR wanted_by IS NOT NULL OR domain IN (SELECT json_array_elements_text($6)))
  ), ${LAST_OPENINGS} FROM totals t, me`;

const CLAIM = `
  UPDATE leases SET worker = $1 WHERE domain = ANY (ARRAY(
    SELECT l.domain FROM (SELECT domain FROM hosts WHERE has_work ORDER BY priority DESC, turn OFFSET 0) h,
      LATERAL (SELECT domain FROM leases WHERE domain = h.domain AND worker IS NULL FOR UPDATE SKIP LOCKED) l
    LIMIT $2)) RETURNING 1`;

const ASK = `
  WITH asked AS (SELECT * FROM json_populate_recordset(NULL::leases, $2)),
  made AS (
    INSERT INTO leases (domain, name, worker) SELECT domain, name, $1 FROM asked n
    WHERE (SELECT 1 FROM leases WHERE domain = n.domain) IS NULL ON CONFLICT DO NOTHING)
  UPDATE leases SET worker = coalesce(worker, $1), wanted_by = CASE WHEN worker IS NOT NULL THEN $1::bigint END
  WHERE domain = ANY (ARRAY(
    SELECT domain FROM leases WHERE domain = ANY (ARRAY(SELECT domain FROM asked))
      AND (worker IS NULL OR (worker != $1 AND wanted_by IS NULL)) FOR UPDATE SKIP LOCKED))`;

const NOTE_RESTS = `
  UPDATE leases l SET free_at = greatest(free_at, now_ms() + ceil("waitMs")), gap_ms = ceil("gapMs"), given_up = "givenUp",
    worker = CASE WHEN "isGivenBack" THEN wanted_by ELSE worker END,
    wanted_by = CASE WHEN NOT "isGivenBack" THEN wanted_by END
  FROM json_to_recordset($2) n (domain text, "waitMs" float8, "gapMs" float8, "givenUp" jsonb, "isGivenBack" boolean)
  WHERE l.domain = n.domain AND worker = $1`;

/** What the store has handed out and not got back: the URLs' ids by URL, by host. */
export type Taken = Map<string, Map<string, number>>;

export class PostgresFleet implements Fleet {
  readonly #connection: Connection;
  readonly #membership: Membership;
  readonly #steps: Steps;
  readonly #taken: Taken;

  constructor(connection: Connection, membership: Membership, steps: Steps, taken: Taken) {
    this.#connection = connection;
    this.#membership = membership;
    this.#steps = steps;
    this.#taken = taken;
  }

  get leaseMs(): number {
    return this.#connection.leaseMs;
  }

  get hasLapsed(): boolean {
    return this.#membership.hasLapsed;
  }

  get mayRequest(): boolean {
    return !this.#connection.isAway && !this.hasLapsed;
  }

  async renew({ isBusy, takesDomains, hasUnread, needed }: Report): Promise<FleetView | null> {
    const flags = [isBusy, takesDomains, hasUnread].map(Number);
    const row = await this.#membership.renewing((query) =>
      query<[FleetView, ...Openings]>(
        RENEW,
        this.#membership.id,
        Math.round(this.leaseMs),
        ...flags,
        json(needed.map(keyOf)),
        Number(this.#steps.rules.order !== undefined),
      ),
    );
    if (!row) return null;
    const [view, ...openings] = row;
    this.#steps.hasNews = openings.some((last, at) => last > this.#steps.known[at]!);
    for (const { waitingByHost } of view.held)
      for (const queue of waitingByHost) queue[1] -= this.#taken.get(queue[0])?.size ?? 0;
    return view;
  }

  async rejoin(): Promise<void> {
    if (this.#membership.isAlone) throw takenOver(this.#connection);
    await this.#membership.join();
    this.#taken.clear();
  }

  async claim(count: number): Promise<number> {
    return (await this.#write(CLAIM, count)).length;
  }

  async ask(domains: readonly string[]): Promise<void> {
    await this.#write(ASK, json(domains.map((name) => ({ domain: keyOf(name), name }))));
  }

  async noteRests(notes: readonly RestNote[]): Promise<void> {
    const givenBack = new Set(notes.flatMap(({ domain, isGivenBack }) => (isGivenBack ? [domain] : [])));
    for (const host of this.#taken.keys()) if (givenBack.has(domainOfHost(host))) this.#taken.delete(host);
    await this.#write(NOTE_RESTS, json(notes.map((note) => ({ ...note, domain: keyOf(note.domain) }))));
  }

  async reap(): Promise<Pick<Resumption, 'origins' | 'feeds'>> {
    const { rules } = this.#steps;
    let since = Infinity;
    await this.#steps.run(rules, async ({ query, isFenced }) => {
      if (!isFenced) since = Math.min(since, await this.#membership.reap(query));
    });
    return rules.usesSitemaps && since < Infinity
      ? unreadSince(this.#connection.query, since)
      : { origins: [], feeds: [] };
  }

  reserve(pages: number, maxPages: number): Promise<number> {
    const statement = `UPDATE workers SET allowance = greatest(least($2::bigint,
        $3::bigint - (SELECT pages FROM totals) - (SELECT coalesce(sum(allowance), 0) FROM workers WHERE id != $1)), 0)
      WHERE id = $1 RETURNING allowance`;
    const most = Math.min(maxPages, Number.MAX_SAFE_INTEGER);
    const grant = async (query: Query): Promise<number> =>
      (await query<[number]>(statement, this.#membership.id, pages, most))[0]?.[0] ?? 0;
    return locked(this.#connection, { isBrief: true }, grant);
  }

  async queueChecks(): Promise<void> {
    await locked(this.#connection, {}, (query) =>
      query(`DELETE FROM due_checks d WHERE NOT EXISTS (
          SELECT FROM urls WHERE id = d.id AND standing = 'outside' AND hops IS NOT NULL);
        INSERT INTO due_checks SELECT id, row_number() OVER (ORDER BY scope_key) FROM ${UNCHECKED} ON CONFLICT DO NOTHING`),
    );
  }

  async claimChecks(): Promise<Target[]> {
    const claim = `UPDATE due_checks SET worker = $1 WHERE id = ANY (ARRAY(
      SELECT id FROM due_checks WHERE worker IS NULL ORDER BY worker, turn LIMIT $2 FOR UPDATE SKIP LOCKED))`;
    await this.#write(claim, CHECKS_A_CLAIM);
    const rows = await this.#write<TargetCells>(
      'SELECT url, depth, suspicion FROM due_checks JOIN urls USING (id) WHERE worker = $1',
    );
    return rows.map(targetOf);
  }

  losePatience(): void {
    this.#connection.isImpatient = true;
  }

  async noteAllRead(): Promise<void> {
    await this.#write('UPDATE workers SET unread_since = NULL WHERE id = $1');
  }

  /** A statement with this worker in `$1`. One that meets a reaping is tried again, unless this worker was the one reaped. */
  async #write<Row extends unknown[]>(statement: string, ...values: Value[]): Promise<Row[]> {
    const { id } = this.#membership;
    try {
      return await this.#connection.inTurn((query) => query<Row>(statement, id, ...values), true);
    } catch (error) {
      if (!(error instanceof Contended)) throw error;
      const isMember = (await this.#connection.query('SELECT FROM workers WHERE id = $1', id)).length > 0;
      return isMember ? this.#write(statement, ...values) : [];
    }
  }
}

export function takenOver(connection: Connection): Error {
  return refusal(
    connection,
    'this recrawl stood still for longer than its lease, and another process took the crawl over',
  );
}
