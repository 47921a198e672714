import { warn } from '../../core/options/options.js';
import { type Fleet, type FleetView, MAX_LOAD, type Report } from '../../store/coordinator.js';
import { checkLink } from '../checks/link-checks.js';
import type { PluginHost, FrontierPlugin } from '../plugin.js';
import { cancelRequests } from '../scheduler.js';
import { BudgetShare } from './budget-share.js';
import { HostAssignment } from './host-assignment.js';

/** The pause between rounds: short while the worker waits for work, and never so short that rounds crowd out pages. */
const BUSY_PAUSE_MS = 250;
const WAITING_PAUSE_MS = 20;
const PAUSE_FACTOR = 4;
/** A worker that is full gives up this many of its worst domains at a time, while better ones are free. */
const SWAPPED_A_ROUND = 32;
/** A worker's seeds may run this far ahead of the URLs that are done. */
const SEEDS_AHEAD = 1_000_000;

/** How many domains a worker should hold: an even share, rounded up once no other worker has less than that rounded down. */
function fairLoad({ openDomains, otherLoads }: FleetView): { share: number; isAnyShort: boolean } {
  const even = Math.min(openDomains / (otherLoads.length + 1), MAX_LOAD);
  const isAnyShort = otherLoads.some((load) => load < Math.floor(even));
  return { share: isAnyShort ? Math.floor(even) : Math.ceil(even), isAnyShort };
}

/**
 * The plug-in that makes a frontier one worker of a shared crawl. It goes in rounds: give back what should go, renew the lease, take over what the
 * database says is ours, and ask for more. Workers never talk to each other, and no round depends on the one before.
 */
export class FleetWorker implements FrontierPlugin {
  #view: FleetView | null = null;
  /** No worker had work, and this one has had none since. */
  #isOver = false;
  readonly #fleet: Fleet;
  readonly #frontier: PluginHost;
  readonly #assignment: HostAssignment;
  readonly #budgetShare: BudgetShare | null;
  readonly #watch: NodeJS.Timeout;
  #timer: NodeJS.Timeout | undefined;
  #state: 'member' | 'fenced' | 'closed' = 'member';
  #running: Promise<void> | null = null;
  #wasBusy = true;
  #isHurried = false;
  #isLookingSoon = false;
  #restsUntil = 0;
  #seedsAdded = 0;

  constructor(fleet: Fleet, frontier: PluginHost) {
    this.#fleet = fleet;
    this.#frontier = frontier;
    this.#assignment = new HostAssignment(frontier.hosts, frontier.options);
    // A request may not outlast the lease, since the next holder counts its delay from there.
    this.#watch = setInterval(() => fleet.hasLapsed && cancelRequests(frontier), fleet.leaseMs / 8).unref();
    const { maxPages } = frontier.options;
    this.#budgetShare = maxPages === undefined ? null : new BudgetShare(fleet, frontier.budget, maxPages);
    this.#hurry();
  }

  get mayRequest(): boolean {
    return this.#state === 'member' && this.#fleet.mayRequest;
  }

  /** Seeds go to the database as they come, so that the crawl has them if this worker dies. */
  get wantsSeeds(): boolean {
    return this.#seedsAdded < (this.#view?.done ?? 0) + SEEDS_AHEAD || this.#view?.openDomains === 0;
  }

  onSeeds(count: number): void {
    this.#seedsAdded += count;
  }

  onBusy(): void {
    this.#wasBusy = true;
    this.#isOver = false;
    if (this.#budgetShare && this.#hasRunOut) this.#lookSoon();
  }

  get #hasRunOut(): boolean {
    const { hosts, budget } = this.#frontier;
    return hosts.hasReady && !budget.canReserve && !budget.isSpent;
  }

  /** The worker is ending, and should not wait long for a database that is away. */
  onStopping(): void {
    this.#fleet.losePatience();
  }

  onOtherDomain(): void {
    this.#lookSoon();
  }

