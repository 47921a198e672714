import { HintedLookup } from '../../core/collections/link-hints.js';
import { comparable } from '../../core/url/names.js';
import { depthOf, type Entries, FAR, type Onward } from '../admission.js';
import { entryOf, newUrlCells, type StoredEntry, URL_COLUMNS, type UrlCells } from '../sql/url-row.js';
import type { Standing } from '../store.js';
import { BloomFilter } from './bloom-filter.js';
import type { Database } from './database.js';
import { Queue } from './queue.js';

const CACHED_ENTRIES = 50_000;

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
  readonly filter = new BloomFilter();
  readonly targets = new HintedLookup<StoredEntry>();
  readonly #byUrl = new Map<string, StoredEntry>();
  readonly #byId = new Map<number, StoredEntry>();
  readonly #dirty = new Set<StoredEntry>();
  #lastId = 0;
  #lastWrittenId = 0;

  constructor(db: Database) {
    this.#db = db;
    this.queue = new Queue(db, 'queue');
    const statement = 'SELECT id, url FROM urls WHERE id > ? ORDER BY id LIMIT 4096';
    for (let rows; (rows = db.all<[number, string]>(statement, this.#lastId)).length > 0; ) {
      for (const [, url] of rows) this.filter.add(comparable(url));
      this.#lastId = this.#lastWrittenId = rows.at(-1)![0];
    }
  }

  find(url: string): StoredEntry | undefined {
    const cached = this.#byUrl.get(url);
    const source = cached ? 'fromCache' : this.filter.mayHave(comparable(url)) ? 'fromDatabase' : 'sparedByFilter';
    this.lookups[source]++;
    if (source !== 'fromDatabase') return cached;
    const key = comparable(url);
    const entry = this.#spelt(url) ?? (key === url ? undefined : this.#spelt(key));
    const id = entry ? undefined : this.#db.get<[number]>('SELECT id FROM spellings WHERE comparable = ?', key)?.[0];
    return id === undefined ? entry : this.withId(id);
  }

  withId(id: number): StoredEntry {
    return (
      this.#byId.get(id) ?? this.#cache(this.#db.get<UrlCells>(`SELECT ${URL_COLUMNS} FROM urls WHERE id = ?`, id)!)
    );
  }

  create(url: string, standing: Standing): StoredEntry {
    const entry = this.#cache(newUrlCells(++this.#lastId, url, standing));
    const key = comparable(url);
    this.filter.add(key);
    if (key !== url) this.#db.run('INSERT INTO spellings VALUES (?, ?)', key, entry.id);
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
      const { id, url, standing, hops, isListed, isIn, isSettled, priority, suspicion } = entry;
      const values = [
        standing,
        depthOf(entry),
        hops >= FAR ? null : hops,
        +isListed,
        +isIn,
        +isSettled,
        priority,
        suspicion,
      ];
      if (id > this.#lastWrittenId)
        this.#db.run('INSERT INTO urls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', id, url, ...values);
      else this.#db.run(UPDATE, ...values, id);
      if (isIn && !isSettled && priority !== entry.queuedPriority) this.queue.move(entry, priority);
      entry.queuedPriority = priority;
    }
    this.#dirty.clear();
    this.#lastWrittenId = this.#lastId;
    if (this.#byId.size > CACHED_ENTRIES) this.forget();
  }

  /** Drops the cache. Only between steps, since a step counts on one object for each URL. */
  forget(): void {
    this.#byUrl.clear();
    this.#byId.clear();
    this.targets.clear();
  }

  #spelt(url: string): StoredEntry | undefined {
    if (this.#byUrl.has(url)) return this.#byUrl.get(url);
    const row = this.#db.get<UrlCells>(`SELECT ${URL_COLUMNS} FROM urls WHERE url = ?`, url);
    return row && this.#cache(row);
  }

  #cache(cells: UrlCells): StoredEntry {
    const entry = entryOf(cells);
    this.#byUrl.set(entry.url, entry);
    this.#byId.set(entry.id, entry);
    return entry;
  }
}

const UPDATE =
  'UPDATE urls SET standing = ?, depth = ?, hops = ?, is_listed = ?, is_in = ?, is_settled = ?, priority = ?, suspicion = ? WHERE id = ?';
