import Denque from 'denque';
import { priorityHeap } from '../../core/collections/heap.js';
import type { CrawlOptions } from '../../core/options/options.js';
import type { Host } from './host.js';
import type { Timers } from './timers.js';

/** Under a page budget, a URL waits up to 1 s while a URL with four times its priority is in flight. */
const RICHER = 4;
const PATIENCE_MS = 1000;
/** While the URLs that wait are less than this share of the budget, they will be fetched anyway. */
const CROWDED_SHARE = 0.1;

/** The hosts that may start a request, in the order in which they get to. */
export interface HostOrder {
  readonly size: number;
  add(host: Host, isOwedTurn: boolean): void;
  /** The next task of a host that is here may have changed. */
  update(host: Host): void;
  /** The host has left memory, and has no tasks. */
  remove(host: Host): void;
  /** That of the host that goes next. */
  readonly bestPriority: number;
  /** `waiting` is how many tasks there are in all. */
  shift(waiting: number): Host | undefined;
  /** The host that `shift` gave has started a task. Returns what to call when its links are stored. */
  noteStart(host: Host): (() => void) | undefined;
}

export function hostOrder({ order, priority, maxPages }: CrawlOptions, timers: Timers): HostOrder {
  if (priority) return byPriority(Infinity, timers);
  return order === 'rank' ? byPriority((maxPages ?? Infinity) * CROWDED_SHARE, timers) : inTurn();
}

/** A host goes to the back after each request, so a slow or large one never holds up another. */
function inTurn(): HostOrder {
  const ready = new Denque<Host>();
  // Hosts whose turn went to robots.txt. Otherwise a long list would spend its start on those files alone.
  const owedTurn = new Denque<Host>();
  return {
    get size() {
      return ready.length + owedTurn.length;
    },
    add: (host, isOwedTurn) => (isOwedTurn ? owedTurn : ready).push(host),
    update() {},
    // Its turn passes when it comes.
    remove() {},
    bestPriority: Infinity,
    shift: () => owedTurn.shift() ?? ready.shift(),
    noteStart: () => undefined,
  };
}

/**
 * The host with the best URL goes first. That alone would choose nothing while there are slots to spare: a thousand poor
 * hosts would spend the budget while ten rich ones kept their pace. So with more than `crowd` waiting, the poor hold back.
 */
function byPriority(crowd: number, timers: Timers): HostOrder {
  const ready = priorityHeap<Host>();
  const running = new Set<{ priority: number; until: number }>();
  let wakeAt = 0;

  function mustWait({ priority }: Host): boolean {
    const now = timers.now();
    for (const task of running) {
      if (task.until <= now) running.delete(task);
      else if (task.priority > priority * RICHER) {
        if (wakeAt <= now) timers.at((wakeAt = task.until), () => {});
        return true;
      }
    }
    return false;
  }

  return {
    get size() {
      return ready.size;
    },
    add(host) {
      host.priority = host.nextPriority;
      ready.put(host);
    },
    update(host) {
      if (host.place < 0 || host.nextPriority <= host.priority) return;
      host.priority = host.nextPriority;
      ready.put(host);
    },
    remove: (host) => ready.remove(host),
    get bestPriority() {
      return ready.peek()?.priority ?? Infinity;
    },
    shift: (waiting) => (ready.size > 0 && waiting > crowd && mustWait(ready.peek()!) ? undefined : ready.pop()),
    noteStart({ priority }) {
      if (crowd === Infinity || priority === Infinity) return undefined;
      const task = { priority, until: timers.now() + PATIENCE_MS };
      running.add(task);
      return () => running.delete(task);
    },
  };
}
