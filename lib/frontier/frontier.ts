import { addAbortSignal, Readable } from 'node:stream';
import { InputError } from '../input-error.js';
import { checkOptions } from '../option-rules.js';
import { type CrawlOptions, sparingWarner } from '../options.js';
import { barePage, type Visit } from '../records.js';
import { MemoryStore } from '../store/memory-store.js';
import { openState } from '../store/open-state.js';
import type { Row, Store } from '../store/store.js';
import { Agenda } from '../stream/agenda.js';
import type { Source } from '../stream/typed.js';
import { parseSeed, type Seed } from '../url/seed.js';
import { Budget } from './budget.js';
import { HostQueues } from './host-queues.js';
import { type Lessor, TaskLease } from './lease.js';
import { Ledger } from './ledger.js';
import { checkLink } from './link-checks.js';
import { errandTask } from './task.js';
import { RedirectChains, settledVisit } from './redirect-chains.js';
import { Screening } from './screening.js';
import { namedSeeds, notASeed, SeedFeed, type Seeds } from './seed-feed.js';
import { SeedTrust } from './seed-trust.js';

/** Seeds are pulled while fewer than this wait, or up to the larger number while no host is ready. */
const SEEDS_AHEAD = 1000;
const SEEDS_AHEAD_WHEN_BLOCKED = 10_000;
/** How long requests in flight may go on after the time limit. */
const GRACE_MS = 1000;

/** Emitted when the frontier has done with its store, before the stream ends. */
const OVER = Symbol('over');

export type Frontier = Source<Visit> & {
  /** Adds a seed to a crawl that has not ended. Resolves to whether it was queued: false for a URL that it has. */
  add(url: string | URL): Promise<boolean>;
  /** Whether the URL is waiting, in flight or done. */
  has(url: string | URL): Promise<boolean>;
};

/** The URLs to fetch, each once, as the pace and the limits allow. The stream ends when none is left. */
export function frontier(seeds: Seeds, options: CrawlOptions = {}): Frontier {
  checkOptions(options);
  if ('index' in options) throw new InputError('index: no such option; crawl with keepPages, then call buildIndex');
  if (options.state === undefined) return new FrontierStream(seeds, options, new MemoryStore());
  const state = openState(options.state, options, { mayCreate: true, inherits: false });
  const stream = new FrontierStream(seeds, state.options, state.store);
  if (stream.destroyed) state.store.close();
  return stream.once(OVER, state.store.close);
}

/**
 * Everything that could still queue a URL holds the crawl: a lease, a store call, or a reader of the last page. So when
 * nothing holds it and no URL or seed waits, it is over. Every event ends in `#advance`, which checks just that.
 * @internal
 */
export class FrontierStream extends Readable {
  readonly #feed: SeedFeed;
  readonly #parts: Lessor;
  readonly #trust = new SeedTrust();
  readonly #agenda = new Agenda(() => this.#advance());
  #state: 'new' | 'running' | 'stopping' | 'ended' = 'new';
  /** A time limit or an interruption cut it short. */
  wasStopped = false;
  #isInterrupted = false;
  #holds = 0;
  #isWanted = false;
  #isPulling = false;
  #resuming: Promise<void> | null;
  /** Pages that earlier runs fetched. */
  pagesBefore = 0;

