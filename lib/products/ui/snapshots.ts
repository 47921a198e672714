import type { AnyOptions } from '../../core/options/options.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { finalTally } from '../../crawl/finished/stats.js';
import { isBeingWritten, reading, stampOf } from '../../store/open-state.js';
import { lastRunOf } from '../../store/sql/last-run.js';
import type { StateReader } from '../../store/sql/reader.js';
import { type IndexState, indexState } from '../../store/sql/search-index.js';
import type { Opened } from '../../store/stored-options.js';
import { suggestionsOf } from '../links/suggest.js';
import type { Catalog, Summary } from '../report/catalog/types.js';
import { wholeCatalog, viewsOf } from '../report/contents.js';
import type { UiStatus } from './protocol.js';

/** While a crawl runs, each kind of reading rests this many times as long as it took, to leave the crawl the machine. */
const REST_FACTOR = 30;

export interface Snapshot {
  crawl: FinishedCrawl;
  summary: Summary;
  catalog: Catalog;
  /** When it was read, in epoch milliseconds. */
  version: number;
}

type Read<T> = (opened: Opened<StateReader, AnyOptions>) => Promise<T>;

/** The latest view of a state that another process may be writing. It is open only during a call. */
export class Snapshots {
  readonly state: string;
  counts: UiStatus['counts'] = { pages: 0, waiting: 0, failed: 0 };
  index: IndexState | undefined;
  isBeingWritten = false;
  latest: Snapshot | null = null;
  /** Those of the latest reading. */
  readonly warnings = new Set<string>();
  /** Those of the run that wrote the state last. */
  runWarnings: string[] = [];
  readonly #options: AnyOptions;
  #stamp = '';
  #refreshed: Promise<void> = Promise.resolve();
  readonly #countsRead = { stamp: '', restsUntil: 0 };
  readonly #dataRead = { stamp: '', restsUntil: 0 };

  constructor(state: string, options: AnyOptions) {
    this.state = state;
    this.#options = { ...options, onWarning: (message) => void this.warnings.add(message) };
  }

  /** Whether the state had changed since the latest snapshot, when it was last looked at. */
  get isBehind(): boolean {
    return this.#dataRead.stamp !== this.#stamp && !this.isDeleted;
  }

  get isDeleted(): boolean {
    return this.latest !== null && this.#stamp === '';
  }

  reading<T>(read: Read<T>): Promise<T> {
    return reading<AnyOptions, T>(this.state, this.#options, read);
  }

  /** The ranks are those of the latest snapshot. The rows come from the state as it is now. */
  withLatest<T>(work: (crawl: FinishedCrawl) => Promise<T>): Promise<T> {
    return this.reading(async ({ store }) => work(this.#latestOn(store)));
  }

  /** Ranks and rows are both of the state as it is now. */
  withCurrent<T>(work: (crawl: FinishedCrawl) => Promise<T>): Promise<T> {
    return this.reading(async (opened) => {
      const isSame = (await this.#look()) === this.#dataRead.stamp;
      return work(isSame ? this.#latestOn(opened.store) : await finishedState(opened.store, opened.options));
    });
  }

  /** Reads again what has changed. It rests between readings only while a crawl writes, and unless it `isUrgent`. */
  refresh(isUrgent = false): Promise<void> {
    // One at a time, since the page asks again while a slow one runs.
    const refreshing = this.#refreshed.then(() => this.#readChanges(isUrgent));
    this.#refreshed = refreshing.catch(() => {});
    return refreshing;
  }

  #latestOn(state: StateReader): FinishedCrawl {
    return { ...this.latest!.crawl, store: state, state };
  }

  /** The stamp of the state. The end of a crawl counts as a change, so that its last writes cannot be missed. */
  async #look(): Promise<string> {
    this.isBeingWritten = await isBeingWritten(this.state);
    const stamp = await stampOf(this.state);
    return (this.#stamp = stamp === null ? '' : `${stamp} ${this.isBeingWritten}`);
  }

  async #readChanges(isUrgent: boolean): Promise<void> {
    const stamp = await this.#look();
    if (stamp === '') return;
    const paced = async (last: { stamp: string; restsUntil: number }, read: Read<void>): Promise<void> => {
      const start = performance.now();
      if (last.stamp === stamp || (this.isBeingWritten && !isUrgent && start < last.restsUntil)) return;
      await this.reading(read);
      last.stamp = stamp;
      last.restsUntil = performance.now() + (performance.now() - start) * REST_FACTOR;
    };
    const count: Read<void> = async ({ store }) => {
      const { ok, failed } = (await finalTally({ store })).outcomes;
      this.counts = { pages: ok, waiting: await store.waitingCount(), failed };
      this.runWarnings = (await lastRunOf(store.sql)).warnings ?? [];
      this.index = await indexState(store.sql.query);
    };
    await paced(this.#dataRead, async (opened) => {
      const version = Date.now();
      this.warnings.clear();
      const crawl = await finishedState(opened.store, opened.options);
      const { summary, makers } = await viewsOf(
        { ...crawl, run: { ...crawl.run, isRunning: this.isBeingWritten } },
        () => this.withLatest(suggestionsOf),
      );
      // From the same reading, so that the counters are never behind the tables.
      await count(opened);
      this.#countsRead.stamp = stamp;
      this.latest = { crawl, summary, catalog: wholeCatalog(makers), version };
    });
    await paced(this.#countsRead, count);
  }
}
