import { analysisOf } from '../audit/analysis.js';
import type { ReportData, UiStatus } from '../audit/report-data.js';
import type { Analysis } from '../audit/why.js';
import { reading, stampOf } from '../open-state.js';
import type { AnyOptions } from '../options/options.js';
import { reportData } from '../output/report.js';
import { indexState } from '../store/sql/index-state.js';
import type { StateReader } from '../store/sql/reader.js';
import type { Opened } from '../store/stored-options.js';

/** While a crawl runs, each kind of reading rests this many times as long as it took, to leave the crawl the machine. */
const REST_FACTOR = 30;

export interface Snapshot {
  analysis: Omit<Analysis, 'state'>;
  json: string;
}

/** The latest view of a state that another process may be writing. It is open only during a call. */
export class Snapshots {
  readonly state: string;
  version = 0;
  counts: UiStatus['counts'] = { pages: 0, waiting: 0, failed: 0 };
  hasIndex = false;
  latest: Snapshot | null = null;
  #refreshed: Promise<void> = Promise.resolve();
  readonly #countsRead = { stamp: '', restsUntil: 0 };
  readonly #dataRead = { stamp: '', restsUntil: 0 };

  constructor(state: string) {
    this.state = state;
  }

  reading<T>(read: (opened: Opened<StateReader, AnyOptions>) => Promise<T>): Promise<T> {
    return reading<AnyOptions, T>(this.state, { onWarning() {} }, read);
  }

  /** Reads again what has changed. `isFinal` says that the crawl is over, so there is no need to rest. */
  refresh(isFinal: boolean): Promise<void> {
    // One at a time, since the page asks again while a slow one runs.
    const refreshing = this.#refreshed.then(() => this.#readChanges(isFinal));
    this.#refreshed = refreshing.catch(() => {});
    return refreshing;
  }

  async #readChanges(isFinal: boolean): Promise<void> {
    const stamp = await stampOf(this.state);
    if (stamp === null) return;
    const paced = async (
      last: { stamp: string; restsUntil: number },
      read: Parameters<Snapshots['reading']>[0],
    ): Promise<void> => {
      const start = performance.now();
      if (last.stamp === stamp || (!isFinal && start < last.restsUntil)) return;
      await this.reading(read);
      last.stamp = stamp;
      last.restsUntil = performance.now() + (performance.now() - start) * REST_FACTOR;
    };
    await paced(this.#countsRead, async ({ store }) => {
      this.counts = await store.progress();
      this.hasIndex = (await indexState(store.sql.query)) !== undefined;
    });
    await paced(this.#dataRead, async (opened) => {
      const analysis = await analysisOf(opened);
      const data: ReportData = await reportData(analysis.crawl);
      this.latest = { analysis, json: JSON.stringify(data) };
      this.version = Date.now();
    });
  }
}
