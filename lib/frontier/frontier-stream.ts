import { addAbortSignal, Readable } from 'node:stream';
import { beginChecks } from '../audit/link-checks.js';
import { FleetWorker } from '../fleet/fleet-worker.js';
import { InputError } from '../input-error.js';
import type { CrawlOptions } from '../options/options.js';
import type { Page, Visit } from '../records.js';
import type { FleetCounts } from '../store/coordinator.js';
import type { Store } from '../store/store.js';
import type { Opened } from '../store/stored-options.js';
import { notASeed, parseSeed, type Seed } from '../url/seed.js';
import { SeedTrust } from '../url/seed-trust.js';
import { Timers } from './hosts/timers.js';
import { settleRetries, TaskLease } from './lease.js';
import { settledVisit } from './redirect-chains.js';
import { assembleScheduler, cancelRequests, type Scheduler } from './scheduler.js';
import { namedSeeds, SeedFeed, type Seeds } from './seed-feed.js';

/** Seeds are pulled while fewer than this wait, or up to the larger number while no host is ready. */
const SEEDS_AHEAD = 1000;
const SEEDS_AHEAD_WHEN_BLOCKED = 10_000;
/** How long requests in flight may go on after the time limit. */
const GRACE_MS = 1000;

type OpenStore = Opened<Store, CrawlOptions>;

/**
 * Everything that could still queue a URL holds the crawl: a lease, a store call, or a reader of the last page. So when
 * nothing holds it and no URL or seed waits, it is over, once the same is true of any other workers. Every event ends in
 * `#advance`, which checks just that.
 */
export class FrontierStream extends Readable {
  readonly #feed: SeedFeed;
  /** Both are there once the store has opened. */
  #parts!: Scheduler;
  #worker: FleetWorker | null = null;
  readonly #closeStore: () => Promise<void>;
  #closing: Promise<void> | undefined;
  readonly #maxTimeMs: number | undefined;
  readonly #graceMs: number;
  readonly #trust = new SeedTrust();
  readonly #timers = new Timers(() => this.#advance());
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

