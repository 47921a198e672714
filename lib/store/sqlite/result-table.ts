import type { Link, Outcome, Page } from '../../records.js';
import type { Step } from '../reach.js';
import type { Settlement } from '../store.js';
import type { Database } from './database.js';
import type { StoredAnchor } from './reader.js';
import { FIRST_INTERVAL_MS, nextIntervalMs, PATIENCE_MS } from './schedule.js';
import type { StoredEntry, UrlTable } from './url-table.js';

type Earlier = [
  outcome: Outcome,
  status: number | null,
  hash: Uint8Array | null,
  intervalMs: number,
  failingSince: number | null,
];

function storedAnchor({ text = '', rel = '' }: Link): StoredAnchor {
  return rel === '' ? text : [text, rel];
}

/** Writes how each URL ended. */
export class ResultTable {
  readonly #db: Database;
  readonly #urls: UrlTable;

  constructor(db: Database, urls: UrlTable) {
    this.#db = db;
    this.#urls = urls;
  }

  /** A first result spreads at once. A later one can also take links away, so the whole crawl is traced again after. */
  write(entry: StoredEntry, settlement: Settlement, step: Step<StoredEntry>): void {
    const { page, details } = settlement;
    const isRevisit = entry.isSettled;
    if (isRevisit && this.#mayBeGate(entry, page)) return this.#forgetChain(entry, page.redirectTo!);
    const intervalMs = isRevisit ? this.#revisit(entry, settlement) : FIRST_INTERVAL_MS;
    if (intervalMs === null) return;

    const targets = page.links.map((link) => step.see(link));
    const redirect = page.redirectTo === null ? null : step.see({ url: page.redirectTo }, entry.depth === 0);
    const { latencyMs = null, contentHash = null, etag = null, lastModified = null, feeds = [], body } = details;
    const ending = [entry.id, page.outcome, page.status, page.reason, redirect?.id ?? null, Date.now(), intervalMs];
    const content = [details.detail ?? null, latencyMs, contentHash, etag, lastModified, page.title];
    this.#db.run(
      'REPLACE INTO results VALUES (?, ?, ?, ?, ?, 0, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...ending,
      ...content,
      JSON.stringify(targets.map(({ id }) => id)),
      JSON.stringify(page.links.map(storedAnchor)),
    );
    if (body) this.#db.run('REPLACE INTO bodies VALUES (?, ?, ?)', entry.id, body.contentType, body.gzip);
    else if (isRevisit) this.#db.run('DELETE FROM bodies WHERE id = ?', entry.id);
    for (const feed of feeds) this.#db.run('INSERT OR IGNORE INTO feeds VALUES (?)', feed);
    if (isRevisit) return this.#db.setMeta('needsTracing', true);

    entry.isSettled = true;
    this.#urls.touch(entry);
    if (redirect) this.markLoop(entry, step);
    step.passOn(entry, { redirect, targets });
  }

  markLoop(entry: StoredEntry, step: Step<StoredEntry>): void {
    for (const { id } of step.loopOf(entry)) this.#db.run('UPDATE results SET is_in_loop = 1 WHERE id = ?', id);
  }

  remove(entry: StoredEntry): void {
    this.#db.run('DELETE FROM results WHERE id = ?', entry.id);
    this.#db.run('DELETE FROM bodies WHERE id = ?', entry.id);
    entry.isSettled = false;
    this.#urls.touch(entry);
  }

  /** A page that now redirects for the time being may only want a cookie, which a revisit of one URL cannot get. */
  #mayBeGate({ id }: StoredEntry, { status, redirectTo }: Page): boolean {
    if (redirectTo === null || status === 301 || status === 308) return false;
    return this.#db.get("SELECT 1 FROM results WHERE id = ? AND outcome = 'ok'", id) !== undefined;
  }

  /** Leaves a URL, and the redirects that it leads to, to be crawled afresh once the revisits are done. */
  #forgetChain(entry: StoredEntry, target: string): void {
    this.remove(entry);
    for (let hop = this.#urls.find(target); hop?.isSettled; ) {
      const { redirect } = this.#urls.onward(hop);
      if (!redirect) break;
      this.remove(hop);
      hop = redirect;
    }
    this.#db.setMeta('needsTracing', true);
  }

  /** The URL's next interval, or null if the stored result stands. */
  #revisit({ id }: StoredEntry, { page, details }: Settlement): number | null {
    const sql = 'SELECT outcome, status, content_hash, interval_ms, failing_since FROM results WHERE id = ?';
    const [outcome, status, hash, intervalMs, failingSince] = this.#db.get<Earlier>(sql, id)!;
    const now = Date.now();
    if (isNotModified(page)) {
      const update = 'UPDATE results SET fetched_at = ?, interval_ms = ?, failing_since = NULL WHERE id = ?';
      this.#db.run(update, now, nextIntervalMs(intervalMs, false), id);
      return null;
    }
    const leadsOn = outcome === 'ok' || outcome === 'redirect';
    if (leadsOn && details.mayPass && now - (failingSince ?? now) < PATIENCE_MS) {
      this.#db.run('UPDATE results SET fetched_at = ?, failing_since = ? WHERE id = ?', now, failingSince ?? now, id);
      return null;
    }
    const isSameContent = Buffer.compare(hash ?? NOTHING, details.contentHash ?? NOTHING) === 0;
    return nextIntervalMs(intervalMs, !isSameContent || status !== page.status);
  }
}

const NOTHING = new Uint8Array();

export function isNotModified({ outcome, status }: Page): boolean {
  return outcome === 'ok' && status === 304;
}
