import { bareAnswer } from '../../core/http/messages.js';
import type { CrawlOptions } from '../../core/options/options.js';
import type { Waiting } from '../../store/store.js';
import type { Domain, Host, Screen, Screened } from './host.js';
import { HostDirectory } from './host-directory.js';
import { type HostOrder, hostOrder } from './host-order.js';
import { Servers } from './servers.js';
import { isForRobots, pageTask, type Task } from './task.js';
import type { Timers } from './timers.js';

/** While other domains wait in the store, one makes way after this many pages of a host. */
const PAGES_A_TURN = 16;

export interface QueueHooks {
  /** Other workers crawl too. */
  isShared: boolean;
  /** Whether other domains wait for a place in memory. */
  isContended: () => boolean;
  /** Has to answer with `stock`. */
  refill: (host: Host) => void;
  screen: Screen;
}

export interface Grant extends Screened {
  host: Host;
  /** The address of which it holds a slot. */
  address: string | null;
  onClose?: () => void;
}

/**
 * Decides which host is served next. A host that may start a request is in the ready list, and one that waits for a time is
 * on a timer. Whatever changes a host ends in `review`, which puts it where it belongs.
 */
export class HostQueues {
  /** Tasks that wait and can still be run. */
  size = 0;
  /** Those of them that are robots.txt files and probes, which are not URLs of the crawl. */
  overhead = 0;
  seeds = 0;
  /** Hosts that wait for the store to hand them URLs. */
  refilling = 0;
  /** Only subrequests are served from here on, and the budgets no longer matter. */
  hasClosedPages = false;
  /** Domains of a shared crawl that this worker needs a lease on. */
  readonly awayWithSubrequests = new Set<Domain>();
  /** Domains in which a host has run out of tasks since the set was last cleared. */
  readonly drained = new Set<Domain>();
  readonly directory: HostDirectory;
  readonly servers: Servers;
  readonly #ready: HostOrder;
  readonly #awaited = new Set<Host>();
  readonly #timers: Timers;
  readonly #hooks: QueueHooks;

  constructor(options: CrawlOptions, timers: Timers, hooks: QueueHooks) {
    this.directory = new HostDirectory(options, timers, hooks.isShared);
    this.servers = new Servers(options);
    this.#ready = hostOrder(options, timers);
    this.#timers = timers;
    this.#hooks = hooks;
  }

  /** Whether a host may be waiting for nothing but a grant. */
  get hasReady(): boolean {
    return this.#ready.size > 0;
  }

  /** That of the host that goes next. */
  get bestPriority(): number {
    return this.#ready.bestPriority;
  }

  /** Counts a URL that joined the store's queue of a host. */
  count(name: string, isSeed: boolean): void {
    const host = this.directory.hostNamed(name);
    if (isSeed) this.countSeeds(host, 1);
    this.restock(host, host.stored + 1);
  }

  countSeeds(host: Host, change: number): void {
    host.seeds += change;
    this.seeds += change;
  }

  raise(url: string, priority: number): void {
    const host = this.directory.hostOf(url);
    host.raise(url, priority);
    this.review(host);
  }

  /** Sets how many of a host's URLs wait in the store. */
  restock(host: Host, count: number): void {
    this.size += count - host.stored;
    host.stored = count;
    this.review(host);
  }

  stock(host: Host, taken: readonly Waiting[]): void {
    host.isRefilling = false;
    this.refilling--;
    if (host.domain.budget.isSpent || host.domain.assignment === 'away') return this.review(host);
    this.size += taken.length;
    host.bestStored = taken.at(-1)?.priority ?? -Infinity;
    for (const waiting of taken) host.push(pageTask(waiting));
    // Other workers add to the queue, so the count can be behind.
    this.restock(host, taken.length === 0 ? 0 : Math.max(host.stored - taken.length, 0));
  }

  admit(domain: Domain): void {
    domain.assignment = 'held';
    this.awayWithSubrequests.delete(domain);
  }

  /** Forgets a domain's pages, which are for its next holder. */
  evict(domain: Domain): void {
    domain.assignment = 'away';
    domain.term++;
    for (const host of domain.hosts) {
      this.size -= host.dropPages();
      this.review(host);
    }
  }

  /** Takes all work from a host that `isUntouched`, and returns the pages that it had taken from the store. */
  empty(host: Host): string[] {
    const tasks = host.takeAll();
    for (const task of tasks) {
      this.#countTask(task, -1);
      task.subrequest?.cancel?.();
    }
    this.#abandon(host);
    this.#ready.remove(host);
    return tasks.flatMap(({ url, subrequest }) => (subrequest ? [] : url));
  }

  /** Queues a task that is not in the store's queue: a subrequest, or a URL that was taken before. */
  enqueue(task: Task, afterMs = 0): void {
    this.defer(task)(afterMs);
  }

