import { LRUCache } from 'lru-cache';
import type { CrawlOptions } from '../../core/options/options.js';
import { domainOf, domainOfHost, hostOf } from '../../core/url/names.js';
import type { HostBacklog, ParkedHost } from '../../store/host-backlog.js';
import type { Raise } from '../../store/store.js';
import type { Domain, Host } from './host.js';
import type { HostQueues } from './host-queues.js';

const ACTIVE_DOMAINS = 5000;
/** So many times as many are let in while none of them is ready, as under a long delay, or while better ones wait. */
const MOST_FACTOR = 5;
const ADMITTED_AT_ONCE = 64;
const SHED_PAUSE_MS = 1000;
const NAMES_HEARD = 50_000;

/**
 * Bounds the hosts in memory, as Mercator and BUbiNG do. A host with URLs waiting is either in the directory or in the
 * store's backlog, and never in both. Once there are too many, a domain leaves when it has run dry or has had its turn,
 * and the first in the backlog's line takes its place. In a fleet there is no backlog: the leases decide what is here.
 */
export class ActiveHosts {
  readonly #hosts: HostQueues;
  readonly #backlog: HostBacklog | undefined;
  readonly #options: CrawlOptions;
  readonly #onOtherDomain: () => void;
  readonly #limit: number;
  readonly #isOrdered: boolean;
  /** Domains of a shared crawl that URLs were queued for. */
  readonly #heard = new LRUCache<string, true>({ maxSize: NAMES_HEARD, sizeCalculation: () => 1 });
  /** The URLs in the backlog, and the seeds among them. They count in the queues' totals. */
  readonly #parked = { waiting: 0, seeds: 0 };
  #isCrowded = false;
  #nextShedAt = 0;

  /** `onOtherDomain` hears, in a shared crawl, of URLs for a domain that this worker has not met lately. */
  constructor(
    hosts: HostQueues,
    backlog: HostBacklog | undefined,
    options: CrawlOptions,
    onOtherDomain: () => void,
    limit = ACTIVE_DOMAINS,
  ) {
    this.#hosts = hosts;
    this.#backlog = backlog;
    this.#options = options;
    this.#onOtherDomain = onOtherDomain;
    this.#limit = limit;
    this.#isOrdered = options.priority !== undefined || options.order === 'rank';
    hosts.directory.onNew = (domain) => this.#unpark(domain);
  }

  /** Whether a domain that has had its turn should make way. By priority, the worst make way instead. */
  get isContended(): boolean {
    return this.#isCrowded && this.#parked.waiting > 0 && !this.#isOrdered;
  }

  /** The store has parked all that earlier runs left. */
  resume(waiting: number): void {
    this.#countParked(waiting, 0);
  }

