import { LRUCache } from 'lru-cache';
import type { CrawlOptions } from '../../core/options/options.js';
import { domainOf, domainOfHost, hostOf } from '../../core/url/names.js';
import { Budget } from './budget.js';
import { type Domain, Host } from './host.js';
import { Pace } from './pace.js';
import type { Timers } from './timers.js';

const PACES_KEPT = 20_000;

/** The one record of each host and domain that is in memory, made when it is first asked for. */
export class HostDirectory {
  /** Hears of each record of a domain as it is made. */
  onNew: (domain: Domain) => void = () => {};
  readonly #hosts = new Map<string, Host>();
  readonly #domains = new Map<string, Domain>();
  /** The paces of hosts that were forgotten: for certain while they owe a rest, and then as room allows. */
  readonly #resting = new Map<string, Pace>();
  readonly #rested = new LRUCache<string, Pace>({ maxSize: PACES_KEPT, sizeCalculation: () => 1 });
  readonly #options: CrawlOptions;
  readonly #timers: Timers;
  readonly #isShared: boolean;

  /** In a crawl that `isShared` with other workers, a domain is served only while it is leased. */
  constructor(options: CrawlOptions, timers: Timers, isShared: boolean) {
    this.#options = options;
    this.#timers = timers;
    this.#isShared = isShared;
  }

  get hosts(): Iterable<Host> {
    return this.#hosts.values();
  }

  get domains(): ReadonlyMap<string, Domain> {
    return this.#domains;
  }

  isHere(url: string): boolean {
    return !this.#isShared || (this.#domains.get(domainOf(url))?.assignment ?? 'away') !== 'away';
  }

  hostOf(url: string): Host {
    return this.hostNamed(hostOf(url));
  }

  hostNamed(name: string): Host {
    return this.#hosts.get(name) ?? this.#hostIn(this.domainNamed(domainOfHost(name)), name);
  }

  domainNamed(name: string): Domain {
    let domain = this.#domains.get(name);
    if (domain) return domain;
    const budget = new Budget(this.#options.maxPagesPerDomain);
    const assignment = this.#isShared ? 'away' : 'held';
    domain = { name, hosts: [], budget, assignment, term: 0, freeAt: 0, openLeases: 0, deferred: 0, isYielding: false };
    this.#domains.set(name, domain);
    this.onNew(domain);
    return domain;
  }

  forget({ name, hosts }: Domain): void {
    this.#domains.delete(name);
    for (const host of hosts) {
      this.#hosts.delete(host.name);
      this.#keepPace(host.name, host.pace);
    }
  }

  #hostIn(domain: Domain, name: string): Host {
    // `onNew` may have made it.
    let host = this.#hosts.get(name);
    if (host) return host;
    const pace = this.#resting.get(name) ?? this.#rested.get(name) ?? new Pace(this.#options, this.#timers.clock);
    host = new Host(name, domain, pace, this.#isShared);
    domain.hosts.push(host);
    this.#hosts.set(name, host);
    return host;
  }

  #keepPace(name: string, pace: Pace): void {
    if (pace.restsUntil <= this.#timers.now()) {
      this.#resting.delete(name);
      if (pace.givenUp || pace.gapMs > (this.#options.delayMs ?? 0)) this.#rested.set(name, pace);
      else this.#rested.delete(name);
    } else if (!this.#resting.has(name)) {
      this.#resting.set(name, pace);
      this.#timers.at(pace.restsUntil, () => this.#resting.delete(name) && this.#keepPace(name, pace));
    }
  }
}
