import type { CrawlOptions } from '../options.js';
import { type Answer, bareAnswer } from '../records.js';
import type { Raise, Resumption, Waiting } from '../store/store.js';
import type { Agenda } from '../stream/agenda.js';
import { domainOf } from '../url/names.js';
import type { Domain, Host, Screened } from './host.js';
import { HostDirectory } from './host-directory.js';
import { type HostOrder, hostOrder } from './host-order.js';
import { pageTask, type Task } from './task.js';

export interface QueueHooks {
  /** Other workers crawl too. */
  isShared: boolean;
  /** In a shared crawl, URLs were queued for a domain that this worker has not met before. */
  onNewDomain: () => void;
  /** Has to answer with `stock`. */
  refill: (host: Host) => void;
  /** See `Host.head`. */
  screen: (task: Task) => Answer | null | undefined;
}

export interface Grant extends Screened {
  host: Host;
  onClose?: () => void;
}

/**
 * Decides which host is served next. A host that may start a request is in the ready list, and one that waits for a time is
 * on the agenda. Whatever changes a host ends in `review`, which puts it where it belongs.
 */
export class HostQueues {
  /** Tasks that wait and can still be run. */
  size = 0;
  seeds = 0;
  /** The pages are done with, and the budgets no longer matter. */
  isChecking = false;
  /** Domains of a shared crawl that this worker needs a lease on. */
  readonly awayWithErrands = new Set<Domain>();
  readonly directory: HostDirectory;
  readonly #ready: HostOrder;
  readonly #options: CrawlOptions;
  readonly #agenda: Agenda;
  readonly #hooks: QueueHooks;

  constructor(options: CrawlOptions, agenda: Agenda, hooks: QueueHooks) {
    this.directory = new HostDirectory(options, hooks.isShared);
    this.#ready = hostOrder(options, agenda);
    this.#options = options;
    this.#agenda = agenda;
    this.#hooks = hooks;
  }

  /** Whether a host may be waiting for nothing but a grant. */
  get hasReady(): boolean {
    return this.#ready.size > 0;
  }

  /** Counts URLs that joined the store's queues. */
  count(urls: readonly string[], areSeeds: boolean): void {
    for (const url of urls) {
      if (!this.directory.isHere(url)) {
        if (!this.directory.knowsDomainOf(url)) this.#hooks.onNewDomain();
        this.directory.domainNamed(domainOf(url));
        continue;
      }
      const host = this.directory.hostOf(url);
      host.stored++;
      this.size++;
      if (areSeeds) this.#countSeeds(host, 1);
      this.review(host);
    }
  }

  raise(raises: readonly Raise[]): void {
    for (const [url, priority] of raises) {
      if (!this.directory.isHere(url)) continue;
      const host = this.directory.hostOf(url);
      host.raise(url, priority);
      this.review(host);
    }
  }

