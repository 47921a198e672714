import type { Page } from '../../core/records.js';
import { hostOf } from '../../core/url/names.js';
import type { Resource } from '../resource.js';
import { requeue, settle } from '../settling.js';
import { unansweredIds } from '../sql/earlier-runs.js';
import { StateReader } from '../sql/reader.js';
import { writeResources } from '../sql/resources.js';
import { readMeta } from '../sql/sql.js';
import { completePages, type Revisit, type StateStore } from '../sql/state-store.js';
import { unreadPages } from '../sql/unread.js';
import {
  type Changes,
  isUnjudged,
  type Listing,
  type Resumption,
  type Row,
  type Rules,
  type Settlement,
  type Store,
  type StoredSeed,
  type Suspicion,
  type UnreadPages,
  type Waiting,
} from '../store.js';
import { keptInState, type Terms } from '../stored-options.js';
import type { Connection } from './connection.js';
import { noteListings } from './listings.js';
import type { Membership } from './membership.js';
import { PostgresFleet, type Taken } from './postgres-fleet.js';
import { postgresSql } from './postgres-sql.js';
import { applyLimits, recount, trace, unreadSince } from './resuming.js';
import { LAST_OPENINGS, type Openings, Steps, sweep } from './steps.js';
import { ids, json, keyOf } from './values.js';
import { queueRow, type SharedEntry, wasQueued } from './working-set.js';
import { Writes } from './writes.js';

type Text = string | null;
type WaitingCells = [
  at: number,
  id: number,
  url: string,
  depth: number | null,
  priority: number,
  fallbackUrl: Text,
  etag: Text,
  date: Text,
  wasRedirect: boolean,
  suspicion: Suspicion | null,
];

/** One worker's side of a crawl that several share. Each call is one transaction. */
export class PostgresStore extends StateReader implements StateStore {
  readonly keeps: Store['keeps'];
  readonly fleet: PostgresFleet;
  readonly unread: UnreadPages;
  readonly #connection: Connection;
  readonly #membership: Membership;
  readonly #steps: Steps;
  /** Only this process knows what it has taken, so all of that is waiting again for the domain's next holder. */
  readonly #taken: Taken = new Map();

