import type { CrawlOptions } from '../../core/options/options.js';
import type { HeldDomain, RestNote } from '../../store/coordinator.js';
import { Budget } from '../hosts/budget.js';
import type { Domain } from '../hosts/host.js';
import type { HostQueues } from '../hosts/host-queues.js';

/** A domain that has run dry is kept this long, since more URLs tend to follow and its robots.txt is known here. */
const IDLE_MS = 3000;
/** A domain that another worker asks for is kept this long, so that two who need it both get somewhere. */
const SHORTEST_MS = 250;
const MOST_NEEDED = 1000;

interface AssignedDomain {
  since: number;
  lastUsedAt: number;
  hasWork: boolean;
  priority: number;
  /** What the database knows of its pace. */
  noted: string;
}

/**
 * The domains that this worker holds in a shared crawl. One that has to go is `leaving` until its last request is stored,
 * and then takes its pace with it. Its pages stay in the store's queue for the next holder, and its subrequests stay here.
 */
export class HostAssignment {
  readonly #hosts: HostQueues;
  readonly #options: CrawlOptions;
  readonly #held = new Map<Domain, AssignedDomain>();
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
    return (
      this.#hosts.awayWithSubrequests.size > 0 ||
      [...this.#held.keys()].some(({ assignment }) => assignment === 'leaving')
    );
  }

  needed(): string[] {
    return [...this.#hosts.awayWithSubrequests].slice(0, MOST_NEEDED).map(({ name }) => name);
  }

  update(held: readonly HeldDomain[]): void {
    const now = performance.now();
    for (const assigned of this.#held.values()) assigned.hasWork = false;
    for (const claim of held) {
      const domain = this.#hosts.directory.domainNamed(claim.domain);
      const assigned = this.#held.get(domain) ?? this.#acquire(domain, claim, now);
      assigned.hasWork = claim.waitingByHost.length > 0;
      assigned.priority = claim.priority ?? 0;
      if (claim.isWanted && now - assigned.since > SHORTEST_MS) domain.assignment = 'leaving';
      if (!this.#hosts.hasClosedPages)
        for (const [name, count] of claim.waitingByHost)
          this.#hosts.restock(this.#hosts.directory.hostNamed(name), count);
      for (const host of domain.hosts) this.#hosts.review(host);
    }
  }

  /** Has this many domains leave, counting those that are leaving already: the worst, and none as good as `below`. */
  shed(count: number, below = Infinity): void {
    const working = [...this.#held].filter(([, { hasWork }]) => hasWork);
    const more = count - working.filter(([{ assignment }]) => assignment === 'leaving').length;
    const free = working.filter(
      ([domain, { priority }]) => domain.assignment === 'held' && !hasSubrequests(domain) && priority < below,
    );
    free.reverse().sort(([, a], [, b]) => a.priority - b.priority);
    for (const [domain] of free.slice(0, Math.max(more, 0))) domain.assignment = 'leaving';
  }

  /** Lets go of the domains that are ready to leave, and reports them and any pace that has changed. */
  notes(): RestNote[] {
    const now = performance.now();
    const notes: RestNote[] = [];
    for (const [domain, assigned] of this.#held) {
      const isInUse = isOpen(domain) || hasSubrequests(domain) || (assigned.hasWork && !this.#hosts.hasClosedPages);
      if (isInUse) assigned.lastUsedAt = now;
      const isGivenBack = domain.assignment === 'leaving' ? !isOpen(domain) : now - assigned.lastUsedAt > IDLE_MS;
      const paces = pacesOf(domain, this.#options);
      if (isGivenBack || paces !== assigned.noted) notes.push(noteOn(domain, isGivenBack));
      assigned.noted = paces;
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

  #acquire(domain: Domain, { pages, waitMs, givenUp }: HeldDomain, now: number): AssignedDomain {
    domain.budget = new Budget(this.#options.maxPagesPerDomain);
    domain.budget.spend(pages);
    domain.freeAt = waitMs > 0 ? now + waitMs : 0;
    for (const [name, why] of Object.entries(givenUp)) this.#hosts.directory.hostNamed(name).pace.givenUp = why;
    this.#hosts.admit(domain);
    const assigned = {
      since: now,
      lastUsedAt: now,
      hasWork: false,
      priority: 0,
      noted: pacesOf(domain, this.#options),
    };
    this.#held.set(domain, assigned);
    return assigned;
  }

  #drop(domain: Domain): void {
    this.#held.delete(domain);
    this.#hosts.evict(domain);
  }
}

function isOpen({ openLeases, hosts }: Domain): boolean {
  return openLeases > 0 || hosts.some((host) => host.isRefilling);
}

function hasSubrequests({ hosts }: Domain): boolean {
  return hosts.some((host) => host.hasSubrequests);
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
    waitMs: Math.max(0, ...paces.map(({ restMs }) => restMs)),
    gapMs: Math.max(0, ...paces.map(({ gapMs }) => gapMs)),
    givenUp: Object.fromEntries(hosts.flatMap(({ name: host, pace }) => (pace.givenUp ? [[host, pace.givenUp]] : []))),
    isGivenBack,
  };
}
