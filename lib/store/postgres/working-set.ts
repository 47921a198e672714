import { slices } from '../../core/collections/lists.js';
import { comparable, domainOfHost, hostOf } from '../../core/url/names.js';
import { depthOf, type Entries, FAR, type Onward } from '../admission.js';
import type { Query } from '../sql/sql.js';
import { entryOf, newUrlCells, type StoredEntry, URL_COLUMNS, type UrlCells } from '../sql/url-row.js';
import type { Rules, Standing } from '../store.js';
import { ids, json, keyOf } from './values.js';
import { Writes } from './writes.js';

export interface SharedEntry extends StoredEntry {
  /** Once it has been loaded or settled. */
  onward: Onward<SharedEntry> | null;
}

const LOADED_AT_ONCE = 8192;
const GIVEN = 'ANY (ARRAY(SELECT json_array_elements_text($1)))';
const BY_URL = `SELECT ${URL_COLUMNS} FROM urls WHERE url = ${GIVEN} UNION ALL
  SELECT ${URL_COLUMNS} FROM urls WHERE id = ANY (ARRAY(
    SELECT id FROM spellings WHERE EXISTS (SELECT FROM spellings) AND comparable = ${GIVEN}))`;

function spellingsOf(urls: readonly string[]): string[] {
  return [...new Set([...urls, ...urls.map(comparable)])];
}

/** Whether the URL, in any spelling, was ever queued. */
export async function wasQueued(query: Query, url: string): Promise<boolean> {
  return (await query(`SELECT FROM (${BY_URL}) found WHERE is_in`, json(spellingsOf([url])))).length > 0;
}

/** The URLs that one step works on. They are loaded before `Step` asks for them, changed here, and written back together. */
export class WorkingSet implements Entries<SharedEntry> {
  readonly writes = new Writes();
  /** What the step adds to the crawl's totals. */
  readonly counts = { pages: 0, failed: 0, done: 0, waiting: 0 };
  readonly #query: Query;
  /** The hosts' counts go by the revisits, and not by the queue. */
  readonly #isRevisiting: boolean;
  readonly #byUrl = new Map<string, SharedEntry>();
  /** Those whose comparable form is another than their own, by that form. */
  readonly #respelt = new Map<string, SharedEntry>();
  readonly #byId = new Map<number, SharedEntry>();
  readonly #dirty = new Set<SharedEntry>();
  /** With whether each goes first. */
  readonly #queued = new Map<SharedEntry, boolean>();
  readonly #hosts = new Map<string, { waiting: number; pages: number; pageId?: number }>();
  readonly #lastStoredId: number;
  #lastId: number;

  constructor(query: Query, lastId: number, isRevisiting: boolean) {
    this.#query = query;
    this.#lastId = this.#lastStoredId = lastId;
    this.#isRevisiting = isRevisiting;
  }

  async load(urls: readonly string[]): Promise<void> {
    for (const slice of slices(spellingsOf(urls), LOADED_AT_ONCE)) await this.#read(BY_URL, json(slice));
  }

