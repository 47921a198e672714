import { existsSync, statSync } from 'node:fs';
import type { ReportData, UiStatus } from '../results/report-data.js';
import { reportData } from '../results/report.js';
import { studyOf } from '../results/study.js';
import type { Study } from '../results/why.js';
import { hasIndex } from '../search/index-state.js';
import { readStateFile } from '../store/open-state.js';
import type { StateReader } from '../store/sqlite/reader.js';

/** While a crawl runs, each kind of reading rests this many times as long as it took, to leave the crawl the machine. */
const REST_FACTOR = 30;

export interface Snapshot {
  study: Omit<Study, 'state'>;
  json: string;
}

/** The latest view of a state that another process may be writing. The file is open only during a call. */
export class Snapshots {
  readonly path: string;
  version = 0;
  counts: UiStatus['counts'] = { pages: 0, waiting: 0, failed: 0 };
  hasIndex = false;
  latest: Snapshot | null = null;
  readonly #countsRead = { stamp: '', restsUntil: 0 };
  readonly #dataRead = { stamp: '', restsUntil: 0 };

  constructor(path: string) {
    this.path = path;
  }

  async reading<T>(read: (state: StateReader, opened: Parameters<typeof studyOf>[0]) => Promise<T> | T): Promise<T> {
    const opened = readStateFile(this.path, { onWarning() {} });
    try {
      return await read(opened.store, opened);
    } finally {
      opened.store.close();
    }
  }

  /** Reads again what has changed. `isFinal` says that the crawl is over, so there is no need to rest. */
  async refresh(isFinal: boolean): Promise<void> {
    const stamp = [this.path, `${this.path}-wal`]
      .map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs)
      .join();
    const paced = async (
      last: { stamp: string; restsUntil: number },
      read: Parameters<Snapshots['reading']>[0],
    ): Promise<void> => {
      const start = performance.now();
      if (last.stamp === stamp || (!isFinal && start < last.restsUntil) || !existsSync(this.path)) return;
      await this.reading(read);
      last.stamp = stamp;
      last.restsUntil = performance.now() + (performance.now() - start) * REST_FACTOR;
    };
    await paced(this.#countsRead, (state) => {
      this.counts = state.progress();
      this.hasIndex = hasIndex(state.db);
    });
    await paced(this.#dataRead, async (_state, opened) => {
      const study = await studyOf(opened);
      const data: ReportData = await reportData(study.crawl);
      this.latest = { study, json: JSON.stringify(data) };
      this.version = Date.now();
    });
  }
}
