import { packAnchors } from '../../core/anchors.js';
import { type Earlier, EARLIER_COLUMNS, type KeptResult } from '../revisit.js';
import type { NewResult, StateWriter } from '../settling.js';
import type { Value } from '../sql/sql.js';
import type { StoredEntry } from '../sql/url-row.js';
import type { Database } from './database.js';
import type { Queue } from './queue.js';

/** The columns that `results` and `staged` share, in their order. */
function cellsOf(id: number, { page, details, targets, redirect, intervalMs }: NewResult<StoredEntry>): Value[] {
  const { detail = null, latencyMs = null, contentHash = null, etag = null, lastModified = null, facts } = details;
  const ending = [id, page.outcome, page.status, page.reason, redirect?.id ?? null, Date.now(), intervalMs];
  const content = [detail, latencyMs, contentHash, etag, lastModified, page.title];
  return [
    ...ending,
    ...content,
    JSON.stringify(targets.map((target) => target.id)),
    details.anchors ?? packAnchors(page.links),
    facts?.contentDigest ?? null,
  ];
}

/** Writes how each URL ended. */
export class ResultTable implements StateWriter<StoredEntry> {
  readonly #db: Database;
  readonly #queue: () => Queue;

  constructor(db: Database, queue: () => Queue) {
    this.#db = db;
    this.#queue = queue;
  }

  dequeue(entry: StoredEntry): void {
    this.#queue().remove(entry);
  }

  saveResult(entry: StoredEntry, result: NewResult<StoredEntry>): void {
    const { id } = entry;
    const { body, facts } = result.details;
    if (entry.isSettled) this.removeResult(entry);
    this.#db.run(
      'REPLACE INTO results VALUES (?, ?, ?, ?, ?, 0, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...cellsOf(id, result),
    );
    if (body) this.#db.run('REPLACE INTO bodies VALUES (?, ?, ?)', id, body.contentType, body.gzip);
    if (facts) this.#db.run('REPLACE INTO facts VALUES (?, ?)', id, JSON.stringify(facts));
    this.#saveHints(id, result);
  }

  stageResult({ id }: StoredEntry, result: NewResult<StoredEntry>): void {
    const { body, facts } = result.details;
    const more = [facts ? JSON.stringify(facts) : null, body?.contentType ?? null, body?.gzip ?? null];
    this.#db.run(`REPLACE INTO staged VALUES (${'?, '.repeat(18)}?)`, ...cellsOf(id, result), ...more);
    this.#saveHints(id, result);
  }

  removeResult({ id }: StoredEntry): void {
    for (const table of ['results', 'bodies', 'facts']) this.#db.run(`DELETE FROM ${table} WHERE id = ?`, id);
  }

  markLoop({ id }: StoredEntry): void {
    this.#db.run('UPDATE results SET is_in_loop = 1 WHERE id = ?', id);
  }

  earlierOf({ id }: StoredEntry): Earlier {
    return this.#db.get<Earlier>(`SELECT ${EARLIER_COLUMNS} FROM results WHERE id = ?`, id)!;
  }

  keepResult({ id }: StoredEntry, { intervalMs, failingSince, detail }: KeptResult): void {
    const update = 'UPDATE results SET fetched_at = ?, interval_ms = ?, failing_since = ?, detail = ? WHERE id = ?';
    this.#db.run(update, Date.now(), intervalMs, failingSince, detail, id);
  }

  saveUnread({ id }: StoredEntry, fields: string): void {
    this.#db.run('REPLACE INTO unread VALUES (?, 0, ?)', id, fields);
  }

  askForRetrace(): void {
    this.#db.setMeta('needsTracing', true);
  }

  /** What is of use whether or not a recrawl's round is committed. */
  #saveHints(id: number, { details: { feeds = [], content, contentHash } }: NewResult<StoredEntry>): void {
    if (content)
      this.#db.run('REPLACE INTO contents VALUES (?, ?, ?, ?)', id, contentHash!, content.recipe, content.json);
    for (const feed of feeds) this.#db.run('INSERT OR IGNORE INTO feeds VALUES (?)', feed);
  }
}
