import { addAbortSignal, Readable, type Writable } from 'node:stream';
import Denque from 'denque';
import { SYSTEM_CLOCK } from '../core/clock.js';
import { InputError } from '../core/input-error.js';
import type { CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import type { Page, Visit } from '../core/records.js';
import { watched } from '../core/stream/watched.js';
import { notASeed, parseSeed, type Seed } from '../core/url/seed.js';
import { SeedTrust } from '../core/url/seed-trust.js';
import type { Store } from '../store/store.js';
import type { Opened } from '../store/stored-options.js';
import { settleRetries } from './follow-up.js';
import { Timers } from './hosts/timers.js';
import { TaskLease } from './lease.js';
import type { FrontierPlugin, PluginFactory } from './plugin.js';
import { assembleScheduler, cancelRequests, type Progress, type Scheduler } from './scheduler.js';
import { namedSeeds, SeedFeed, type Seeds } from './seeds/seed-feed.js';
import { storedVisit } from './stored-visit.js';
import { Watchdog } from './watchdog.js';

/** Seeds are pulled while fewer than this wait, or up to the larger number while no host is ready. */
const SEEDS_AHEAD = 1000;
const SEEDS_AHEAD_WHEN_BLOCKED = 10_000;
/** How long requests in flight may go on after the time limit. */
const GRACE_MS = 1000;
const MAX_BYPASSING = 16;

/** What a frontier runs on. */
export interface Setup extends Opened<Store, CrawlOptions> {
  plugins: PluginFactory[];
  /** Called once the frontier is done with the store. `hasEnded` is false for one that was destroyed. */
  close?(hasEnded: boolean): Promise<void>;
}

/**
 * Everything that could still queue a URL holds the crawl: a lease, a store call, or a reader of the last page. So when
 * nothing holds it, no URL or seed waits and no plugin has more, it is over. Every event ends in `#advance`, which checks
 * just that.
 */
export class FrontierStream extends Readable {
  readonly progress: Progress = { pagesBefore: 0, fleet: null };
  /** A time limit or an interruption cut it short. */
  wasStopped = false;
  readonly #given: CrawlOptions;
  readonly #context: RunContext;
  readonly #setup: Setup | Promise<Setup>;
  readonly #feed: SeedFeed;
  readonly #watchdog: Watchdog;
  readonly #trust = new SeedTrust();
  readonly #timers: Timers;
  readonly #stored = new Denque<Page>();
  /** Both are there once the store has opened. */
  #scheduler!: Scheduler;
  #plugins: FrontierPlugin[] = [];
  /** Behind a user's fetcher: the extractor, to which visits that must not be requested go directly. */
  #bypass: Writable | null = null;
  readonly #stopping = new AbortController();
  #state: 'new' | 'running' | 'stopping' | 'ended' = 'new';
  #isInterrupted = false;
  #refs = 0;
  #isWanted = false;
  #isPulling = false;
  #resuming: Promise<void> | null;
  #closing: Promise<void> | undefined;

  constructor(seeds: Seeds, given: CrawlOptions, context: RunContext, setup: Setup | Promise<Setup>) {
    super({ objectMode: true, highWaterMark: 0 });
    this.#given = given;
    this.#context = context;
    this.#setup = setup;
    this.#timers = new Timers(context.clock ?? SYSTEM_CLOCK, () => this.#advance());
    this.#feed = new SeedFeed(seeds, given, (error) => this.destroy(error));
    this.#watchdog = this.#newWatchdog();
    for (const seed of namedSeeds(context.namedSeeds ?? seeds)) this.#trust.name(seed);
    this.#resuming = this.#holding(async () => this.#resume(setup instanceof Promise ? await setup : setup));
    if (given.signal) addAbortSignal(given.signal, this);
    given.stopSignal?.addEventListener('abort', this.#interrupt);
    if (given.stopSignal?.aborted) this.#interrupt();
  }

  get queueSize(): number {
    return this.#resuming ? 0 : this.#scheduler.hosts.size - this.#scheduler.hosts.overhead;
  }

  /** Whether every sitemap and feed was read. */
  get hasReadSitemaps(): boolean {
    return this.#scheduler.prechecks.sitemaps?.isComplete === true && !this.wasStopped;
  }

  async add(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    if (!seed) throw new InputError(notASeed(String(written)));
    if (this.#state === 'ended' || (!this.#resuming && this.#scheduler.hosts.hasClosedPages))
      throw new Error('cannot add a URL: the crawl has ended');
    const queued = await this.#holding(() => this.#addSeeds([seed]));
    const { naming } = this.#scheduler.store;
    return queued?.some((url) => naming.isNamed(naming.seedOf(seed).url, url)) ?? false;
  }

  async has(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    await this.#resuming;
    if (seed === null || this.#resuming !== null) return false;
    const { store } = this.#scheduler;
    return store.has(store.naming.seedOf(seed).url);
  }

  noteRead(page: Page): void {
    this.#scheduler.noteRead(page);
  }

  override _read(): void {
    const { maxTimeMs } = this.#given;
    if (this.#state === 'new') {
      this.#state = 'running';
      if (maxTimeMs) this.#timers.after(maxTimeMs, () => this.#stop(this.#context.graceMs ?? GRACE_MS));
    }
    this.#isWanted = true;
    this.#advance();
  }

  override _destroy(error: Error | null, destroyed: (error: Error | null) => void): void {
    if (!this.#closing) for (const plugin of this.#plugins) plugin.onStopping?.();
    (this.#closing ??= this.#close()).then(() => destroyed(error), destroyed);
  }

  /** Drops the requests in flight, and ends the stream once the answers that came are stored. */
  readonly #interrupt = (): void => {
    this.#isInterrupted = true;
    this.#stop(0);
  };

  #stop(graceMs: number): void {
    if (this.#state === 'ended') return;
    this.#state = 'stopping';
    this.wasStopped = true;
    this.#stopping.abort();
    for (const plugin of this.#plugins) plugin.onStopping?.();
    this.#timers.after(graceMs, () => this.#cancelRequests());
    this.#advance();
  }

  #advance(): void {
    if (this.#state === 'new' || this.#state === 'ended' || this.#resuming) return;
    const { activeHosts, budget, chains, hosts, retrying } = this.#scheduler;
    while (this.#stored.length > 0 && this.#hasRoom) this.#emit(storedVisit(this.#stored.shift()!, this.#scheduler));
    if (this.#isOpen) {
      this.#grant();
      activeHosts.balance(this.#isWanted && this.#mayStartPage);
      if (!hosts.hasClosedPages) this.#pullSeedsIfLow();
    }
    // With the budget spent, only subrequests can be in flight, and nothing waits for them.
    if (budget.isSpent) this.#cancelRequests();
    // Granting runs the later stages, which may have ended the stream meanwhile.
    if (this.#isBusy || this.#closing) return this.#noteBusy();
    if (retrying.size > 0 && !this.#isInterrupted) return void this.#holding(() => settleRetries(this.#scheduler));
    if (this.#state === 'running' && this.#plugins.some((plugin) => plugin.onIdle())) return;
    const leftovers = chains.leftovers();
    if (leftovers.length > 0) return this.#emitStored(leftovers);
    // The store is left before the stream ends, so that the reader can open it again at once.
    (this.#closing = this.#close()).then(
      () => this.push(null),
      (error: Error) => this.destroy(error),
    );
  }

  get #isOpen(): boolean {
    return this.#state === 'running' && !this.#scheduler.budget.isSpent;
  }

  get #isBusy(): boolean {
    const { hosts } = this.#scheduler;
    if (this.#refs > 0 || this.#stored.length > 0) return true;
    return this.#isOpen && (hosts.size > 0 || (this.#isPulling && !hosts.hasClosedPages));
  }

  get #hasRoom(): boolean {
    return this.#isWanted && (this.#bypass === null || this.#bypass.writableLength < MAX_BYPASSING);
  }

  get #mayStartPage(): boolean {
    return this.#scheduler.budget.canReserve && !this.#scheduler.resources.arePagesPaused;
  }

  #grant(): void {
    const scheduler = this.#scheduler;
    while (this.#hasRoom && this.#state === 'running' && scheduler.mayRequest()) {
      const grant = this.#mayStartPage ? scheduler.hosts.next() : scheduler.resources.next();
      if (!grant) return;
      const { url, depth, subrequest } = grant.task;
      const visit: Visit = {
        url,
        depth,
        purpose: subrequest?.purpose === 'resource' ? 'check' : (subrequest?.purpose ?? 'page'),
        lease: new TaskLease(scheduler, grant),
      };
      if (grant.refusal) visit.outcome = grant.refusal.outcome;
      this.#emit(visit);
    }
  }

  #emit(visit: Visit): void {
    if (visit.outcome && this.#bypass) return void this.#bypass.write(visit);
    this.#isWanted = false;
    if (this.push(visit)) this.#isWanted = true;
  }

  #emitStored(pages: readonly Page[]): void {
    for (const page of pages) this.#stored.push(page);
    this.#advance();
  }

  #pullSeedsIfLow(): void {
    if (this.#isPulling || this.#feed.isExhausted) return;
    const { hosts } = this.#scheduler;
    const mostAhead = this.#isWanted && this.#mayStartPage ? SEEDS_AHEAD_WHEN_BLOCKED : SEEDS_AHEAD;
    if (!(this.#plugins.find((plugin) => plugin.wantsSeeds !== undefined)?.wantsSeeds ?? hosts.seeds < mostAhead))
      return;
    // Waiting for a seed does not hold the crawl: a limit ends it while the input is still open.
    this.#isPulling = true;
    const add = async (seeds: Seed[]): Promise<void> => {
      if (this.#state !== 'ended' && !hosts.hasClosedPages) await this.#addSeeds(seeds);
      this.#isPulling = false;
    };
    this.#feed.pull().then(
      (seeds) => this.#holding(() => add(seeds)),
      (error: Error) => this.destroy(error),
    );
  }

  async #resume({ store: opened, options, plugins }: Setup): Promise<void> {
    const scheduler = (this.#scheduler = assembleScheduler(opened, options, this.#timers, {
      context: this.#context,
      trust: this.#trust,
      progress: this.progress,
      watchdog: this.#watchdog,
      stopping: this.#stopping.signal,
      ref: () => this.#ref(),
      holding: (call) => this.#holding(call),
      isRunning: () => this.#state === 'running',
      isBusy: () => this.#isBusy,
      isInterrupted: () => this.#isInterrupted,
      mayRequest: () => this.#plugins.every((plugin) => plugin.mayRequest !== false),
      onOtherDomain: () => this.#plugins.forEach((plugin) => plugin.onOtherDomain?.()),
      onAnswer: (answer, elapsedMs) => this.#plugins.forEach((plugin) => plugin.onAnswer?.(answer, elapsedMs)),
      onStored: (row, isAwaited) => this.#plugins.forEach((plugin) => plugin.onStored?.(row, isAwaited)),
      noteExtractor: (extractor) => (this.#bypass = this.#scheduler.fetcher ? null : extractor),
      emit: (pages) => this.#emitStored(pages),
      advance: () => this.#advance(),
      fail: (error) => this.destroy(error),
    }));
    const { store, budget, prechecks } = scheduler;
    if (scheduler.linkCache) await scheduler.linkCache.read();
    const resumption = await store.resume();
    budget.spend((this.progress.pagesBefore = resumption.pages));
    if (!budget.isSpent) await store.askAgainForUnanswered();
    this.#emitStored(await store.takeUnread());
    await scheduler.traps?.resume();
    prechecks.resume(resumption);
    this.#resuming = null;
    if (this.#state !== 'ended') this.#plugins = plugins.map((makePlugin) => makePlugin(scheduler));
  }

  async #addSeeds(seeds: Seed[]): Promise<string[]> {
    await this.#resuming;
    for (const plugin of this.#plugins) plugin.onSeeds?.(seeds.length);
    for (const seed of seeds) this.#trust.add(seed, this.#scheduler.folders.at(seed.url) !== undefined);
    return this.#scheduler.store.addSeeds(seeds, (url) => this.#trust.isNamed(url));
  }

  #newWatchdog(): Watchdog {
    const self = watched(this, () => this.#isWanted);
    const isStalled = (openLeases: number): boolean => {
      const { inFlight, fetcher } = this.#scheduler;
      return this.#refs === openLeases && inFlight.size === 0 && !self.isReaderBusy() && !fetcher?.isReaderBusy();
    };
    return new Watchdog(() => this.#scheduler, isStalled);
  }

  #noteBusy(): void {
    for (const plugin of this.#plugins) plugin.onBusy?.();
  }

  #ref(): () => void {
    this.#refs++;
    this.#noteBusy();
    return () => {
      this.#refs--;
      this.#advance();
    };
  }

  async #holding<T>(call: () => Promise<T>): Promise<T | undefined> {
    const unref = this.#ref();
    try {
      return await call();
    } catch (error) {
      this.destroy(error as Error);
      return undefined;
    } finally {
      unref();
    }
  }

  #cancelRequests(): void {
    if (!this.#resuming) cancelRequests(this.#scheduler);
  }

  async #close(): Promise<void> {
    this.#state = 'ended';
    this.#stopping.abort();
    this.#given.stopSignal?.removeEventListener('abort', this.#interrupt);
    this.#timers.close();
    this.#watchdog.stop();
    this.#cancelRequests();
    this.#feed.close();
    // A page that cannot be marked as read is only emitted again.
    const marking = this.#resuming
      ? null
      : Promise.allSettled([
          this.#scheduler.store.flush(),
          this.#scheduler.traps?.close(),
          this.#scheduler.linkCache?.write(),
        ]);
    const leaving = Promise.all([marking, ...this.#plugins.map(async (plugin) => plugin.close?.())]);
    // A file is written and closed within this tick, since `pipeline` reports an error without waiting for that.
    const setup =
      this.#setup instanceof Promise ? await leaving.then(() => this.#setup).catch(() => null) : this.#setup;
    await Promise.all([leaving, setup?.close?.(!this.destroyed)]);
  }
}
