import { depthOf, type Entries, type Entry, FAR, type Onward } from '../reach.js';
import type { Standing } from '../store.js';
import { BloomFilter } from './bloom-filter.js';
import type { Database } from './database.js';
import { Queue } from './queue.js';

/** 16 MB, which errs on about one new URL in 200 at ten million URLs. */
export const FILTER_BITS = 2 ** 27;
const CACHED_ENTRIES = 50_000;

export interface StoredEntry extends Entry {
  id: number;
  isNew: boolean;
  queuedPriority: number;
}

type UrlRow = [number, string, Standing, number | null, number | null, number, number, number, number];
const COLUMNS = 'id, url, standing, depth, hops, is_listed, is_in, is_settled, priority';

/** How the questions "have we seen this URL?" were answered. */
export interface Lookups {
  fromCache: number;
  sparedByFilter: number;
  fromDatabase: number;
}

/** The seen set. Entries are changed in memory during a transaction, and `flush` writes them before it commits. */
export class UrlTable implements Entries<StoredEntry> {
  readonly lookups: Lookups = { fromCache: 0, sparedByFilter: 0, fromDatabase: 0 };
  readonly queue: Queue;
  readonly #db: Database;
  readonly filter: BloomFilter;
  readonly #byUrl = new Map<string, StoredEntry>();
  readonly #byId = new Map<number, StoredEntry>();
  readonly #dirty = new Set<StoredEntry>();
  #lastId = 0;

  constructor(db: Database, filterBits: number) {
    this.#db = db;
    this.queue = new Queue(db, 'queue');
    this.filter = new BloomFilter(filterBits);
    for (const rows of db.paged<[number, string]>('SELECT id, url FROM urls WHERE id > ? ORDER BY id LIMIT 4096', 0)) {
      for (const [, url] of rows) this.filter.add(url);
      this.#lastId = rows.at(-1)![0];
    }
  }

  find(url: string): StoredEntry | undefined {
    const cached = this.#byUrl.get(url);
    const source = cached ? 'fromCache' : this.filter.mayHave(url) ? 'fromDatabase' : 'sparedByFilter';
    this.lookups[source]++;
    if (source !== 'fromDatabase') return cached;
    const row = this.#db.get<UrlRow>(`SELECT ${COLUMNS} FROM urls WHERE url = ?`, url);
    return row && this.#cache(row);
  }

  withId(id: number): StoredEntry {
    return this.#byId.get(id) ?? this.#cache(this.#db.get<UrlRow>(`SELECT ${COLUMNS} FROM urls WHERE id = ?`, id)!);
  }

  create(url: string, standing: Standing): StoredEntry {
    const entry = this.#cache([++this.#lastId, url, standing, null, null, 0, 0, 0, 0]);
    entry.isNew = true;
    this.filter.add(url);
    this.#dirty.add(entry);
    return entry;
  }

  touch(entry: StoredEntry): void {
    this.#dirty.add(entry);
  }

  enqueue(entry: StoredEntry): void {
    entry.queuedPriority = entry.priority;
    this.queue.push(entry, entry.hops > 0);
  }

  putOutside(scopeKey: string, { id }: StoredEntry): void {
    this.#db.run('INSERT INTO outside VALUES (?, ?)', scopeKey, id);
  }

  onward({ id }: StoredEntry): Onward<StoredEntry> {
    const [redirectId, targets] = this.#db.get<[number | null, string]>(
      'SELECT redirect_id, targets FROM results WHERE id = ?',
      id,
    )!;
    return {
      redirect: redirectId === null ? null : this.withId(redirectId),
      targets: (JSON.parse(targets) as number[]).map((target) => this.withId(target)),
    };
  }

  flush(): void {
    for (const entry of this.#dirty) {
      const { id, url, standing, hops, isListed, isIn, isSettled, priority } = entry;
      const values = [standing, depthOf(entry), hops >= FAR ? null : hops, +isListed, +isIn, +isSettled, priority];
      if (entry.isNew) this.#db.run('INSERT INTO urls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', id, url, ...values);
      else this.#db.run(UPDATE, ...values, id);
      if (isIn && !isSettled && priority !== entry.queuedPriority) this.queue.move(entry, priority);
      entry.isNew = false;
      entry.queuedPriority = priority;
    }
    this.#dirty.clear();
    if (this.#byId.size > CACHED_ENTRIES) this.forget();
  }

  /** Drops the cache. Only between steps, since a step counts on one object for each URL. */
  forget(): void {
    this.#byUrl.clear();
    this.#byId.clear();
  }

  #cache([id, url, standing, depth, hops, isListed, isIn, isSettled, priority]: UrlRow): StoredEntry {
    const entry = {
      id,
      url,
      standing,
      depth: depth ?? FAR,
      hops: hops ?? FAR,
      isListed: isListed === 1,
      isIn: isIn === 1,
      isSettled: isSettled === 1,
      priority,
      queuedPriority: priority,
      isNew: false,
    };
    this.#byUrl.set(url, entry);
    this.#byId.set(id, entry);
    return entry;
  }
}

const UPDATE =
  'UPDATE urls SET standing = ?, depth = ?, hops = ?, is_listed = ?, is_in = ?, is_settled = ?, priority = ? WHERE id = ?';
