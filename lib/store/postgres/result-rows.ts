import { packAnchors } from '../../core/anchors.js';
import { type Earlier, EARLIER_COLUMNS, type KeptResult } from '../revisit.js';
import type { NewResult, StateWriter } from '../settling.js';
import type { Query } from '../sql/sql.js';
import { bytea, ids } from './values.js';
import type { SharedEntry, WorkingSet } from './working-set.js';

/** Turns what the policy decides into the rows of one step, and keeps the totals. */
export class ResultRows implements StateWriter<SharedEntry> {
  readonly #set: WorkingSet;
  readonly #worker: number;
  readonly #now: number;
  /** The totals are counted afresh after revisits. */
  readonly #counts: boolean;
  #earlier = new Map<number, Earlier>();

  constructor(set: WorkingSet, worker: number, now: number, isRevisit: boolean) {
    this.#set = set;
    this.#worker = worker;
    this.#now = now;
    this.#counts = !isRevisit;
  }

  async loadEarlier(query: Query, entries: readonly SharedEntry[]): Promise<void> {
    const statement = `SELECT id, ${EARLIER_COLUMNS} FROM results WHERE id = ANY ($1)`;
    const rows = await query<[number, ...Earlier]>(statement, ids(entries.map(({ id }) => id)));
    this.#earlier = new Map(rows.map(([id, ...cells]) => [id, cells]));
  }

  earlierOf({ id }: SharedEntry): Earlier {
    return this.#earlier.get(id)!;
  }

  dequeue(entry: SharedEntry): void {
    this.#set.dequeue(entry);
  }

  saveResult(entry: SharedEntry, result: NewResult<SharedEntry>): void {
    const { writes, counts } = this.#set;
    const { id } = entry;
    const { page, details, targets, redirect } = result;
    const { body, facts } = details;
    entry.onward = { redirect, targets };
    if (this.#counts) {
      this.#set.count(entry.url, 0, page.outcome === 'ok' ? id : undefined);
      counts.failed += Number(page.outcome === 'failed');
      counts.done++;
    }
    if (entry.isSettled) writes.add('replaced', id);
    writes.add('results', this.#rowOf(id, result));
    if (body) writes.add('bodies', { id, content_type: body.contentType, gzip: bytea(body.gzip) });
    if (facts) writes.add('facts', { id, json: JSON.stringify(facts) });
    this.#saveHints(id, result);
  }

  stageResult({ id }: SharedEntry, result: NewResult<SharedEntry>): void {
    const { body, facts } = result.details;
    this.#set.writes.add('staged', {
      ...this.#rowOf(id, result),
      facts: facts && JSON.stringify(facts),
      content_type: body?.contentType,
      gzip: body && bytea(body.gzip),
    });
    this.#saveHints(id, result);
  }

  removeResult({ id }: SharedEntry): void {
    this.#set.writes.add('forgotten', id);
    if (this.#counts) this.#set.counts.done--;
  }

  markLoop({ id }: SharedEntry): void {
    this.#set.writes.add('inLoop', id);
  }

  keepResult({ id }: SharedEntry, { intervalMs, failingSince, detail }: KeptResult): void {
    this.#set.writes.add('standing', {
      id,
      fetched_at: this.#now,
      interval_ms: intervalMs,
      failing_since: failingSince,
      detail,
    });
  }

  saveUnread({ id }: SharedEntry, fields: string): void {
    this.#set.writes.add('unread', { id, worker: this.#worker, fields });
  }

  askForRetrace(): void {
    this.#set.writes.add('flags', 'needsTracing');
  }

  #rowOf(id: number, { page, details, targets, redirect, intervalMs }: NewResult<SharedEntry>): object {
    return {
      id,
      redirect_id: redirect?.id,
      fetched_at: this.#now,
      interval_ms: intervalMs,
      latency_ms: details.latencyMs,
      status: page.status,
      is_in_loop: false,
      outcome: page.outcome,
      reason: page.reason,
      detail: details.detail,
      content_hash: details.contentHash && bytea(details.contentHash),
      etag: details.etag,
      last_modified: details.lastModified,
      title: page.title,
      targets: JSON.stringify(targets.map((target) => target.id)),
      anchors: details.anchors ?? packAnchors(page.links),
      content_digest: details.facts?.contentDigest,
    };
  }

  /** What is of use whether or not a recrawl's round is committed. */
  #saveHints(id: number, { details: { feeds = [], content, contentHash } }: NewResult<SharedEntry>): void {
    if (content) this.#set.writes.add('contents', { id, content_hash: bytea(contentHash!), ...content });
    for (const url of feeds) this.#set.writes.add('feeds', { url, found_at: this.#now });
  }
}