  async loadIds(wanted: readonly number[]): Promise<SharedEntry[]> {
    const missing = [...new Set(wanted)].filter((id) => !this.#byId.has(id));
    for (const slice of slices(missing, LOADED_AT_ONCE))
      await this.#read(`SELECT ${URL_COLUMNS} FROM urls WHERE id = ANY ($1)`, ids(slice));
    return wanted.map((id) => this.#byId.get(id)!);
  }

  async loadOnward(settled: readonly SharedEntry[]): Promise<void> {
    const missing = settled.flatMap(({ id, onward }) => (onward ? [] : [id]));
    for (const slice of slices(missing, 1024)) {
      const rows = await this.#query<[number, number | null, number[]]>(
        'SELECT id, redirect_id, targets::json FROM results WHERE id = ANY ($1)',
        ids(slice),
      );
      await this.loadIds(rows.flatMap(([, redirectId, targets]) => redirectId ?? targets));
      for (const [id, redirectId, targets] of rows) {
        this.#byId.get(id)!.onward = {
          redirect: redirectId === null ? null : this.#byId.get(redirectId)!,
          targets: targets.map((target) => this.#byId.get(target)!),
        };
      }
    }
  }

  /** Loads where these entries lead, and so on along their redirects. */
  async loadChains(starts: readonly (SharedEntry | undefined)[]): Promise<void> {
    const walked = new Set<SharedEntry>();
    for (let hops = starts; hops.length > 0; ) {
      const fresh = hops.filter((hop): hop is SharedEntry => !!hop?.isSettled && !walked.has(hop) && !!walked.add(hop));
      await this.loadOnward(fresh);
      hops = fresh.flatMap(({ onward }) => onward!.redirect ?? []);
    }
  }

  find(url: string): SharedEntry | undefined {
    return this.#byUrl.get(url) ?? this.#byUrl.get(comparable(url)) ?? this.#respelt.get(comparable(url));
  }

  create(url: string, standing: Standing): SharedEntry {
    const entry = this.#keep(newUrlCells(++this.#lastId, url, standing));
    if (comparable(url) !== url) this.writes.add('spellings', { id: entry.id, comparable: comparable(url) });
    this.#dirty.add(entry);
    return entry;
  }

  touch(entry: SharedEntry): void {
    this.#dirty.add(entry);
  }

  enqueue(entry: SharedEntry): void {
    // `Step` marks it as in right after this.
    this.#dirty.add(entry);
    this.#queued.set(entry, entry.hops > 0);
    if (!this.#isRevisiting) this.count(entry.url, 1);
  }

  dequeue({ id, url }: SharedEntry): void {
    this.writes.add(this.#isRevisiting ? 'revisited' : 'dequeued', id);
    this.count(url, -1);
  }

  putOutside(scopeKey: string, { id }: SharedEntry): void {
    this.writes.add('outside', { id, scope_key: keyOf(scopeKey) });
  }

  onward(entry: SharedEntry): Onward<SharedEntry> {
    return entry.onward!;
  }

  /** Changes the counts of a URL's host. With a `pageId`, it has served one more page. */
  count(url: string, waiting: number, pageId?: number): void {
    const pages = Number(pageId !== undefined);
    const name = hostOf(url);
    const host = this.#hosts.get(name) ?? { waiting: 0, pages: 0 };
    this.#hosts.set(name, {
      waiting: host.waiting + waiting,
      pages: host.pages + pages,
      pageId: pageId ?? host.pageId,
    });
    this.counts.waiting += waiting;
    this.counts.pages += pages;
  }

  async flush({ maxPagesPerDomain = Infinity, order }: Rules): Promise<void> {
    const { writes } = this;
    for (const entry of this.#dirty) {
      const { id, priority } = entry;
      const isNew = id > this.#lastStoredId;
      writes.add(isNew ? 'newUrls' : 'changedUrls', {
        id,
        url: isNew ? entry.url : undefined,
        standing: entry.standing,
        depth: depthOf(entry),
        hops: entry.hops >= FAR ? null : entry.hops,
        is_listed: entry.isListed,
        is_in: entry.isIn,
        is_settled: entry.isSettled,
        suspicion: entry.suspicion,
        priority,
      });
      if (this.#queued.has(entry)) {
        writes.add('queued', queueRow(entry, this.#queued.get(entry)!, priority));
      } else if (entry.isIn && !entry.isSettled && priority !== entry.queuedPriority) {
        writes.add('raised', { id, priority });
        this.count(entry.url, 0);
      }
    }
    for (const [name, { waiting, pages, pageId }] of this.#hosts) {
      const domain = keyOf(domainOfHost(name));
      writes.add('hosts', { key: keyOf(name), name, domain, waiting, pages, page_id: pageId });
      if (waiting > 0) writes.add('leases', { domain, name: domainOfHost(name) });
      if (order) writes.add('reorderedHosts', keyOf(name));
      if (maxPagesPerDomain < Infinity) writes.add('limitedDomains', { domain, pages: maxPagesPerDomain });
    }
    writes.add('totals', { ...this.counts, last_id: this.#lastId });
    await writes.send(this.#query);
  }

  async #read(statement: string, value: string): Promise<void> {
    for (const cells of await this.#query<UrlCells>(statement, value)) if (!this.#byId.has(cells[0])) this.#keep(cells);
  }

  #keep(cells: UrlCells): SharedEntry {
    const entry = Object.assign(entryOf(cells), { onward: null });
    this.#byUrl.set(entry.url, entry);
    if (comparable(entry.url) !== entry.url) this.#respelt.set(comparable(entry.url), entry);
    this.#byId.set(entry.id, entry);
    return entry;
  }
}

export function queueRow({ id, url }: { id: number; url: string }, isUrgent: boolean, priority = 0): object {
  return { id, priority, turn: isUrgent ? -id : id, host: keyOf(hostOf(url)) };
}
