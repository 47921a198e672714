import { addAbortSignal, Readable } from 'node:stream';
import { InputError } from '../input-error.js';
import { checkOptions } from '../option-rules.js';
import type { CrawlOptions } from '../options.js';
import { bareAnswer, barePage, type Lease, type Page, type Visit } from '../records.js';
import { MemoryStore } from '../store/memory-store.js';
import type { Store, Waiting } from '../store/store.js';
import { Alarm } from '../stream/alarm.js';
import type { Source } from '../stream/typed.js';
import { parseSeed } from '../url/seed.js';
import { Budget } from './budget.js';
import { type Host, HostQueues } from './host-queues.js';
import { Ledger } from './ledger.js';
import { notASeed, SeedFeed, type Seeds } from './seed-feed.js';

/** Seeds are pulled while fewer than this wait, or up to the larger number while no host is ready. */
const SEEDS_AHEAD = 1000;
const SEEDS_AHEAD_WHEN_BLOCKED = 10_000;
/** How long requests in flight may go on after the time limit. */
const GRACE_MS = 1000;

export type Frontier = Source<Visit> & {
  /** Adds a seed to a crawl that has not ended. Resolves to whether it was queued: false for a URL that it has. */
  add(url: string | URL): Promise<boolean>;
  /** Whether the URL is waiting, in flight or done. */
  has(url: string | URL): Promise<boolean>;
};

/** The URLs to fetch, each once, as the pace and the limits allow. The stream ends when none is left. */
export function frontier(seeds: Seeds, options: CrawlOptions = {}): Frontier {
  return new FrontierStream(seeds, options, new MemoryStore());
}

/**
 * Everything that could still queue a URL holds the crawl: a lease, a store call, or a reader of the last page. So when
 * nothing holds it and no URL or seed waits, it is over. Every event ends in `#advance`, which checks just that.
 * @internal
 */
export class FrontierStream extends Readable {
  readonly #feed: SeedFeed;
  readonly #ledger: Ledger;
  readonly #hosts: HostQueues;
  readonly #budget: Budget;
  readonly #maxTimeMs: number;
  readonly #cancels = new Set<() => void>();
  readonly #timeLimit = new Alarm(() => this.stop(GRACE_MS));
  readonly #graceLimit = new Alarm(() => this.#cancelRequests());
  #state: 'new' | 'running' | 'stopping' | 'ended' = 'new';
  #holds = 0;
  #isWanted = false;
  #isPulling = false;

