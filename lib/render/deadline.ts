/** A wait for the pace that is longer than this counts after all, so that no page holds a tab for ever. */
const MAX_STOP_MS = 300_000;

/** A stopwatch for one page. It stands still while the page waits for nothing but our own politeness. */
export class Deadline {
  #usedMs = 0;
  #since = performance.now();
  #isStopped = false;
  #timer: NodeJS.Timeout | undefined;
  #alarm: { atMs: number; ring: () => void } | null = null;

  set isStopped(isStopped: boolean) {
    if (isStopped === this.#isStopped) return;
    this.#count();
    this.#isStopped = isStopped;
    this.#setTimer();
  }

  get usedMs(): number {
    this.#count();
    return this.#usedMs;
  }

  /** Whether the work is done before that much time is used in all. One at a time. */
  async isDoneBy(atMs: number, work: Promise<unknown>): Promise<boolean> {
    const rung = new Promise<boolean>((resolve) => (this.#alarm = { atMs, ring: () => resolve(false) }));
    this.#setTimer();
    try {
      return await Promise.race([work.then(() => true), rung]);
    } finally {
      this.#alarm = null;
      this.#setTimer();
    }
  }

  #count(): void {
    const now = performance.now();
    if (!this.#isStopped) this.#usedMs += now - this.#since;
    this.#since = now;
  }

  #setTimer(): void {
    clearTimeout(this.#timer);
    if (this.#alarm)
      this.#timer = setTimeout(
        this.#alarm.ring,
        this.#isStopped ? MAX_STOP_MS : Math.max(this.#alarm.atMs - this.usedMs, 0),
      );
  }
}