  /** Takes up the queues and the budgets where earlier runs left them. */
  resume({ pagesByHost, waitingByHost }: Resumption): void {
    if (this.#options.maxPagesPerDomain)
      for (const [name, pages] of pagesByHost) this.directory.hostNamed(name).domain.budget.spend(pages);
    for (const [name, count] of waitingByHost) this.restock(this.directory.hostNamed(name), count);
  }

  /** Sets how many of a host's URLs wait in the store. */
  restock(host: Host, count: number): void {
    this.size += count - host.stored;
    host.stored = count;
    this.review(host);
  }

  stock(host: Host, taken: readonly Waiting[]): void {
    host.isRefilling = false;
    if (host.domain.budget.isSpent || host.domain.tenure === 'away') return;
    this.size += taken.length;
    host.bestStored = taken.at(-1)?.priority ?? -Infinity;
    for (const waiting of taken) host.push(pageTask(waiting));
    // Other workers add to the queue, so the count can be behind.
    this.restock(host, taken.length === 0 ? 0 : Math.max(host.stored - taken.length, 0));
  }

  admit(domain: Domain): void {
    domain.tenure = 'held';
    this.awayWithErrands.delete(domain);
  }

  /** Forgets a domain's pages, which are for its next holder. */
  evict(domain: Domain): void {
    domain.tenure = 'away';
    domain.term++;
    for (const host of domain.hosts) {
      this.size -= host.dropPages();
      this.review(host);
    }
  }

  /** Queues a task that is not in the store's queue: an errand, or a URL that was taken before. */
  enqueue(task: Task, afterMs = 0): void {
    const host = this.directory.hostOf(task.url);
    const { domain } = host;
    const { term } = domain;
    const arrive = (): void => {
      if (!task.errand && (this.isChecking || domain.tenure === 'away' || domain.term !== term)) this.size--;
      else host.push(task);
      this.review(host);
    };
    this.size++;
    if (afterMs > 0) this.#agenda.at(performance.now() + afterMs, arrive);
    else arrive();
  }

  /** The next task. A request takes a slot of its host's pace, and a page a reservation of its domain's budget. */
  next(): Grant | null {
    for (let host; (host = this.#ready.shift(this.size)); ) {
      // Things may have changed since the host was listed.
      const head = this.#readyHead(host, false);
      host.isListed = false;
      if (!head) continue;
      host.shift();
      this.size--;
      if (!head.refusal) host.pace.take();
      if (!head.task.errand) {
        host.domain.budget.reserve();
        if (host.seeds > 0) this.#countSeeds(host, -1);
      }
      const onClose = this.#ready.noteStart(host);
      this.review(host);
      return { host, task: head.task, refusal: head.refusal, onClose };
    }
    return null;
  }

  /** Drops the pages that a budget left waiting. */
  beginChecks(): void {
    this.isChecking = true;
    for (const host of this.directory.hosts) this.#abandon(host);
  }

  /** Ends the reservation of a page. */
  close({ domain }: Host, wasPage: boolean): void {
    domain.budget.close(wasPage);
    for (const host of domain.hosts) this.review(host);
  }

  review(host: Host, isOwedTurn = false): void {
    if (host.domain.budget.isSpent && !this.isChecking) this.#abandon(host);
    if (host.domain.tenure === 'away') {
      if (host.domain.hosts.some(({ hasErrands }) => hasErrands)) this.awayWithErrands.add(host.domain);
      else this.awayWithErrands.delete(host.domain);
    }
    if (host.needsRefill) {
      host.isRefilling = true;
      this.#hooks.refill(host);
    }
    if (host.isListed) return this.#ready.update(host);
    // Screening can queue an errand here and so come back to this method, which the flag makes harmless.
    host.isListed = true;
    if (this.#readyHead(host, isOwedTurn)) this.#ready.add(host, isOwedTurn);
    else host.isListed = false;
  }

  /** The host's next task, if it can start now. If only time is in the way, the host goes on the agenda. */
  #readyHead(host: Host, isOwedTurn: boolean): Screened | null {
    if (host.domain.tenure !== 'held') return null;
    const head = host.head(this.#hooks.screen);
    if (!head || (!head.task.errand && !host.domain.budget.canReserve)) return null;
    if (head.refusal) return head;
    const { givenUp } = host.pace;
    const readyAt = Math.max(host.pace.readyAt, host.domain.freeAt);
    if (givenUp) return { task: head.task, refusal: head.task.failure ?? bareAnswer('skipped', givenUp.reason) };
    if (readyAt === 0 || readyAt <= performance.now()) return head;
    if (readyAt < host.wakeAt) {
      host.wakeAt = readyAt;
      this.#agenda.at(readyAt, () => {
        host.wakeAt = Infinity;
        this.review(host, isOwedTurn);
      });
    }
    return null;
  }

  #abandon(host: Host): void {
    this.size -= host.abandon();
    this.#countSeeds(host, -host.seeds);
  }

  #countSeeds(host: Host, change: number): void {
    host.seeds += change;
    this.seeds += change;
  }
}
