import Denque from 'denque';
import type { Prioritized } from '../../core/collections/heap.js';
import type { Answer } from '../../core/http/messages.js';
import type { HostHealth } from './availability.js';
import { BestFirst } from './best-first.js';
import type { Budget } from './budget.js';
import type { Pace } from './pace.js';
import { isForRobots, type Task } from './task.js';

export interface Domain {
  readonly name: string;
  readonly hosts: Host[];
  budget: Budget;
  /** Only a shared crawl has domains that are not `held`. */
  assignment: 'held' | 'leaving' | 'away';
  /** Rises each time that it goes away, and so tells which pages were taken before. */
  term: number;
  /** When the rest that its last holder owed is over. */
  freeAt: number;
  openLeases: number;
  /** Tasks that are on their way back to its queues. */
  deferred: number;
  /** It has had its turn while other domains wait in the store, and takes no more URLs from there. */
  isYielding: boolean;
}

/** A task that has passed or failed the checks that come before a request. */
export interface Screened {
  task: Task;
  refusal: Answer | null;
}

/** Gives a task's refusal or null, or undefined while that has to wait for robots.txt. */
export type Screen = (task: Task, host: Host) => Answer | null | undefined;

/** With this many pages taken, a host does not go back to the store for a better one. */
const MOST_TAKEN = 96;
let hostsMade = 0;

/** The work that waits for one host, in the order: probes, robots.txt, resources, retries, pages, other subrequests. */
export class Host implements Prioritized {
  readonly name: string;
  readonly domain: Domain;
  readonly pace: Pace;
  /** URLs that still wait in the store. */
  stored = 0;
  /** How many of the waiting URLs came as seeds. */
  seeds = 0;
  /** No URL that waits in the store is known to have a higher priority. */
  bestStored = -Infinity;
  /** Where it stands among the hosts that are ready, if they go by priority. */
  priority = 0;
  place = -1;
  readonly turn = hostsMade++;
  /** Pages that it has started since it came into memory. */
  served = 0;
  /** Failures that wait to be judged. While there are any, it gets only probes. */
  held = 0;
  /** Null until it has answered. */
  health: HostHealth | null = null;
  /** What its requests count against, beside itself. Null until a request has looked it up, and for an exempt one. */
  address: string | null = null;
  isListed = false;
  isRefilling = false;
  needsRepair = false;
  /** When a timer will look at the host again. */
  wakeAt = Infinity;
  /** Most hosts of a long list have only ever one kind of task, so the queues are made on demand. */
  readonly #queues: {
    probes?: Denque<Task>;
    robots?: Denque<Task>;
    resources?: Denque<Task>;
    retries?: Denque<Task>;
    pages?: BestFirst;
    subrequests?: Denque<Task>;
  } = {};
  /** Where other workers share the host, subrequests do not wait for the pages: they would keep it from changing hands. */
  readonly #isShared: boolean;
  #screened: Screened | null = null;

  constructor(name: string, domain: Domain, pace: Pace, isShared: boolean) {
    this.#isShared = isShared;
    this.name = name;
    this.domain = domain;
    this.pace = pace;
  }

  get needsRefill(): boolean {
    if (this.stored === 0 || this.isRefilling || this.domain.assignment !== 'held' || this.domain.isYielding)
      return false;
    const { pages } = this.#queues;
    return !pages?.length || (this.bestStored > pages.peekFront()!.priority && pages.length < MOST_TAKEN);
  }

  /** That of its next page. A subrequest that no page here waits for goes before all pages. */
  get nextPriority(): number {
    if (this.isAwaited) return Infinity;
    const { retries, pages } = this.#queues;
    return (retries?.peekFront() ?? pages?.peekFront())?.priority ?? Infinity;
  }

  /** Work that has begun elsewhere may be waiting for its next request. */
  get isAwaited(): boolean {
    const { probes, robots, resources } = this.#queues;
    return Boolean(probes?.length || robots?.peekFront()?.redirects || resources?.length);
  }

  raise(url: string, priority: number): void {
    if (!this.#queues.pages?.raise(url, priority)) this.bestStored = Math.max(this.bestStored, priority);
  }

  get hasSubrequests(): boolean {
    const { robots, subrequests } = this.#queues;
    return Boolean(this.held || this.isAwaited || robots?.length || subrequests?.length);
  }

  /** None of its tasks is in memory. */
  get isDrained(): boolean {
    return !this.#queues.pages?.length && !this.#queues.retries?.length && !this.hasSubrequests && !this.isRefilling;
  }

  /** All that it has in memory could go back to the store. */
  get isUntouched(): boolean {
    const { robots, retries, pages, subrequests } = this.#queues;
    if (this.isAwaited || retries?.length || subrequests?.length || this.isRefilling) return false;
    const first = robots?.peekFront();
    return !first || (robots!.length === 1 && !!pages?.length && !first.failure);
  }

  /** Empties a host that `isUntouched`, and returns its tasks. */
  takeAll(): Task[] {
    const tasks: Task[] = [];
    for (const queue of [this.#queues.robots, this.#queues.pages]) while (queue?.length) tasks.push(queue.shift()!);
    return tasks;
  }

  /** Whether the next page is a bare name that has not been tried. */
  get mayFallBack(): boolean {
    return Boolean(this.#queues.pages?.peekFront()?.fallbackUrl);
  }

  push(task: Task): void {
    if (!task.subrequest && !task.failure) return (this.#queues.pages ??= new BestFirst()).push(task);
    const kind = !task.subrequest
      ? 'retries'
      : task.subrequest.isProbe
        ? 'probes'
        : isForRobots(task)
          ? 'robots'
          : task.subrequest.purpose === 'resource'
            ? 'resources'
            : 'subrequests';
    (this.#queues[kind] ??= new Denque()).push(task);
  }

  /** The task that goes next. */
  head(screen: Screen): Screened | null {
    const queue = this.#nextQueue();
    const task = queue?.peekFront();
    if (!task) return null;
    if (this.#screened?.task === task) return this.#screened;
    const refusal = task.ending ?? (isForRobots(task) || task.subrequest?.isProbe ? null : screen(task, this));
    // The prechecks may have queued a robots.txt, which then goes first.
    if (this.#nextQueue() !== queue) return this.head(screen);
    this.#screened = refusal === undefined ? null : { task, refusal };
    return this.#screened;
  }

  /** Removes the task that `head` gave. */
  shift(): void {
    if (!this.#nextQueue()!.shift()!.subrequest) this.served++;
    this.#screened = null;
  }

  /** Drops its pages and retries, forgets those counted in the store, and returns how many there were in all. */
  dropPages(): number {
    const { retries, pages } = this.#queues;
    const count = this.stored + (retries?.length ?? 0) + (pages?.length ?? 0);
    this.stored = 0;
    this.#queues.retries = this.#queues.pages = undefined;
    return count;
  }

  /** Drops all but probes, robots.txt and resources, for which another host may wait, and returns how many that were. */
  abandon(): number {
    const subrequests = this.#queues.subrequests?.length ?? 0;
    this.#queues.subrequests = undefined;
    return subrequests + this.dropPages();
  }

  #nextQueue(): Denque<Task> | BestFirst | undefined {
    const { probes, robots, resources, retries, pages, subrequests } = this.#queues;
    if (probes?.length || this.held > 0) return probes;
    if (robots?.length) return robots;
    if (resources?.length) return resources;
    if (subrequests?.length && this.#isShared) return subrequests;
    if (retries?.length) return retries;
    return pages?.length || (this.stored > 0 && !this.domain.isYielding) ? pages : subrequests;
  }
}