  /** Counts such a task as waiting, and returns the function that queues it. */
  defer(task: Task): (afterMs: number) => void {
    const host = this.directory.hostOf(task.url);
    const { domain } = host;
    const { term } = domain;
    const arrive = (): void => {
      domain.deferred--;
      if (!task.subrequest && (this.hasClosedPages || domain.assignment === 'away' || domain.term !== term))
        this.size--;
      else host.push(task);
      this.review(host);
    };
    this.#countTask(task, 1);
    domain.deferred++;
    return (afterMs) => (afterMs > 0 ? this.#timers.after(afterMs, arrive) : arrive());
  }

  /** Has the frontier take another step soon, although nothing has happened. */
  lookAgain(): void {
    this.#timers.after(0, () => {});
  }

  /** The next task. A request takes a slot of its host's pace, and a page a reservation of its domain's budget. */
  next(): Grant | null {
    for (let host; (host = this.#ready.shift(this.size)); ) {
      // Things may have changed since the host was listed.
      const head = this.#readyHead(host, false);
      host.isListed = false;
      if (head) return this.#start(host, head, this.#ready.noteStart(host));
    }
    return null;
  }

  /** The same among the subrequests that other work waits for. */
  nextAwaited(): Grant | null {
    for (const host of this.#awaited) {
      const head = this.#readyHead(host, false);
      if (head) return this.#start(host, head);
    }
    return null;
  }

  #start(host: Host, { task, refusal }: Screened, onClose?: () => void): Grant {
    host.shift();
    this.#countTask(task, -1);
    host.domain.openLeases++;
    const address = refusal ? null : host.address;
    if (!refusal) host.pace.take();
    if (address !== null) this.servers.take(address);
    if (!task.subrequest) {
      host.domain.budget.reserve();
      if (host.seeds > 0) this.countSeeds(host, -1);
    }
    this.review(host);
    return { host, task, refusal, address, onClose };
  }

  /** A request has learnt its host's address. False if that has no room, and the request has to come again. */
  claim(grant: Grant, address: string): boolean {
    grant.host.address ??= address;
    if (grant.address !== null) return true;
    if (!this.servers.hasRoom(address)) return false;
    this.servers.take((grant.address = address));
    return true;
  }

  /** Gives back the slots of a request that has ended. */
  free({ host, address }: Grant): void {
    host.pace.giveBack();
    if (address !== null) this.servers.giveBack(address);
    this.review(host);
  }

  /** Drops the pages that a budget left waiting. */
  closePages(): void {
    this.hasClosedPages = true;
    for (const host of this.directory.hosts) this.#abandon(host);
  }

  /** Ends a grant. */
  close({ domain }: Host, { subrequest }: Task, wasPage: boolean): void {
    domain.openLeases--;
    if (!subrequest) domain.budget.close(wasPage);
    for (const host of domain.hosts) this.review(host);
  }

  review(host: Host, isOwedTurn = false): void {
    if (host.domain.budget.isSpent && !this.hasClosedPages) this.#abandon(host);
    if (host.domain.assignment === 'away') {
      if (host.domain.hosts.some(({ hasSubrequests }) => hasSubrequests)) this.awayWithSubrequests.add(host.domain);
      else this.awayWithSubrequests.delete(host.domain);
    }
    if (host.isAwaited) this.#awaited.add(host);
    else if (this.#awaited.size > 0) this.#awaited.delete(host);
    if (host.needsRefill) this.#refill(host);
    if (host.isDrained) this.drained.add(host.domain);
    if (host.isListed) return this.#ready.update(host);
    // The prechecks can queue a subrequest here and so come back to this method, which the flag makes harmless.
    host.isListed = true;
    if (this.#readyHead(host, isOwedTurn)) this.#ready.add(host, isOwedTurn);
    else host.isListed = false;
  }

  #refill(host: Host): void {
    host.domain.isYielding = host.served >= PAGES_A_TURN && this.#hooks.isContended();
    if (host.domain.isYielding) return;
    host.isRefilling = true;
    this.refilling++;
    this.#hooks.refill(host);
  }

  #countTask(task: Task, change: number): void {
    this.size += change;
    if (isForRobots(task) || task.subrequest?.isProbe) this.overhead += change;
  }

  /** The host's next task, if it can start now. If only time is in the way, the host goes on a timer. */
  #readyHead(host: Host, isOwedTurn: boolean): Screened | null {
    // A domain cannot leave before its pages are stored, and those may wait for their resources.
    if (host.domain.assignment === 'away' || (host.domain.assignment === 'leaving' && !host.isAwaited)) return null;
    const head = host.head(this.#hooks.screen);
    if (!head || (!head.task.subrequest && !host.domain.budget.canReserve)) return null;
    if (head.refusal) return head;
    const { givenUp } = host.pace;
    const readyAt = Math.max(host.pace.readyAt, host.domain.freeAt);
    const failure = givenUp?.isAway ? null : head.task.failure;
    if (givenUp) return { task: head.task, refusal: failure ?? bareAnswer('skipped', givenUp.reason) };
    if (readyAt === 0 || readyAt <= this.#timers.now()) {
      if (host.address === null || this.servers.hasRoom(host.address)) return head;
      this.servers.whenFree(host.address, host, () => this.review(host, isOwedTurn));
      return null;
    }
    if (readyAt < host.wakeAt) {
      host.wakeAt = readyAt;
      this.#timers.at(readyAt, () => {
        host.wakeAt = Infinity;
        this.review(host, isOwedTurn);
      });
    }
    return null;
  }

  #abandon(host: Host): void {
    this.size -= host.abandon();
    this.countSeeds(host, -host.seeds);
  }
}
