import { constants, PerformanceObserver, type PerformanceObserverEntryList } from 'node:perf_hooks';
import { getHeapStatistics } from 'node:v8';
import { InputError } from '../core/input-error.js';

/** V8 collects again by the time that half of the rest is used, and ranking and writing need room too. */
const FULL_SHARE = 0.7;
/** Hearing of every collection costs time, so that starts only here. */
const WATCHED_SHARE = 0.25;
const CHECK_MS = 100;

/** V8's own figure includes the young generation, which holds nothing for long and matters beside a small limit. */
function heapLimit(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const megabytes = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ](\d+)/g)].at(-1)?.[1];
  return Number(megabytes) * 2 ** 20 || getHeapStatistics().heap_size_limit;
}

/** Stops a crawl in memory while its results can still be written. V8 would abort with none. */
export class HeapGuard {
  /** Set once the crawl has been stopped. */
  error: InputError | undefined;
  readonly #timer: NodeJS.Timeout;
  #observer: PerformanceObserver | undefined;

  constructor(stop: () => void) {
    const limit = heapLimit();
    const usedShare = (): number => getHeapStatistics().used_heap_size / limit;
    // Only what a full collection leaves is known to be in use.
    const onCollections = (list: PerformanceObserverEntryList): void => {
      const kinds = list.getEntries().map((entry) => (entry as { detail?: { kind: number } }).detail?.kind);
      if (!kinds.includes(constants.NODE_PERFORMANCE_GC_MAJOR) || usedShare() < FULL_SHARE) return;
      this.error = new InputError(
        `the crawl is incomplete: it was stopped, since it was about to outgrow its ${Math.round(limit / 2 ** 20)} MB of memory. With --state FILE a crawl is kept on disk, and has no such limit`,
      );
      this.close();
      stop();
    };
    this.#timer = setInterval(() => {
      if (this.#observer || usedShare() < WATCHED_SHARE) return;
      (this.#observer = new PerformanceObserver(onCollections)).observe({ entryTypes: ['gc'] });
    }, CHECK_MS).unref();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#observer?.disconnect();
  }
}
