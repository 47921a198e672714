const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One timer, set by `performance.now()`. Unlike `setTimeout` it never rings early, and it can wait for weeks. */
export class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  setAt(time: number): void {
    this.clear();
    this.#timer = setTimeout(
      () => (performance.now() < time ? this.setAt(time) : this.#ring()),
      Math.min(Math.max(Math.ceil(time - performance.now()), 1), LONGEST_TIMER_MS),
    );
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
