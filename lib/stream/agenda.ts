import { Alarm } from './alarm.js';
import { Heap } from './heap.js';

/** Runs any number of actions at their times, on one timer. */
export class Agenda {
  readonly #actions = new Heap<{ place: number; time: number; action: () => void }>((a, b) => a.time < b.time);
  readonly #alarm: Alarm;
  #isClosed = false;

  /** `afterwards` runs once after each group of actions that fell due together. */
  constructor(afterwards: () => void) {
    this.#alarm = new Alarm(() => {
      const now = performance.now();
      while (this.#firstTime <= now) this.#actions.pop()!.action();
      this.#rearm();
      afterwards();
    });
  }

  at(time: number, action: () => void): void {
    const isFirst = time < this.#firstTime;
    this.#actions.put({ place: -1, time, action });
    if (isFirst) this.#rearm();
  }

  close(): void {
    this.#isClosed = true;
    this.#alarm.clear();
  }

  get #firstTime(): number {
    return this.#actions.peek()?.time ?? Infinity;
  }

  #rearm(): void {
    if (!this.#isClosed && this.#firstTime < Infinity) this.#alarm.setAt(this.#firstTime);
  }
}
