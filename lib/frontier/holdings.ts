import type { CrawlOptions } from '../options.js';
import type { HeldDomain, RestNote } from '../store/fleet.js';
import { Budget } from './budget.js';
import type { Domain } from './host.js';
import type { HostQueues } from './host-queues.js';

/** A domain that has run dry is kept this long, since more URLs tend to follow and its robots.txt is known here. */
const IDLE_MS = 3000;
/** A domain that another worker asks for is kept this long, so that two who need it both get somewhere. */
const SHORTEST_MS = 250;
const MOST_NEEDED = 1000;

interface Holding {
  since: number;
  lastUsedAt: number;
  hasWork: boolean;
  priority: number;
  /** What the database knows of its pace. */
  noted: string;
}

/**
 * The domains that this worker holds in a shared crawl. One that has to go is `leaving` until its last request is stored,
 * and then takes its pace with it. Its pages stay in the store's queue for the next holder, and its errands stay here.
 */
export class Holdings {
  readonly #hosts: HostQueues;
  readonly #options: CrawlOptions;
  readonly #held = new Map<Domain, Holding>();
  /** Domains that were lost with requests or writes still open. */
  #draining: Domain[] = [];

  constructor(hosts: HostQueues, options: CrawlOptions) {
    this.#hosts = hosts;
    this.#options = options;
  }

  /** Nothing that was taken under a lost lease is open. */
  get isQuiet(): boolean {
    return (this.#draining = this.#draining.filter(isOpen)).length === 0;
  }

  /** A domain is on its way here or away. */
  get isChanging(): boolean {
    return this.#hosts.awayWithErrands.size > 0 || [...this.#held.keys()].some(({ tenure }) => tenure === 'leaving');
  }

  needed(): string[] {
    return [...this.#hosts.awayWithErrands].slice(0, MOST_NEEDED).map(({ name }) => name);
  }

  update(held: readonly HeldDomain[]): void {
    const now = performance.now();
    for (const holding of this.#held.values()) holding.hasWork = false;
    for (const lease of held) {
      const domain = this.#hosts.directory.domainNamed(lease.domain);
      const holding = this.#held.get(domain) ?? this.#acquire(domain, lease, now);
      holding.hasWork = lease.waitingByHost.length > 0;
      holding.priority = lease.priority ?? 0;
      if (lease.isWanted && now - holding.since > SHORTEST_MS) domain.tenure = 'leaving';
      if (!this.#hosts.isChecking)
        for (const [name, count] of lease.waitingByHost)
          this.#hosts.restock(this.#hosts.directory.hostNamed(name), count);
      for (const host of domain.hosts) this.#hosts.review(host);
    }
  }

  /** Has this many domains leave, counting those that are leaving already: the worst, and none as good as `below`. */
  shed(count: number, below = Infinity): void {
    const working = [...this.#held].filter(([, { hasWork }]) => hasWork);
    const more = count - working.filter(([{ tenure }]) => tenure === 'leaving').length;
    const free = working.filter(
      ([domain, { priority }]) => domain.tenure === 'held' && !hasErrands(domain) && priority < below,
    );
    free.reverse().sort(([, a], [, b]) => a.priority - b.priority);
    for (const [domain] of free.slice(0, Math.max(more, 0))) domain.tenure = 'leaving';
  }

  /** Lets go of the domains that are ready to leave, and reports them and any pace that has changed. */
  notes(): RestNote[] {
    const now = performance.now();
    const notes: RestNote[] = [];
    for (const [domain, holding] of this.#held) {
      const isInUse = isOpen(domain) || hasErrands(domain) || (holding.hasWork && !this.#hosts.isChecking);
      if (isInUse) holding.lastUsedAt = now;
      const isGivenBack = domain.tenure === 'leaving' ? !isOpen(domain) : now - holding.lastUsedAt > IDLE_MS;
      const paces = pacesOf(domain, this.#options);
      if (isGivenBack || paces !== holding.noted) notes.push(noteOn(domain, isGivenBack));
      holding.noted = paces;
      if (isGivenBack) this.#drop(domain);
    }
    return notes;
  }

  lastNotes(): RestNote[] {
    return [...this.#held.keys()].map((domain) => noteOn(domain, !isOpen(domain)));
  }

  dropAll(): void {
    this.#draining = [...this.#draining, ...this.#held.keys()];
    for (const domain of this.#held.keys()) this.#drop(domain);
  }

  #acquire(domain: Domain, { pages, waitMs, givenUp }: HeldDomain, now: number): Holding {
    domain.budget = new Budget(this.#options.maxPagesPerDomain);
    domain.budget.spend(pages);
    domain.freeAt = waitMs > 0 ? now + waitMs : 0;
    for (const [name, why] of Object.entries(givenUp)) this.#hosts.directory.hostNamed(name).pace.givenUp = why;
    this.#hosts.admit(domain);
    const holding = { since: now, lastUsedAt: now, hasWork: false, priority: 0, noted: pacesOf(domain, this.#options) };
    this.#held.set(domain, holding);
    return holding;
  }

  #drop(domain: Domain): void {
    this.#held.delete(domain);
    this.#hosts.evict(domain);
  }
}

function isOpen({ openLeases, hosts }: Domain): boolean {
  return openLeases > 0 || hosts.some((host) => host.isRefilling);
}

function hasErrands({ hosts }: Domain): boolean {
  return hosts.some((host) => host.hasErrands);
}

/** What a domain's hosts ask beyond the options, in a form to compare. */
function pacesOf({ hosts }: Domain, { delayMs = 0 }: CrawlOptions): string {
  const asking = hosts.filter(({ pace }) => pace.pausedUntil > 0 || pace.gapMs > delayMs || pace.givenUp);
  return asking.map(({ pace }) => `${pace.pausedUntil} ${pace.gapMs} ${pace.givenUp?.reason}`).join();
}

function noteOn({ name, hosts }: Domain, isGivenBack: boolean): RestNote {
  const paces = hosts.map(({ pace }) => pace);
  return {
    domain: name,
    waitMs: Math.max(0, ...paces.map(({ restsUntil }) => restsUntil - performance.now())),
    gapMs: Math.max(0, ...paces.map(({ gapMs }) => gapMs)),
    givenUp: Object.fromEntries(hosts.flatMap(({ name: host, pace }) => (pace.givenUp ? [[host, pace.givenUp]] : []))),
    isGivenBack,
  };
}
