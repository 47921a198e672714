import { type CrawlOptions, DEFAULTS } from '../options.js';
import type { Waiting } from '../store/store.js';
import { Fifo } from '../stream/fifo.js';
import { domainOfHost, hostOf } from '../url/names.js';
import { Budget } from './budget.js';

export interface Host {
  readonly name: string;
  readonly domain: Domain;
  /** URLs taken from the store and not yet leased. */
  readonly taken: Fifo<Waiting>;
  /** URLs that still wait in the store. */
  stored: number;
  /** How many of the waiting URLs came as seeds. */
  seeds: number;
  requests: number;
  isListed: boolean;
  isRefilling: boolean;
}

interface Domain {
  readonly budget: Budget;
  readonly hosts: Host[];
}

/**
 * Decides which host is served next. A host is in the ready list exactly while it may start a request, and it goes to
 * the back after each, so a slow or large host never holds up another. Whatever changes a host ends in `#review`.
 */
export class HostQueues {
  /** URLs that wait and can still be fetched. */
  size = 0;
  seeds = 0;
  readonly #hosts = new Map<string, Host>();
  readonly #domains = new Map<string, Domain>();
  readonly #ready = new Fifo<Host>();
  readonly #options: CrawlOptions;
  readonly #refill: (host: Host) => void;

  /** `refill` has to answer with `stock`. */
  constructor(options: CrawlOptions, refill: (host: Host) => void) {
    this.#options = options;
    this.#refill = refill;
  }

  /** Counts URLs that joined the store's queues. */
  count(urls: readonly string[], areSeeds: boolean): void {
    for (const url of urls) {
      const host = this.#hostNamed(hostOf(url));
      host.stored++;
      this.size++;
      if (areSeeds) this.#countSeeds(host, 1);
      this.#review(host);
    }
  }

  stock(host: Host, taken: readonly Waiting[]): void {
    host.isRefilling = false;
    if (host.domain.budget.isSpent) return;
    host.stored -= taken.length;
    for (const waiting of taken) host.taken.push(waiting);
    this.#review(host);
  }

  /** Takes a request slot and a page of its domain's budget for the next URL. `release` and `close` return them. */
  next(): { host: Host; waiting: Waiting } | null {
    for (let host = this.#ready.shift(); host; host = this.#ready.shift()) {
      host.isListed = false;
      // The domain's other host may have reserved its last page since this one was listed.
      if (!this.#isReady(host)) continue;
      const waiting = host.taken.shift()!;
      this.size--;
      if (host.seeds > 0) this.#countSeeds(host, -1);
      host.requests++;
      host.domain.budget.reserve();
      this.#review(host);
      return { host, waiting };
    }
    return null;
  }

  release(host: Host): void {
    host.requests--;
    this.#review(host);
  }

  close({ domain }: Host, wasPage: boolean): void {
    domain.budget.close(wasPage);
    for (const host of domain.hosts) this.#review(host);
  }

  #isReady(host: Host): boolean {
    const limit = this.#options.hostConcurrency ?? DEFAULTS.hostConcurrency;
    return host.taken.size > 0 && host.requests < limit && host.domain.budget.canReserve;
  }

  #review(host: Host): void {
    if (host.domain.budget.isSpent) return this.#abandon(host);
    if (!host.isListed && this.#isReady(host)) {
      host.isListed = true;
      this.#ready.push(host);
    }
    if (host.taken.size === 0 && host.stored > 0 && !host.isRefilling) {
      host.isRefilling = true;
      this.#refill(host);
    }
  }

  #abandon(host: Host): void {
    this.size -= host.stored + host.taken.size;
    host.stored = 0;
    while (host.taken.shift());
    this.#countSeeds(host, -host.seeds);
  }

  #countSeeds(host: Host, change: number): void {
    host.seeds += change;
    this.seeds += change;
  }

  #hostNamed(name: string): Host {
    let host = this.#hosts.get(name);
    if (host) return host;
    const domain = this.#domains.get(domainOfHost(name)) ?? {
      budget: new Budget(this.#options.maxPagesPerDomain),
      hosts: [],
    };
    host = { name, domain, taken: new Fifo(), stored: 0, seeds: 0, requests: 0, isListed: false, isRefilling: false };
    domain.hosts.push(host);
    this.#domains.set(domainOfHost(name), domain);
    this.#hosts.set(name, host);
    return host;
  }
}
