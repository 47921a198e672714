import type { Step } from '../admission.js';
import { packAnchors } from '../sql/anchors.js';
import { type Earlier, EARLIER_COLUMNS, forgetChain, revisitVerdict } from '../sql/revisit.js';
import { FIRST_INTERVAL_MS } from '../sql/schedule.js';
import type { StoredEntry } from '../sql/url-row.js';
import type { Settlement } from '../store.js';
import type { Database } from './database.js';
import type { UrlTable } from './url-table.js';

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
    const intervalMs = isRevisit ? this.#revisit(entry, settlement) : FIRST_INTERVAL_MS;
    if (intervalMs === null) return;

    const targets = step.seeLinks(page);
    const redirect = step.seeRedirect(page, entry);
    const { latencyMs = null, contentHash = null, etag = null, lastModified = null, feeds = [], body } = details;
    const ending = [entry.id, page.outcome, page.status, page.reason, redirect?.id ?? null, Date.now(), intervalMs];
    const content = [details.detail ?? null, latencyMs, contentHash, etag, lastModified, page.title];
    this.#db.run(
      'REPLACE INTO results VALUES (?, ?, ?, ?, ?, 0, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...ending,
      ...content,
      JSON.stringify(targets.map(({ id }) => id)),
      packAnchors(page.links),
    );
    if (body) this.#db.run('REPLACE INTO bodies VALUES (?, ?, ?)', entry.id, body.contentType, body.gzip);
    else if (isRevisit) this.#db.run('DELETE FROM bodies WHERE id = ?', entry.id);
    for (const feed of feeds) this.#db.run('INSERT OR IGNORE INTO feeds VALUES (?)', feed);
    if (isRevisit) return this.#db.setMeta('needsTracing', true);

    entry.isSettled = true;
    this.#urls.touch(entry);
    if (redirect) this.markLoop(entry, step);
    step.settle(entry, { redirect, targets });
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

  /** The URL's next interval, or null if the answer is not to be stored. */
  #revisit(entry: StoredEntry, settlement: Settlement): number | null {
    const earlier = this.#db.get<Earlier>(`SELECT ${EARLIER_COLUMNS} FROM results WHERE id = ?`, entry.id)!;
    const verdict = revisitVerdict(earlier, settlement, Date.now());
    if (verdict.stored === 'replaced') return verdict.intervalMs;
    if (verdict.stored === 'forgotten') {
      forgetChain(this.#urls, entry, settlement.page.redirectTo!, (member) => this.remove(member));
      this.#db.setMeta('needsTracing', true);
    } else {
      const update = 'UPDATE results SET fetched_at = ?, interval_ms = ?, failing_since = ?, detail = ? WHERE id = ?';
      this.#db.run(update, Date.now(), verdict.intervalMs, verdict.failingSince, verdict.detail, entry.id);
    }
    return null;
  }
}
