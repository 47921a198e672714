const TICK_MS = 100;
/** A tick that is less late than this is ordinary. */
const LEAST_STALL_MS = 100;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let stalledMs = 0;
let lastTick: number | undefined;

function tick(): number {
  const now = performance.now();
  if (lastTick === undefined) setInterval(tick, TICK_MS).unref();
  const lateMs = now - (lastTick ?? now) - TICK_MS;
  if (lateMs > LEAST_STALL_MS) stalledMs += lateMs;
  lastTick = now;
  return now;
}

/** A clock that stands still while this thread cannot run: on a busy machine, in a paused process, or behind long work. */
export function runningMs(): number {
  return tick() - stalledMs;
}

/** A timeout on that clock. An answer that came during a stall is thus read before its request is given up. */
export class Timeout {
  readonly #endsAt: number;
  readonly #expire: () => void;
  #timer: NodeJS.Timeout;

  constructor(ms: number, expire: () => void) {
    this.#endsAt = runningMs() + ms;
    this.#expire = expire;
    this.#timer = setTimeout(Timeout.#ring, Math.min(ms, LONGEST_TIMER_MS), this);
  }

  clear(): void {
    clearTimeout(this.#timer);
  }

  static #ring(this: void, timeout: Timeout): void {
    const leftMs = timeout.#endsAt - runningMs();
    if (leftMs > 1) timeout.#timer = setTimeout(Timeout.#ring, Math.min(leftMs, LONGEST_TIMER_MS), timeout);
    else timeout.#expire();
  }
}