  /** Starts a round after the shortest pause. */
  #lookSoon(): void {
    if (this.#isLookingSoon) return;
    this.#isLookingSoon = true;
    if (!this.#running && this.#state !== 'closed') this.#schedule(this.#restsUntil - performance.now());
  }

  /** Starts a round without the pause. */
  #hurry(): void {
    if (this.#isHurried || this.#state === 'closed') return;
    this.#isHurried = true;
    if (!this.#running) this.#schedule(0);
  }

  onIdle(): boolean {
    if (this.#wasBusy && !this.#isOver) this.#hurry();
    return !this.#isOver;
  }

  /** Gives everything back. */
  async close(): Promise<void> {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    clearInterval(this.#watch);
    clearTimeout(this.#timer);
    await this.#running;
    const calls = [this.#fleet.noteRests(this.#assignment.lastNotes())];
    if (this.#view && !this.#frontier.prechecks.hasUnread) calls.push(this.#fleet.noteAllRead());
    // What cannot be given back is freed when the lease ends.
    await Promise.allSettled(calls);
  }

  #schedule(pauseMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => void (this.#running = Promise.resolve().then(() => this.#run())),
      Math.max(pauseMs, 0),
    );
  }

  async #run(): Promise<void> {
    const start = performance.now();
    this.#isHurried = this.#isLookingSoon = false;
    try {
      await this.#round();
    } catch (error) {
      if (this.#state !== 'closed') this.#frontier.fail(error as Error);
    }
    this.#frontier.advance();
    this.#running = null;
    if (this.#state === 'closed') return;
    const isWaiting = this.#isLookingSoon || this.#assignment.isChanging || this.#frontier.hosts.size === 0;
    const longestMs = Math.min(BUSY_PAUSE_MS, this.#fleet.leaseMs / 8);
    const restMs = Math.min(Math.max((performance.now() - start) * PAUSE_FACTOR, WAITING_PAUSE_MS), longestMs);
    this.#restsUntil = performance.now() + restMs;
    this.#schedule(this.#isHurried ? 0 : isWaiting || !this.#frontier.isBusy() ? restMs : longestMs);
  }

  async #round(): Promise<void> {
    const [fleet, frontier, assignment] = [this.#fleet, this.#frontier, this.#assignment];
    if (this.#state === 'fenced') {
      if (!assignment.isQuiet) return;
      await fleet.rejoin();
      if (this.#state === 'fenced') this.#state = 'member';
    }
    const notes = assignment.notes();
    if (notes.length > 0) await fleet.noteRests(notes);
    const needed = assignment.needed();
    if (needed.length > 0 && this.#state === 'member') await fleet.ask(needed);
    if (this.#state === 'closed') return;

    const { hasClosedPages } = frontier.hosts;
    this.#wasBusy = this.#frontier.isBusy();
    const report: Report = {
      isBusy: this.#wasBusy && !hasClosedPages,
      takesDomains: frontier.isRunning() && !hasClosedPages && !frontier.budget.isSpent,
      hasUnread: frontier.prechecks.hasUnread,
      needed,
    };
    const view = await fleet.renew(report);
    if ((this.#state as string) === 'closed') return;
    if (!view) return this.#lose();
    if (!this.#view) frontier.progress.pagesBefore = view.pages;
    this.#view = frontier.progress.fleet = view;
    assignment.update(view.held);
    frontier.activeHosts.raise(view.raised);
    frontier.emit(frontier.chains.abandoned((url) => !frontier.hosts.directory.isHere(url)));
    frontier.advance();

    if (view.hasDead) {
      const unread = await fleet.reap();
      if (!frontier.hosts.hasClosedPages) frontier.prechecks.resume(unread);
      frontier.emit(await frontier.store.takeUnread());
      return this.#hurry();
    }
    if (hasClosedPages) return this.#checkMore(view);
    const isSpent = view.pages >= (this.#frontier.options.maxPages ?? Infinity);
    this.#isOver = !this.#wasBusy && !view.isAnyBusy && (isSpent || view.openDomains === 0);
    if (isSpent) return frontier.budget.allow(0, true);
    if (this.#isOver) return;
    if (report.takesDomains) await this.#balance(view);
    await this.#budgetShare?.renew(this.#hasRunOut);
  }

  async #balance(view: FleetView): Promise<void> {
    const load = view.held.filter(({ waitingByHost }) => waitingByHost.length > 0).length;
    const { share, isAnyShort } = fairLoad(view);
    if (load > share && isAnyShort) this.#assignment.shed(load - share);
    else if (load >= MAX_LOAD && view.bestFree !== null) this.#assignment.shed(SWAPPED_A_ROUND, view.bestFree);
    else if (load < share && this.#state === 'member' && (await this.#fleet.claim(share - load)) > 0) this.#hurry();
  }

  async #checkMore({ hasChecks }: FleetView): Promise<void> {
    if (this.#wasBusy || !this.#frontier.isRunning()) return;
    this.#isOver = !hasChecks;
    if (hasChecks) for (const target of await this.#fleet.claimChecks()) checkLink(target, this.#frontier);
  }

  #lose(): void {
    warn(
      this.#frontier.options,
      'this worker was silent for longer than its lease, and others took its hosts; it joins again',
    );
    this.#state = 'fenced';
    this.#assignment.dropAll();
    cancelRequests(this.#frontier);
    if (!this.#frontier.hosts.hasClosedPages) this.#budgetShare?.lose();
  }
}