  constructor(seeds: Seeds, options: CrawlOptions, store: Store) {
    checkOptions(options);
    super({ objectMode: true, highWaterMark: 0 });
    this.#feed = new SeedFeed(seeds, options, (error) => this.destroy(error));
    this.#ledger = new Ledger(store, options, (urls, areSeeds) => this.#hosts.count(urls, areSeeds));
    this.#hosts = new HostQueues(options, (host) => {
      void this.#holding(async () => this.#hosts.stock(host, await this.#ledger.take(host.name)));
    });
    this.#budget = new Budget(options.maxPages);
    this.#maxTimeMs = options.maxTimeMs ?? 0;
    if (options.signal) addAbortSignal(options.signal, this);
  }

  get queueSize(): number {
    return this.#hosts.size;
  }

  async add(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    if (!seed) throw new InputError(notASeed(String(written)));
    if (this.#state === 'ended') throw new Error('cannot add a URL: the crawl has ended');
    const queued = await this.#holding(() => this.#ledger.addSeeds([seed.url]));
    return queued?.includes(this.#ledger.nameOf(seed.url)) ?? false;
  }

  async has(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    return seed !== null && this.#ledger.has(seed.url);
  }

  /** Starts no more requests, and ends the stream once the answers that came in time are stored. */
  stop(graceMs = 0): void {
    if (this.#state === 'ended') return;
    this.#state = 'stopping';
    this.#graceLimit.setAt(performance.now() + graceMs);
    this.#advance();
  }

  override _read(): void {
    if (this.#state === 'new') {
      this.#state = 'running';
      if (this.#maxTimeMs > 0) this.#timeLimit.setAt(performance.now() + this.#maxTimeMs);
    }
    this.#isWanted = true;
    this.#advance();
  }

  override _destroy(error: Error | null, destroyed: (error: Error | null) => void): void {
    this.#close();
    destroyed(error);
  }

  #advance(): void {
    if (this.#state === 'new' || this.#state === 'ended') return;
    const isOpen = this.#state === 'running' && !this.#budget.isSpent;
    if (isOpen) {
      this.#grant();
      void this.#pullSeeds();
    }
    const hasWork = isOpen && (this.#hosts.size > 0 || this.#isPulling);
    if (!hasWork && this.#holds === 0 && !this.#isOver()) {
      this.#close();
      this.push(null);
    }
  }

  #isOver(): boolean {
    return this.#state === 'ended';
  }

  #grant(): void {
    while (this.#isWanted && this.#budget.canReserve && this.#state === 'running') {
      const next = this.#hosts.next();
      if (!next) return;
      this.#isWanted = false;
      const visit: Visit = {
        url: next.waiting.url,
        depth: next.waiting.depth,
        lease: this.#lease(next.host, next.waiting),
      };
      if (this.push(visit)) this.#isWanted = true;
    }
  }

  async #pullSeeds(): Promise<void> {
    const isBlocked = this.#isWanted && this.#budget.canReserve;
    const hasEnough = this.#hosts.seeds >= (isBlocked ? SEEDS_AHEAD_WHEN_BLOCKED : SEEDS_AHEAD);
    if (this.#isPulling || this.#feed.isExhausted || hasEnough) return;
    // Waiting for a seed does not hold the crawl: a limit ends it while the input is still open.
    this.#isPulling = true;
    const seeds = await this.#feed.pull();
    await this.#holding(async () => {
      if (this.#state !== 'ended') await this.#ledger.addSeeds(seeds.map((seed) => seed.url));
      this.#isPulling = false;
    });
  }

  #lease(host: Host, waiting: Waiting): Lease {
    const letGo = this.#hold();
    this.#budget.reserve();
    let cancel: (() => void) | undefined;
    let hasHost = true;
    let isOpen = true;

    const releaseHost = (): void => {
      if (cancel) this.#cancels.delete(cancel);
      if (hasHost) this.#hosts.release(host);
      hasHost = false;
    };
    const close = async (page: Page | null): Promise<void> => {
      if (!isOpen) throw new Error(`the lease of ${waiting.url} is closed already`);
      isOpen = false;
      releaseHost();
      if (page) await this.#ledger.settle(page).catch((error: Error) => this.destroy(error));
      this.#budget.close(page?.outcome === 'ok');
      this.#hosts.close(host, page?.outcome === 'ok');
      letGo();
    };

    return {
      begin: (cancelRequest) => {
        if (this.#state === 'running') this.#cancels.add((cancel = cancelRequest));
        else void close(null);
        return isOpen;
      },
      release: (answer) => {
        if (answer.reason === 'cancelled') void close(null);
        releaseHost();
        this.#advance();
        return isOpen;
      },
      settle: close,
      skip: (reason = 'dropped') => close(barePage(waiting, bareAnswer('skipped', reason))),
      holdCrawl: () => this.#hold(),
    };
  }

  #hold(): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      this.#advance();
    };
  }

  /** Holds the crawl during a store call. A failure of the store is a failure of the stream. */
  async #holding<T>(call: () => Promise<T>): Promise<T | undefined> {
    const letGo = this.#hold();
    try {
      return await call();
    } catch (error) {
      this.destroy(error as Error);
      return undefined;
    } finally {
      letGo();
    }
  }

  #cancelRequests(): void {
    for (const cancel of this.#cancels) cancel();
  }

  #close(): void {
    this.#state = 'ended';
    this.#timeLimit.clear();
    this.#graceLimit.clear();
    this.#cancelRequests();
    this.#feed.close();
  }
}