  /** Counts URLs that joined the store's queues. */
  count(urls: readonly string[], areSeeds: boolean): void {
    const parked: ParkedHost[] = [];
    for (const url of urls) {
      const name = hostOf(url);
      if (this.#isActive(name) || (this.#backlog && parked.length === 0 && this.#hasRoom))
        this.#hosts.count(name, areSeeds);
      else if (this.#backlog) parked.push(this.#parkedAs(name, { waiting: 1, seeds: Number(areSeeds) }));
      else this.#hear(domainOfHost(name));
    }
    if (parked.length > 0) this.#park(parked);
  }

  raise(raises: readonly Raise[]): void {
    const parked: ParkedHost[] = [];
    for (const [url, priority] of raises) {
      if (this.#isActive(hostOf(url))) this.#hosts.raise(url, priority);
      else parked.push(this.#parkedAs(hostOf(url), { priority }));
    }
    if (parked.length > 0) this.#backlog?.park(parked);
  }

  /** Lets a redirect's target go before the line, so that its chain is not kept for a whole round. */
  hurry(url: string): void {
    const { directory } = this.#hosts;
    if (this.#backlog && directory.domains.size < this.#limit * MOST_FACTOR) directory.domainNamed(domainOf(url));
  }

  /** Drops the pages that a budget left waiting. */
  abandon(): void {
    this.#countParked(-this.#parked.waiting, -this.#parked.seeds);
  }

  /** `wantsMore` says that a request could start, if a host were ready. */
  balance(wantsMore: boolean): void {
    const hosts = this.#hosts;
    const { domains } = hosts.directory;
    this.#isCrowded ||= domains.size >= this.#limit;
    if (this.#isCrowded && hosts.drained.size > 0) this.#dismissDrained();
    if (this.#parked.waiting === 0) return;

    const isStarved = wantsMore && !hosts.hasReady && hosts.refilling === 0;
    const isOutranked = this.#isOrdered && hosts.refilling === 0 && this.#backlog!.bestPriority! > hosts.bestPriority;
    if (isOutranked && domains.size >= this.#limit * MOST_FACTOR) this.#shedWorst();
    const room = Math.floor(this.#limit * (isStarved || isOutranked ? MOST_FACTOR : 1)) - domains.size;
    const batch = Math.min(ADMITTED_AT_ONCE, Math.ceil(this.#limit / 8));
    if (room < (isStarved || isOutranked ? 1 : batch)) return;
    const count = Math.min(room, Math.max(this.#limit - domains.size, batch));
    for (const name of this.#backlog!.first(count)) hosts.directory.hostNamed(name);
    // Those whose budget is spent bring no event after which to look again.
    if (hosts.refilling === 0) hosts.lookAgain();
  }

  get #hasRoom(): boolean {
    return this.#parked.waiting === 0 && this.#hosts.directory.domains.size < this.#limit;
  }

  #isActive(host: string): boolean {
    return (this.#hosts.directory.domains.get(domainOfHost(host))?.assignment ?? 'away') !== 'away';
  }

  #hear(domain: string): void {
    if (this.#heard.get(domain)) return;
    this.#heard.set(domain, true);
    this.#onOtherDomain();
  }

  #parkedAs(name: string, known: Partial<ParkedHost>): ParkedHost {
    return { name, waiting: 0, seeds: 0, pages: 0, priority: this.#isOrdered ? -Number.MAX_VALUE : 0, ...known };
  }

  #countParked(waiting: number, seeds: number): void {
    this.#parked.waiting += waiting;
    this.#parked.seeds += seeds;
    this.#hosts.size += waiting;
    this.#hosts.seeds += seeds;
  }

  #park(parked: readonly ParkedHost[], untaken?: readonly string[]): void {
    if (!this.#backlog || this.#hosts.hasClosedPages) return;
    this.#backlog.park(parked, untaken);
    for (const { waiting, seeds } of parked) this.#countParked(waiting, seeds);
  }

  #unpark(domain: Domain): void {
    const hosts = this.#hosts;
    hosts.drained.add(domain);
    if (!this.#backlog || hosts.hasClosedPages) return;
    const names = [domain.name, `www.${domain.name}`].filter((name) => domainOfHost(name) === domain.name);
    const parked = names.flatMap((name) => this.#backlog!.unpark(name) ?? []);
    for (const { pages } of parked) domain.budget.spend(pages);
    for (const { name, waiting, seeds } of parked) {
      const host = hosts.directory.hostNamed(name);
      this.#countParked(-waiting, -seeds);
      hosts.countSeeds(host, seeds);
      hosts.restock(host, waiting);
    }
  }

  #dismissDrained(): void {
    const { drained, directory } = this.#hosts;
    const isDone = ({ hosts, isYielding }: Domain): boolean =>
      hosts.every((host) => host.isDrained && (isYielding || host.stored === 0));
    const leaving = [...drained].filter(
      (it) => directory.domains.get(it.name) === it && this.#mayLeave(it) && isDone(it),
    );
    drained.clear();
    if (leaving.length > 0) this.#dismiss(leaving);
  }

  #shedWorst(): void {
    if (performance.now() < this.#nextShedAt) return;
    const { domains } = this.#hosts.directory;
    const best = ({ hosts }: Domain): number => Math.max(...hosts.map((host) => this.#priorityOf(host)));
    const movable = [...domains.values()].filter(
      (it) => this.#mayLeave(it) && it.hosts.every((host) => host.isUntouched),
    );
    const ranked = movable
      .map((domain) => ({ domain, priority: best(domain) }))
      .sort((a, b) => a.priority - b.priority);
    const count = domains.size - this.#limit;
    this.#dismiss(ranked.slice(0, count).map(({ domain }) => domain));
    if (ranked.length < count / 2) this.#nextShedAt = performance.now() + SHED_PAUSE_MS;
  }

  #mayLeave({ openLeases, deferred, assignment }: Domain): boolean {
    return openLeases === 0 && deferred === 0 && (this.#backlog !== undefined || assignment === 'away');
  }

  #priorityOf(host: Host): number {
    if (!this.#isOrdered) return 0;
    return Math.max(
      host.isDrained ? -Number.MAX_VALUE : host.nextPriority,
      host.stored > 0 ? host.bestStored : -Infinity,
    );
  }

  #dismiss(domains: readonly Domain[]): void {
    const parked: ParkedHost[] = [];
    const untaken: string[] = [];
    for (const domain of domains) {
      const { maxPagesPerDomain = Infinity } = this.#options;
      let pages = maxPagesPerDomain < Infinity ? maxPagesPerDomain - domain.budget.left : 0;
      for (const host of domain.hosts) {
        const { name, stored, seeds } = host;
        const priority = this.#priorityOf(host);
        const urls = this.#hosts.empty(host);
        parked.push({ name, waiting: stored + urls.length, seeds, pages, priority });
        untaken.push(...urls);
        pages = 0;
      }
      this.#hosts.directory.forget(domain);
    }
    this.#park(parked, untaken);
  }
}