  constructor(seeds: Seeds, options: CrawlOptions, store: Store) {
    super({ objectMode: true, highWaterMark: 0 });
    this.#feed = new SeedFeed(seeds, options, (error) => this.destroy(error));
    for (const seed of namedSeeds(options.namedSeeds ?? seeds)) this.#trust.name(seed);
    const ledger = new Ledger(store, options, (urls, areSeeds) => hosts.count(urls, areSeeds));
    const hosts: HostQueues = new HostQueues(options, this.#agenda, {
      refill: (host) => void this.#holding(async () => hosts.stock(host, await ledger.take(host.name))),
      screen: (task) => screening.screen(task),
    });
    const screening: Screening = new Screening(options, hosts, ledger);
    const chains = new RedirectChains();
    this.#parts = {
      options,
      hosts,
      ledger,
      chains,
      screening,
      trust: this.#trust,
      needs: { ...store.keeps, obeyNofollow: options.obeyNofollow ?? false },
      budget: new Budget(options.maxPages),
      retrying: new Set(),
      cancels: new Set(),
      hold: () => this.#hold(),
      isRunning: () => this.#state === 'running',
      advance: () => this.#advance(),
      fail: (error) => this.destroy(error),
      warn: sparingWarner(options),
    };
    this.#resuming = this.#holding(() => this.#resume());
    if (options.signal) addAbortSignal(options.signal, this);
  }

  get queueSize(): number {
    return this.#parts.hosts.size;
  }

  /** Whether every sitemap and feed was read. */
  get hasReadSitemaps(): boolean {
    return this.#parts.screening.sitemaps?.isComplete === true && !this.wasStopped;
  }

  async add(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    if (!seed) throw new InputError(notASeed(String(written)));
    if (this.#state === 'ended' || this.#parts.hosts.isChecking)
      throw new Error('cannot add a URL: the crawl has ended');
    const queued = await this.#holding(() => this.#addSeeds([seed]));
    return queued?.includes(this.#parts.ledger.nameOf(seed.url)) ?? false;
  }

  async has(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    return seed !== null && this.#parts.ledger.has(seed.url);
  }

  /** Drops the requests in flight, and ends the stream once the answers that came are stored. */
  interrupt(): void {
    this.#isInterrupted = true;
    this.#stop(0);
  }

  override _read(): void {
    if (this.#state === 'new') {
      this.#state = 'running';
      const { maxTimeMs, graceMs = GRACE_MS } = this.#parts.options;
      if (maxTimeMs) this.#agenda.at(performance.now() + maxTimeMs, () => this.#stop(graceMs));
    }
    this.#isWanted = true;
    this.#advance();
  }

  override _destroy(error: Error | null, destroyed: (error: Error | null) => void): void {
    this.#close();
    destroyed(error);
  }

  #stop(graceMs: number): void {
    if (this.#state === 'ended') return;
    this.#state = 'stopping';
    this.wasStopped = true;
    this.#agenda.at(performance.now() + graceMs, () => this.#cancelRequests());
    this.#advance();
  }

  #advance(): void {
    if (this.#state === 'new' || this.#state === 'ended' || this.#resuming) return;
    const { budget, hosts, retrying } = this.#parts;
    const isOpen = this.#state === 'running' && !budget.isSpent;
    if (isOpen) {
      this.#grant();
      if (!hosts.isChecking) this.#pullSeedsIfLow();
    }
    // With the budget spent, only errands can be in flight, and nothing waits for them.
    if (budget.isSpent) this.#cancelRequests();
    const hasWork = isOpen && (hosts.size > 0 || (this.#isPulling && !hosts.isChecking));
    // Granting runs the later stages, which may have ended the stream meanwhile.
    if (hasWork || this.#holds > 0 || (this.#state as string) === 'ended') return;
    if (retrying.size > 0 && !this.#isInterrupted && !this.#parts.options.state)
      return void this.#holding(() => this.#settleRetries());
    if (this.#parts.options.checkLinks && this.#state === 'running' && !hosts.isChecking) {
      return void this.#holding(() => this.#beginChecks());
    }
    this.#close();
    for (const page of this.#parts.chains.leftovers()) this.push(settledVisit(page, this.#parts));
    this.push(null);
  }

  #grant(): void {
    while (this.#isWanted && this.#parts.budget.canReserve && this.#state === 'running') {
      const grant = this.#parts.hosts.next();
      if (!grant) return;
      this.#isWanted = false;
      const { url, depth, errand } = grant.task;
      const visit: Visit = { url, depth, purpose: errand?.purpose ?? 'page', lease: new TaskLease(this.#parts, grant) };
      if (this.push(visit)) this.#isWanted = true;
    }
  }

  #pullSeedsIfLow(): void {
    if (this.#isPulling || this.#feed.isExhausted) return;
    const isBlocked = this.#isWanted && this.#parts.budget.canReserve;
    if (this.#parts.hosts.seeds >= (isBlocked ? SEEDS_AHEAD_WHEN_BLOCKED : SEEDS_AHEAD)) return;
    // Waiting for a seed does not hold the crawl: a limit ends it while the input is still open.
    this.#isPulling = true;
    const add = async (seeds: Seed[]): Promise<void> => {
      if (this.#state !== 'ended' && !this.#parts.hosts.isChecking) await this.#addSeeds(seeds);
      this.#isPulling = false;
    };
    this.#feed.pull().then(
      (seeds) => this.#holding(() => add(seeds)),
      (error: Error) => this.destroy(error),
    );
  }

  async #resume(): Promise<void> {
    const { ledger, hosts, budget, screening } = this.#parts;
    const resumption = await ledger.resume((seed) => {
      if (seed.isNamed) this.#trust.name(seed);
      this.#trust.add(seed);
    });
    this.pagesBefore = resumption.pagesByHost.reduce((sum, [, pages]) => sum + pages, 0);
    budget.spend(this.pagesBefore);
    hosts.resume(resumption);
    screening.resume(resumption);
    this.#resuming = null;
  }

  async #addSeeds(seeds: Seed[]): Promise<string[]> {
    await this.#resuming;
    for (const seed of seeds) this.#trust.add(seed);
    return this.#parts.ledger.addSeeds(seeds, (url) => this.#trust.isNamed(url));
  }

  /** A URL that was tried gets its row, even if a limit took its retry away. In a state it waits for the next run. */
  async #settleRetries(): Promise<void> {
    const { retrying, ledger, chains } = this.#parts;
    const pages = [...retrying].map((task) => barePage(task, task.failure!));
    retrying.clear();
    await Promise.all(pages.map((page) => ledger.settle({ page, details: {} })));
    chains.strand(pages);
  }

  /** Checks come last, when the scope is final. */
  async #beginChecks(): Promise<void> {
    const { hosts, ledger, chains } = this.#parts;
    hosts.beginChecks();
    this.#parts.budget = new Budget();
    const done = async (row: Row): Promise<void> => {
      await ledger.saveCheck(row);
      chains.strand([barePage(row, row)]);
    };
    for (const target of await ledger.unchecked())
      checkLink(target, (url, errand) => hosts.enqueue(errandTask(url, errand)), done);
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
    for (const cancel of this.#parts.cancels) cancel();
  }

  #close(): void {
    this.#state = 'ended';
    this.#agenda.close();
    this.#cancelRequests();
    this.#feed.close();
    this.emit(OVER);
  }
}
