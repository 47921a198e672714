import { LinkedList, type Listed } from '../core/collections/linked-list.js';
import { InputError } from '../core/input-error.js';
import { unfedExtractors } from '../core/stream/watched.js';

const TICK_MS = 250;
/** While there is no sign of an extractor. A user's fetcher may be waiting for a slow host. */
const FIRST_ANSWER_MS = { ourFetcher: 3000, other: 10_000 };
/** Once the pipeline has shown that it can work, a stall may be only a slow stage. So it gets a warning first, and fails much later. */
const WARNING_MS = 10_000;
const LAST_MS = 300_000;

const UNANSWERED =
  "no stage answers the frontier; put extractLinks last and keep each record's lease, or call lease.settle(), " +
  'with a promise if the work takes long';
const DROPPED = 'a stage has dropped it without calling lease.skip(), or is slow to pass it on';

interface WatchedCrawl {
  fetcher: object | null;
  fail: (error: Error) => void;
  warn: (subject: string, message: string) => void;
}

/** One listener serves them all, since a process may run many crawls. */
const watching = new Set<Watchdog>();
const beforeExit = (): void => watching.forEach((watchdog) => watchdog.check(Infinity));

/**
 * Ends a pipeline that a user put together and that cannot work. It is stalled when the crawl waits for nothing but open
 * leases, and the stages that got them ask for more. That is certain once the process has nothing left to wait for.
 */
export class Watchdog {
  /** A lease has been settled, so the pipeline can work. */
  hasWorked = false;
  /** Those of the open leases. */
  readonly #urls = new LinkedList<string>();
  readonly #crawl: () => WatchedCrawl;
  readonly #isStalled: (openLeases: number) => boolean;
  #timer: NodeJS.Timeout | undefined;
  #stalledMs = 0;

  constructor(crawl: () => WatchedCrawl, isStalled: (openLeases: number) => boolean) {
    this.#crawl = crawl;
    this.#isStalled = isStalled;
  }

  open(url: string): Listed<string> {
    if (!this.#timer && watching.add(this).size === 1) process.on('beforeExit', beforeExit);
    this.#timer ??= setInterval(() => this.check(TICK_MS), TICK_MS).unref();
    return this.#urls.add(url);
  }

  close(opened: Listed<string>): void {
    this.#urls.remove(opened);
    this.#stalledMs = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
    if (watching.delete(this) && watching.size === 0) process.off('beforeExit', beforeExit);
  }

  check(elapsedMs: number): void {
    const [url] = this.#urls.values();
    this.#stalledMs = url && this.#isStalled(this.#urls.size) ? this.#stalledMs + elapsedMs : 0;
    const { fetcher, fail, warn } = this.#crawl();
    const mayWork = this.hasWorked || unfedExtractors.size > 0;
    if (this.#stalledMs >= (mayWork ? LAST_MS : FIRST_ANSWER_MS[fetcher ? 'ourFetcher' : 'other']))
      fail(new InputError(`the crawl is stuck at ${url}: ${mayWork ? DROPPED : UNANSWERED}`));
    else if (this.#stalledMs === WARNING_MS) warn(url!, `the crawl waits for it: ${DROPPED}`);
  }
}
