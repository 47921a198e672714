import { Alarm } from './alarm.js';
import { Heap } from './heap.js';

/** Runs any number of actions at their times, on one timer. */
export class Agenda {
  readonly #actions = new Heap<() => void>();
  readonly #alarm: Alarm;
  #isClosed = false;

  /** `afterwards` runs once after each group of actions that fell due together. */
  constructor(afterwards: () => void) {
    this.#alarm = new Alarm(() => {
      const now = performance.now();
      while (this.#actions.leastKey <= now) this.#actions.pop()!();
      this.#rearm();
      afterwards();
    });
  }

  at(time: number, action: () => void): void {
    const isFirst = time < this.#actions.leastKey;
    this.#actions.push(time, action);
    if (isFirst) this.#rearm();
  }

  close(): void {
    this.#isClosed = true;
    this.#alarm.clear();
  }

  #rearm(): void {
    if (!this.#isClosed && this.#actions.leastKey < Infinity) this.#alarm.setAt(this.#actions.leastKey);
  }
}
