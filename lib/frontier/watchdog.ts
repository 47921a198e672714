import { InputError } from '../input-error.js';
import { type CrawlOptions, DEFAULTS } from '../options/options.js';
import type { Lease } from '../records.js';
import { unfedExtractors } from '../stream/watched.js';

const TICK_MS = 250;
const FIRST_ANSWER_MS = 3000;

const CAUSES = {
  unanswered:
    "no stage answers the frontier; put extractLinks last and keep each record's lease, or call lease.settle(), " +
    'with a promise if the work takes long',
  dropped: 'a stage dropped it without calling lease.skip(), or has held it for longer than timeoutMs',
};

/**
 * Ends a pipeline that a user put together and that cannot work. It is stalled when the crawl waits for nothing but open
 * leases, and the stages that got them ask for more. A slow stage does not ask for more, and so may take any time.
 */
export class Watchdog {
  readonly #urls = new Map<Lease, string>();
  readonly #isStalled: (openLeases: number) => boolean;
  readonly #fail: (error: Error) => void;
  readonly #timeoutMs: number;
  #timer: NodeJS.Timeout | undefined;
  #stalledMs = 0;
  /** A page has come back to the frontier, so the pipeline can work. */
  hasWorked = false;

  constructor(
    { timeoutMs = DEFAULTS.timeoutMs }: CrawlOptions,
    isStalled: (openLeases: number) => boolean,
    fail: (error: Error) => void,
  ) {
    this.#timeoutMs = timeoutMs || Infinity;
    this.#isStalled = isStalled;
    this.#fail = fail;
  }

  open(lease: Lease, url: string): void {
    this.#urls.set(lease, url);
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
  }

  close(lease: Lease): void {
    this.#urls.delete(lease);
    this.#stalledMs = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #tick(): void {
    const [url] = this.#urls.values();
    if (url === undefined) return this.stop();
    this.#stalledMs = this.#isStalled(this.#urls.size) ? this.#stalledMs + TICK_MS : 0;
    const mayWork = this.hasWorked || unfedExtractors.size > 0;
    if (this.#stalledMs >= FIRST_ANSWER_MS + (mayWork ? this.#timeoutMs : 0))
      this.#fail(new InputError(`the crawl is stuck at ${url}: ${CAUSES[mayWork ? 'dropped' : 'unanswered']}`));
  }
}
