import type { Validators } from '../../core/http/messages.js';
import type { Page } from '../../core/records.js';
import { depthOf, Step } from '../admission.js';
import type { Resource } from '../resource.js';
import { requeue, retrace, settle, type Update } from '../settling.js';
import { HELD_BACK, limitsOf, RETRACE, unansweredIds } from '../sql/earlier-runs.js';
import { StateReader } from '../sql/reader.js';
import { writeResources } from '../sql/resources.js';
import { completePages, type Revisit, type StateStore } from '../sql/state-store.js';
import { unreadPages } from '../sql/unread.js';
import type { StoredEntry } from '../sql/url-row.js';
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
  type Waiting,
} from '../store.js';
import { keptInState, type Terms } from '../stored-options.js';
import type { Database } from './database.js';
import { Queue } from './queue.js';
import { ResultTable } from './result-table.js';
import { SqliteBacklog } from './sqlite-backlog.js';
import { sqliteSql } from './sqlite-sql.js';
import type { StateFile } from './state-file.js';
import { type Lookups, UrlTable } from './url-table.js';

const HOST = "substr(url, instr(url, '//') + 2, instr(substr(url, instr(url, '//') + 2), '/') - 1)";
const IS_REDIRECT = 'SELECT 1 FROM results WHERE id = ? AND redirect_id IS NOT NULL';
const ORIGIN = "substr(url, 1, 7 + instr(substr(url, 9), '/'))";

/** The store in a file. Each call is one transaction, so a kill at any moment leaves a state that some run could reach. */
export class SqliteStore extends StateReader implements StateStore {
  readonly keeps: Store['keeps'];
  readonly urls: UrlTable;
  readonly lookups: Lookups;
  readonly backlog: SqliteBacklog;
  readonly unread = unreadPages(this, () => 0, 'TRUE');
  phase: StateStore['phase'] = 'crawl';
  readonly #db: Database;
  readonly #log: StateFile['log'];
  readonly #revisits: Queue;
  readonly #results: ResultTable;
  /** After a failed transaction the cache is ahead of the file, so nothing more may be written. */
  #failure: unknown;