  constructor(seeds: Seeds, given: CrawlOptions, opened: OpenStore | Promise<OpenStore>, { closesStore = false } = {}) {
    super({ objectMode: true, highWaterMark: 0 });
    this.#maxTimeMs = given.maxTimeMs;
    this.#graceMs = given.graceMs ?? GRACE_MS;
    this.#feed = new SeedFeed(seeds, given, (error) => this.destroy(error));
    for (const seed of namedSeeds(given.namedSeeds ?? seeds)) this.#trust.name(seed);
    const isPending = opened instanceof Promise;
    this.#closeStore = async () => {
      if (closesStore) await (isPending ? await opened.catch(() => null) : opened)?.store.close();
    };
    this.#resuming = this.#holding(async () => this.#resume(isPending ? await opened : opened));
    if (given.signal) addAbortSignal(given.signal, this);
  }

  get queueSize(): number {
    return this.#resuming ? 0 : this.#parts.hosts.size - this.#parts.hosts.overhead;
  }

  /** For a shared crawl. */
  get fleetCounts(): FleetCounts | null {
    return this.#worker?.view ?? null;
  }

  /** Whether every sitemap and feed was read. */
  get hasReadSitemaps(): boolean {
    return this.#parts.prechecks.sitemaps?.isComplete === true && !this.wasStopped;
  }

  async add(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    if (!seed) throw new InputError(notASeed(String(written)));
    if (this.#state === 'ended' || (!this.#resuming && this.#parts.hosts.isChecking))
      throw new Error('cannot add a URL: the crawl has ended');
    const queued = await this.#holding(() => this.#addSeeds([seed]));
    return queued?.some((url) => this.#parts.store.naming.isNamed(seed.url, url)) ?? false;
  }

  async has(written: string | URL): Promise<boolean> {
    const seed = parseSeed(String(written));
    await this.#resuming;
    return seed !== null && this.#resuming === null && this.#parts.store.has(seed.url);
  }

  /** Drops the requests in flight, and ends the stream once the answers that came are stored. */
  interrupt(): void {
    this.#isInterrupted = true;
    this.#stop(0);
  }

  override _read(): void {
    if (this.#state === 'new') {
      this.#state = 'running';
      if (this.#maxTimeMs) this.#timers.at(performance.now() + this.#maxTimeMs, () => this.#stop(this.#graceMs));
    }
    this.#isWanted = true;
    this.#advance();
  }

  override _destroy(error: Error | null, destroyed: (error: Error | null) => void): void {
    this.#close();
    void this.#worker?.close();
    (this.#closing ??= this.#closeStore()).then(() => destroyed(error), destroyed);
  }

  #stop(graceMs: number): void {
    if (this.#state === 'ended') return;
    this.#state = 'stopping';
    this.wasStopped = true;
    this.#worker?.noteStopping();
    this.#timers.at(performance.now() + graceMs, () => this.#cancelRequests());
    this.#advance();
  }

  #advance(): void {
    if (this.#state === 'new' || this.#state === 'ended' || this.#resuming) return;
    const { activeHosts, budget, hosts, retrying } = this.#parts;
    const isOpen = this.#state === 'running' && !budget.isSpent;
    if (isOpen) {
      this.#grant();
      activeHosts.balance(this.#isWanted && budget.canReserve);
      if (!hosts.isChecking) this.#pullSeedsIfLow();
    }
    // With the budget spent, only subrequests can be in flight, and nothing waits for them.
    if (budget.isSpent) this.#cancelRequests();
    // Granting runs the later stages, which may have ended the stream meanwhile.
    if (this.#isBusy || (this.#state as string) === 'ended') return this.#worker?.noteBusy();
    const isRunning = this.#state === 'running';
    if (isRunning && this.#worker?.isOver === false) return this.#worker.noteIdle();
    if (retrying.size > 0 && !this.#isInterrupted) return void this.#holding(() => settleRetries(this.#parts));
    if (this.#parts.options.checkLinks && isRunning && !hosts.isChecking)
      return void this.#holding(() => beginChecks(this.#parts));
    this.#end().catch((error: Error) => this.destroy(error));
  }

  get #isBusy(): boolean {
    const { budget, hosts } = this.#parts;
    const isOpen = this.#state === 'running' && !budget.isSpent;
    return this.#holds > 0 || (isOpen && (hosts.size > 0 || (this.#isPulling && !hosts.isChecking)));
  }

  #grant(): void {
    const parts = this.#parts;
    while (this.#isWanted && parts.budget.canReserve && this.#state === 'running' && parts.mayRequest()) {
      const grant = parts.hosts.next();
      if (!grant) return;
      this.#isWanted = false;
      const { url, depth, subrequest } = grant.task;
      const visit: Visit = { url, depth, purpose: subrequest?.purpose ?? 'page', lease: new TaskLease(parts, grant) };
      if (this.push(visit)) this.#isWanted = true;
    }
  }

  #pullSeedsIfLow(): void {
    if (this.#isPulling || this.#feed.isExhausted) return;
    const isBlocked = this.#isWanted && this.#parts.budget.canReserve;
    const mostAhead = isBlocked ? SEEDS_AHEAD_WHEN_BLOCKED : SEEDS_AHEAD;
    if (!(this.#worker?.wantsSeeds ?? this.#parts.hosts.seeds < mostAhead)) return;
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

  async #resume({ store: opened, options }: OpenStore): Promise<void> {
    this.#parts = assembleScheduler(opened, options, this.#timers, {
      trust: this.#trust,
      hold: () => this.#hold(),
      holding: (call) => this.#holding(call),
      isRunning: () => this.#state === 'running',
      isInterrupted: () => this.#isInterrupted,
      mayRequest: () => this.#worker?.mayRequest ?? true,
      onNewDomain: () => this.#worker?.lookSoon(),
      advance: () => this.#advance(),
      fail: (error) => this.destroy(error),
    });
    const { store, budget, prechecks } = this.#parts;
    const resumption = await store.resume();
    this.pagesBefore = resumption.pages;
    budget.spend(this.pagesBefore);
    if (!budget.isSpent) await store.askAgainForUnanswered();
    prechecks.resume(resumption);
    this.#resuming = null;
    if (!opened.fleet || this.#state === 'ended') return;
    this.#worker = new FleetWorker(opened.fleet, this.#parts, {
      isBusy: () => this.#isBusy,
      onJoined: ({ pages }) => (this.pagesBefore = pages),
      emit: (pages) => this.#emitSettled(pages),
    });
  }

  async #addSeeds(seeds: Seed[]): Promise<string[]> {
    await this.#resuming;
    this.#worker?.countSeeds(seeds.length);
    for (const seed of seeds) this.#trust.add(seed);
    return this.#parts.store.addSeeds(seeds, (url) => this.#trust.isNamed(url));
  }

  #hold(): () => void {
    this.#holds++;
    this.#worker?.noteBusy();
    return () => {
      this.#holds--;
      this.#advance();
    };
  }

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
    if (!this.#resuming) cancelRequests(this.#parts);
  }

  #emitSettled(pages: readonly Page[]): void {
    for (const page of pages) this.push(settledVisit(page, this.#parts));
  }

  /** The store is left before the stream ends, so that the reader can open it again at once. */
  async #end(): Promise<void> {
    this.#close();
    await this.#worker?.close();
    await (this.#closing ??= this.#closeStore());
    this.#emitSettled(this.#parts.chains.leftovers());
    this.push(null);
  }

  #close(): void {
    this.#state = 'ended';
    this.#timers.close();
    this.#cancelRequests();
    this.#feed.close();
  }
}
