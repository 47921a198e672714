import { cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { runningMs } from '../../core/stall-clock.js';

/** A wait for the pace that is longer than this counts after all, so that no page holds a tab for ever. */
const MAX_STOP_MS = 300_000;
/** Most pages are done within one tick, and are never measured. */
const TICK_MS = 400;
/** A machine whose processors were idle for less than this share of the time may have kept the page waiting. */
const LEAST_IDLE_SHARE = 0.1;
/** Even then this share of the time counts, so that a page which hangs without working still ends. */
const LEAST_COUNTED_SHARE = 0.02;

/** The processor time of each of the browser's renderers, by process. */
export type RendererTimes = () => Promise<Map<number, number>>;

interface Sample {
  renderers: Map<number, number>;
  idle: number;
  total: number;
  /** The time so far in which the page waited for nothing but the browser. */
  browserMs: number;
}

/**
 * A stopwatch for the time that one page causes. It stands still while the page waits for our own politeness. On a busy
 * machine, the time in which the page waits for the browser counts only as far as the browser got a processor.
 */
export class Deadline {
  readonly #rendererTimes: RendererTimes;
  #waitsFor: 'browser' | 'server' | 'pace' = 'browser';
  #usedMs = 0;
  #browserMs = 0;
  #stoppedMs = 0;
  #since = runningMs();
  #last: Sample | undefined;

  constructor(rendererTimes: RendererTimes) {
    this.#rendererTimes = rendererTimes;
  }

  set waitsFor(what: 'browser' | 'server' | 'pace') {
    this.#count();
    if (what !== 'pace') this.#stoppedMs = 0;
    this.#waitsFor = what;
  }

  get usedMs(): number {
    this.#count();
    return this.#usedMs;
  }

  /** Says that the page waited that long for the real clock, which no processor would have shortened. */
  noteSleep(ms: number): void {
    this.#browserMs -= ms;
  }

  /** Whether the work is done before that much time is used in all. */
  async isDoneBy(atMs: number, work: Promise<unknown>): Promise<boolean> {
    const done = work.then(() => true);
    for (let leftMs; (leftMs = atMs - this.usedMs) > 0; ) {
      const waitMs = this.#waitsFor === 'pace' ? TICK_MS : Math.min(Math.max(leftMs, 20), TICK_MS);
      if (await Promise.race([done, setTimeout(waitMs, false, { ref: false })])) return true;
      if (await Promise.race([done, this.#discountStarvation()])) return true;
    }
    // The caller may wait for it again, or have no more use for it.
    done.catch(() => {});
    return false;
  }

  #count(): void {
    const now = runningMs();
    const elapsedMs = now - this.#since;
    this.#since = now;
    if (this.#waitsFor === 'pace' && (this.#stoppedMs += elapsedMs) < MAX_STOP_MS) return;
    this.#usedMs += elapsedMs;
    if (this.#waitsFor === 'browser') this.#browserMs += elapsedMs;
  }

  async #discountStarvation(): Promise<void> {
    const renderers = await this.#rendererTimes().catch(() => new Map<number, number>());
    const times = cpus().map((cpu) => cpu.times);
    const idle = times.reduce((sum, it) => sum + it.idle, 0);
    const total = times.reduce((sum, it) => sum + it.user + it.nice + it.sys + it.irq + it.idle, 0);
    this.#count();
    const last = this.#last;
    this.#last = { renderers, idle, total, browserMs: this.#browserMs };
    if (!last || idle - last.idle >= LEAST_IDLE_SHARE * (total - last.total)) return;
    // No process is known to be the page's own, so it is charged for the one that worked most.
    const workMs = Math.max(0, ...Array.from(renderers, ([id, ms]) => ms - (last.renderers.get(id) ?? ms)));
    const waitedMs = this.#browserMs - last.browserMs;
    this.#usedMs -= Math.max(Math.min(waitedMs - workMs, waitedMs * (1 - LEAST_COUNTED_SHARE)), 0);
  }
}