  constructor(connection: Connection, membership: Membership, terms: Terms) {
    super(postgresSql(connection, membership), terms);
    this.keeps = keptInState(terms);
    const isOrphan = 'worker NOT IN (SELECT id FROM workers WHERE expires_at > now_ms())';
    this.unread = unreadPages(this, () => membership.id, isOrphan);
    this.#connection = connection;
    this.#membership = membership;
    this.#steps = new Steps(connection, membership);
    this.fleet = new PostgresFleet(connection, membership, this.#steps, this.#taken);
  }

  get phase(): StateStore['phase'] {
    return this.#steps.phase;
  }

  set phase(phase: StateStore['phase']) {
    this.#steps.phase = phase;
  }

  /** `waiting` is 0 here: a worker learns of a domain's queues and page count when it leases the domain. */
  async resume(rules: Rules): Promise<Resumption> {
    const { query } = this.sql;
    const steps = this.#steps;
    steps.known = (await query<Openings>(`SELECT ${LAST_OPENINGS}`))[0]!;
    this.#taken.clear();
    await steps.run(
      rules,
      async (work) => {
        if (!isUnjudged(steps.phase) && (await readMeta(work.query, 'needsTracing'))) await trace(work);
        await applyLimits(work, rules);
      },
      { isBrief: false },
    );
    await steps.run(rules, (work) => recount(work.query, this.#queue, rules.maxPagesPerDomain), { isBrief: false });
    const readsSitemaps = rules.usesSitemaps && this.#membership.isFirst;
    return {
      waiting: 0,
      pages: (await query<[number]>('SELECT pages FROM totals'))[0]![0],
      landings: (await query<[string]>('SELECT url FROM landings')).flat(),
      ...(readsSitemaps ? await unreadSince(query, 0) : { origins: [], feeds: [] }),
    };
  }

  addSeeds(seeds: readonly StoredSeed[], rules: Rules): Promise<Changes> {
    const statement = `
      WITH given AS (SELECT * FROM json_to_recordset($1) n (url text, "fallbackUrl" text, "isNamed" boolean)),
      named AS (UPDATE seeds SET is_named = true WHERE NOT is_named AND url = ANY (ARRAY(SELECT url FROM given WHERE "isNamed")))
      INSERT INTO seeds (url, fallback_url, is_named) SELECT * FROM given ON CONFLICT DO NOTHING`;
    return this.#steps.run(rules, async ({ step, entries, query }) => {
      await entries.load(seeds.map(({ url }) => url));
      await query(statement, json(seeds.map((seed) => ({ ...seed, url: step.seed(seed.url).url }))));
    });
  }

  async addListed(listings: readonly Listing[], rules: Rules): Promise<Changes> {
    const isRevisiting = this.#steps.isRevisiting;
    let revisited: string[] = [];
    const changes = await this.#steps.run(rules, async (work) => {
      revisited = await noteListings(work, listings, isRevisiting);
    });
    return isRevisiting ? { ...changes, queued: revisited } : changes;
  }

  async fallBack(url: string, rules: Rules): Promise<Changes> {
    const statement = 'UPDATE seeds SET has_fallen_back = true WHERE url = $1 RETURNING fallback_url';
    const changes = await this.#steps.run(rules, async ({ step, entries, query, isFenced }) => {
      if (isFenced) return;
      const [fallbackUrl] = (await query<[string]>(statement, url))[0]!;
      await entries.load([url, fallbackUrl]);
      entries.dequeue(entries.find(url)!);
      step.seed(fallbackUrl);
    });
    this.#taken.get(hostOf(url))?.delete(url);
    return changes;
  }

  reopen(url: string, rules: Rules): Promise<Changes> {
    return this.#steps.run(rules, async (work) => {
      const { entries, isFenced } = work;
      await entries.load([url]);
      const entry = entries.find(url)!;
      await entries.loadChains([entry]);
      // Another worker's chain may have come back first.
      if (!isFenced && (entry.onward?.redirect || entry.suspicion === 'trap')) requeue(work, entry);
    });
  }

  /** A worker that joins others is part of their run. */
  async *requeueUnanswered(rules: Rules): AsyncIterable<Changes> {
    if (!this.#membership.isFirst) return;
    const countFailed = "SELECT count(*) FROM results WHERE id = ANY ($1) AND outcome = 'failed'";
    for await (const batch of unansweredIds(this.sql, rules)) {
      yield await this.#steps.run(rules, async (work) => {
        work.entries.counts.failed -= (await work.query<[number]>(countFailed, ids(batch)))[0]![0];
        for (const entry of await work.entries.loadIds(batch)) if (entry.isSettled) requeue(work, entry);
      });
    }
  }

  async pagesOn(hosts: readonly string[]): Promise<(string | null)[]> {
    const statement = `SELECT (SELECT url FROM hosts h JOIN urls ON id = page_id WHERE h.key = j.value) FROM ${this.sql.list} ORDER BY j.key`;
    return (await this.sql.query<[string | null]>(statement, json(hosts.map(keyOf)))).flat();
  }

  widen(scopeKeys: readonly string[], rules: Rules): Promise<Changes> {
    return this.#steps.run(rules, (work) => sweep(work, scopeKeys, rules));
  }

  async take(hosts: readonly string[], limit: number): Promise<Waiting[][]> {
    // A seed that another worker added decides how far its host is trusted.
    if (this.#steps.hasNews) await this.#steps.run(this.#steps.rules, async () => {});
    // No validators for a page whose body should be kept and is not, so that it is sent whole.
    const statement = `
      SELECT at, q.id, u.url, u.depth, q.priority,
        CASE WHEN u.depth = 0 AND NOT u.is_settled THEN (SELECT fallback_url FROM seeds WHERE url = u.url) END, etag, last_modified,
        u.is_settled AND q.turn < 0, u.suspicion
      FROM json_to_recordset($1) n (at integer, host text, taken bigint[]),
        LATERAL (SELECT id, priority, turn FROM ${this.#queue} WHERE host = n.host AND id != ALL (taken) ORDER BY priority DESC, turn LIMIT $2) q
        JOIN urls u USING (id)
        LEFT JOIN LATERAL (SELECT etag, last_modified FROM results WHERE u.is_settled AND id = u.id AND outcome = 'ok'
          AND (NOT $3 OR EXISTS (SELECT FROM bodies WHERE id = u.id)) OFFSET 0) r ON true
      ORDER BY at, q.priority DESC, turn`;
    const asked = hosts.map((host, at) => ({
      at,
      host: keyOf(host),
      taken: ids(this.#taken.get(host)?.values() ?? []),
    }));
    const rows = await this.#connection.inTurn(
      (query) => query<WaitingCells>(statement, json(asked), limit, Number(this.keeps.bodies)),
      true,
    );
    const waiting = hosts.map((): Waiting[] => []);
    for (const [at, id, url, depth, priority, fallbackUrl, etag, lastModified, wasRedirect, suspicion] of rows) {
      this.#taken.set(hosts[at]!, (this.#taken.get(hosts[at]!) ?? new Map<string, number>()).set(url, id));
      const validators = (etag ?? lastModified) === null ? null : { etag, lastModified };
      waiting[at]!.push({
        url,
        depth,
        priority,
        fallbackUrl,
        validators,
        ...(wasRedirect && { wasRedirect }),
        ...(suspicion && { suspicion }),
      });
    }
    return waiting;
  }

  async settle(settlements: readonly Settlement[], rules: Rules): Promise<Changes> {
    const redirects = settlements.flatMap(({ page }) => page.redirectTo ?? []);
    const urls = settlements.flatMap(({ page }) => [
      page.url,
      ...page.links.map(({ url }) => rules.nameOf?.(url) ?? url),
    ]);
    let settled: SharedEntry[] | null = null;
    const changes = await this.#steps.run(
      rules,
      async (work) => {
        const { step, entries, results, query, now } = work;
        if (work.isFenced) return void (settled = null);
        await entries.loadChains(redirects.map((url) => entries.find(url)));
        settled = settlements.map(({ page }) => entries.find(page.url)!);
        if (step.isRevisit) await results.loadEarlier(query, settled);
        settled.forEach((entry, at) => settle(work, entry, settlements[at]!, now));
      },
      { urls: [...urls, ...redirects] },
    );
    for (const { page } of settlements) this.#taken.get(hostOf(page.url))?.delete(page.url);
    if (!settled) return { ...changes, isRefused: true };
    const pages = settlements.map(({ page }, at): [Page, SharedEntry] => [page, settled![at]!]);
    await completePages(this, pages);
    return changes;
  }

  /** A check that is no longer this worker's is left to its new one. */
  async saveChecks(rows: readonly Row[]): Promise<void> {
    const statement = `
      WITH answers AS (SELECT n.*, (SELECT id FROM urls WHERE url = n.url)
        FROM json_to_recordset($1) n (url text, outcome text, status integer, reason text, "redirectTo" text)),
      mine AS (DELETE FROM due_checks WHERE id = ANY (ARRAY(SELECT id FROM answers)) AND worker = $2 RETURNING id)
      INSERT INTO checks SELECT DISTINCT ON (id) id, outcome, status, reason, "redirectTo", $3::bigint
        FROM answers WHERE id IN (SELECT id FROM mine)
      ON CONFLICT (id) DO UPDATE SET (outcome, status, reason, redirect_to, fetched_at) =
        (excluded.outcome, excluded.status, excluded.reason, excluded.redirect_to, excluded.fetched_at)`;
    await this.#steps.run(this.#steps.rules, async ({ query }) => {
      await query(statement, json(rows), this.#membership.id, Date.now());
    });
  }

  saveResources(resources: readonly Resource[]): Promise<void> {
    return writeResources(this.sql, resources);
  }

  has(url: string): Promise<boolean> {
    return wasQueued(this.sql.query, url);
  }

  async queueRevisits(revisits: readonly Revisit[]): Promise<void> {
    await this.sql.atomically((query) => {
      const writes = new Writes();
      for (const revisit of revisits) writes.add('newRevisits', queueRow(revisit, revisit.isRedirect));
      return writes.send(query);
    });
  }

  async freeze(): Promise<void> {
    await this.#membership.leave();
    await this.#connection.freeze();
  }

  get #queue(): 'queue' | 'revisits' {
    return this.#steps.isRevisiting ? 'revisits' : 'queue';
  }
}