  constructor(file: StateFile, terms: Terms) {
    super(sqliteSql(file), terms);
    this.#db = file.db;
    this.#log = file.log;
    this.keeps = keptInState(terms);
    this.urls = new UrlTable(this.#db);
    this.lookups = this.urls.lookups;
    this.backlog = new SqliteBacklog(this.#db);
    this.#revisits = new Queue(this.#db, 'revisits');
    this.#results = new ResultTable(this.#db, () => this.#queue);
  }

  async resume(rules: Rules): Promise<Resumption> {
    const db = this.#db;
    const isRevisiting = this.phase === 'revisit';
    // A recrawl changes the table between runs.
    this.urls.forget();
    const column = (sql: string): string[] => db.all<[string]>(sql).flat();
    const entries = (sql: string): StoredEntry[] => db.all<[number]>(sql).map(([id]) => this.urls.withId(id));
    this.#step(rules, (update) => {
      if (!isUnjudged(this.phase) && db.meta('needsTracing')) {
        db.exec(RETRACE.clear);
        retrace(update, column(RETRACE.seeds), entries(RETRACE.listed), entries(RETRACE.redirects));
      }
      if (db.meta('limits') === limitsOf(rules)) return;
      for (const entry of entries(HELD_BACK)) update.step.admit(entry);
      db.setMeta('limits', limitsOf(rules));
      db.setMeta('maxRedirects', rules.maxRedirects);
    });
    const pagesByHost = `SELECT ${HOST} AS host, count(*) AS pages FROM crawled WHERE outcome = 'ok' GROUP BY 1`;
    this.#queue.forgetTaken();
    return {
      waiting: this.backlog.restart(this.#queue, rules.maxPagesPerDomain ? pagesByHost : null),
      pages: isRevisiting ? 0 : db.get<[number]>("SELECT count(*) FROM crawled WHERE outcome = 'ok'")![0],
      landings: column('SELECT url FROM crawled WHERE depth = 0 AND redirect_id IS NULL'),
      origins: rules.usesSitemaps ? column(`SELECT DISTINCT ${ORIGIN} FROM crawled`) : [],
      feeds: rules.usesSitemaps ? column('SELECT url FROM feeds') : [],
    };
  }

  async addSeeds(seeds: readonly StoredSeed[], rules: Rules): Promise<Changes> {
    const sql = `INSERT INTO seeds (url, fallback_url, is_named) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET is_named = 1 WHERE excluded.is_named AND NOT is_named`;
    return this.#step(rules, ({ step }) => {
      for (const { url, fallbackUrl, isNamed } of seeds) this.#db.run(sql, step.seed(url).url, fallbackUrl, +isNamed);
    });
  }

  async addListed(listings: readonly Listing[], rules: Rules): Promise<Changes> {
    const revisited: string[] = [];
    const known = `SELECT coalesce(l.modified_at, r.fetched_at), r.redirect_id, r.fetched_at
      FROM results r LEFT JOIN listings l USING (id) WHERE r.id = ?`;
    // Outside a recrawl the first date stays, so that the next recrawl still sees a later one as news.
    const note = `INSERT INTO listings VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
      SET seen_at = ?3, modified_at = iif(?4 AND ?2 > coalesce(modified_at, 0), ?2, modified_at)`;
    const isRevisiting = this.phase === 'revisit';
    const changes = this.#step(rules, ({ step }) => {
      const startedAt = this.#db.meta<number>('recrawlStartedAt') ?? 0;
      for (const { url, modifiedAt } of listings) {
        const entry = step.list(url);
        if (isRevisiting && entry.isSettled && entry.isIn && modifiedAt !== null) {
          const [knownAt, redirectId, fetchedAt] = this.#db.get<[number, number | null, number]>(known, entry.id)!;
          const isNews = modifiedAt > knownAt && fetchedAt < startedAt;
          if (isNews && this.#revisits.push(entry, redirectId !== null)) revisited.push(entry.url);
        }
        this.#db.run(note, entry.id, modifiedAt, Date.now(), +isRevisiting);
      }
    });
    return isRevisiting ? { ...changes, queued: revisited } : changes;
  }

  async fallBack(url: string, rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      const sql = 'UPDATE seeds SET has_fallen_back = 1 WHERE url = ? RETURNING fallback_url';
      this.#queue.remove(this.urls.find(url)!);
      step.seed(this.#db.all<[string]>(sql, url)[0]![0]);
    });
  }

  async reopen(url: string, rules: Rules): Promise<Changes> {
    return this.#step(rules, (update) => requeue(update, this.urls.find(url)!));
  }

  async *requeueUnanswered(rules: Rules): AsyncIterable<Changes> {
    for await (const ids of unansweredIds(this.sql, rules))
      yield this.#step(rules, (update) => ids.forEach((id) => requeue(update, this.urls.withId(id))));
  }

  async pagesOn(hosts: readonly string[]): Promise<(string | null)[]> {
    // `0` is the character after `/`.
    const sql = `SELECT url FROM urls u CROSS JOIN results r
      WHERE url >= ?1 || '/' AND url < ?1 || '0' AND r.id = u.id AND outcome = 'ok' LIMIT 1`;
    const pageOf = (origin: string): string | undefined => this.#db.get<[string]>(sql, origin)?.[0];
    return hosts.map((host) => pageOf(`https://${host}`) ?? pageOf(`http://${host}`) ?? null);
  }

  async widen(scopeKeys: readonly string[], rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      for (const key of scopeKeys) {
        for (const [id] of this.#db.all<[number]>('SELECT id FROM outside WHERE scope_key = ?', key)) {
          const entry = this.urls.withId(id);
          if (!rules.isInScope(entry.url)) continue;
          this.#db.run('DELETE FROM outside WHERE scope_key = ? AND id = ?', key, id);
          step.admit(entry);
        }
      }
    });
  }

  async take(hosts: readonly string[], limit: number): Promise<Waiting[][]> {
    return hosts.map((host) => this.#queue.take(host, limit).map((id) => this.#waiting(this.urls.withId(id))));
  }

  async settle(settlements: readonly Settlement[], rules: Rules): Promise<Changes> {
    let settled: [Page, StoredEntry][] = [];
    const changes = this.#step(rules, (update) => {
      settled = settlements.map(({ page }) => [page, this.urls.find(page.url)!]);
      settlements.forEach((settlement, at) => settle(update, settled[at]![1], settlement, Date.now()));
    });
    await completePages(this, settled);
    return changes;
  }

  async saveChecks(rows: readonly Row[]): Promise<void> {
    const sql = 'REPLACE INTO checks SELECT id, ?, ?, ?, ?, ? FROM urls WHERE url = ?';
    this.#db.transaction(() => {
      for (const row of rows)
        this.#db.run(sql, row.outcome, row.status, row.reason, row.redirectTo, Date.now(), row.url);
    });
  }

  saveResources(resources: readonly Resource[]): Promise<void> {
    return writeResources(this.sql, resources);
  }

  async has(url: string): Promise<boolean> {
    return this.urls.find(url)?.isIn ?? false;
  }

  async queueRevisits(revisits: readonly Revisit[]): Promise<void> {
    this.#db.transaction(() => revisits.forEach((revisit) => this.#revisits.push(revisit, revisit.isRedirect)));
  }

  /** Ranking needs the memory. */
  async freeze(): Promise<void> {
    this.urls.forget();
  }

  get #queue(): Queue {
    return this.phase === 'revisit' ? this.#revisits : this.urls.queue;
  }

  #waiting(entry: StoredEntry): Waiting {
    const { id, url, depth, isSettled, suspicion } = entry;
    const mayFallBack = depth === 0 && !isSettled;
    const fallback = mayFallBack
      ? this.#db.get<[string | null]>('SELECT fallback_url FROM seeds WHERE url = ?', url)
      : null;
    return {
      url,
      depth: depthOf(entry),
      priority: isSettled ? 0 : entry.priority,
      fallbackUrl: fallback?.[0] ?? null,
      validators: isSettled ? this.#validators(id) : null,
      ...(isSettled && this.#db.get(IS_REDIRECT, id) && { wasRedirect: true }),
      ...(suspicion && { suspicion }),
    };
  }

  /** None for a page whose body should be kept and is not, so that it is sent whole. */
  #validators(id: number): Validators | null {
    const sql = `SELECT etag, last_modified FROM results r
      WHERE id = ? AND outcome = 'ok' AND (NOT ? OR EXISTS (SELECT 1 FROM bodies WHERE id = r.id))`;
    const [etag = null, lastModified = null] =
      this.#db.get<[string | null, string | null]>(sql, id, +this.keeps.bodies) ?? [];
    return (etag ?? lastModified) === null ? null : { etag, lastModified };
  }

  #step(rules: Rules, write: (update: Update<StoredEntry>) => void): Changes {
    if (this.#failure) throw this.#failure;
    try {
      this.#log?.noteStep();
      return this.#db.transaction(() => {
        const step = new Step(this.urls, this.#results, rules, this.phase === 'revisit');
        write({ step, entries: this.urls, results: this.#results });
        const changes = step.finish();
        this.urls.flush();
        return changes;
      });
    } catch (error) {
      this.#failure = error;
      throw error;
    }
  }
}
