import type { Clock } from '../../core/clock.js';
import { Heap } from '../../core/collections/heap.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs any number of actions on one timer, by the clock. None runs early, and one can wait for weeks. */
export class Timers {
  readonly clock: Clock;
  readonly #actions = new Heap<{ place: number; time: number; action: () => void }>((a, b) => a.time < b.time);
  readonly #afterwards: () => void;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** `afterwards` runs once after each group of actions that fell due together. */
  constructor(clock: Clock, afterwards: () => void) {
    this.clock = clock;
    this.#afterwards = afterwards;
  }

  now(): number {
    return this.clock.now();
  }

  after(ms: number, action: () => void): void {
    this.at(this.now() + ms, action);
  }

  at(time: number, action: () => void): void {
    const isFirst = time < this.#firstTime;
    this.#actions.put({ place: -1, time, action });
    if (isFirst) this.#setTimer();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  get #firstTime(): number {
    return this.#actions.peek()?.time ?? Infinity;
  }

  #setTimer(): void {
    clearTimeout(this.#timer);
    if (this.#isClosed || this.#firstTime === Infinity) return;
    const waitMs = Math.min(Math.max(Math.ceil(this.#firstTime - this.now()), 1), LONGEST_TIMER_MS);
    this.#timer = this.clock.setTimeout(() => {
      for (const now = this.now(); this.#firstTime <= now; ) this.#actions.pop()!.action();
      this.#setTimer();
      this.#afterwards();
    }, waitMs);
  }
}
