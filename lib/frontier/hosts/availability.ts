import { backoffMs } from '../../core/http/retry.js';
import type { Timers } from './timers.js';

const MAX_PROBE_GAP_MS = 5000;

/** `up`: it answers, so the failure was the URL's own. `recovered`: it was away, and answers again. `down`: it stayed away. */
export type Diagnosis = 'up' | 'recovered' | 'down';

export interface Failed {
  startedAt: number;
  endedAt: number;
}

export interface Prober {
  /** How long to leave other requests to settle the doubt. */
  graceMs: number;
  patienceMs(): number;
  /** Asks for something that has worked, and calls back when that is over. An answer comes in by `noteAnswer`. */
  probe(round: number, done: () => void): void;
  onAway(): void;
}

/**
 * Whether one host, or the network, is there. Only a request that started after a failure can tell, so a failure in doubt
 * waits for the answer to one. Probes go out for as long as one waits.
 */
export class Availability {
  /** When the last request that got an answer started. */
  answeredAt = -Infinity;
  /** When the last outage ended. */
  backAt = -Infinity;
  readonly #prober: Prober;
  readonly #timers: Timers;
  #awaySince: number | null = null;
  #isGone = false;
  #isProbing = false;
  /** Oldest first. */
  #doubts: { since: number; settle: (diagnosis: Diagnosis) => void }[] = [];

  constructor(prober: Prober, timers: Timers) {
    this.#prober = prober;
    this.#timers = timers;
  }

  get isAway(): boolean {
    return this.#awaySince !== null;
  }

  noteAnswer(startedAt: number): void {
    if (startedAt > this.answeredAt) this.answeredAt = startedAt;
    if (this.#awaySince === null) return this.#settle('up', startedAt);
    if (startedAt < this.#awaySince) return;
    this.#awaySince = null;
    this.#isGone = false;
    this.backAt = this.#timers.now();
    this.#settle('recovered');
  }

  judge({ startedAt, endedAt }: Failed, settle: (diagnosis: Diagnosis) => void): void {
    if (this.#isGone) return settle('down');
    if (!this.isAway && startedAt < this.backAt) return settle('recovered');
    if (!this.isAway && endedAt <= this.answeredAt) return settle('up');
    this.#doubts.push({ since: endedAt, settle });
    if (!this.#isProbing) this.#probeAfter(this.#prober.graceMs, 0);
  }

  #probeAfter(waitMs: number, round: number): void {
    this.#isProbing = true;
    this.#timers.after(waitMs, () => {
      const startedAt = this.#timers.now();
      if (this.#doubts.length === 0) this.#isProbing = false;
      else this.#prober.probe(round, () => this.#afterProbe(startedAt, round));
    });
  }

  #afterProbe(startedAt: number, round: number): void {
    if (this.answeredAt >= startedAt || this.#doubts.length === 0) return this.#probeAfter(this.#prober.graceMs, 0);
    const wasAway = this.isAway;
    this.#awaySince ??= this.#doubts[0]!.since;
    const leftMs = this.#awaySince + this.#prober.patienceMs() - this.#timers.now();
    if (leftMs > 0 && !wasAway) this.#prober.onAway();
    if (leftMs > 0) return this.#probeAfter(Math.min(backoffMs(round), MAX_PROBE_GAP_MS, leftMs), round + 1);
    this.#isProbing = false;
    this.#isGone = true;
    this.#settle('down');
  }

  #settle(diagnosis: Diagnosis, before = Infinity): void {
    if (this.#doubts.length === 0) return;
    const settled = this.#doubts.filter(({ since }) => since <= before);
    this.#doubts = this.#doubts.filter(({ since }) => since > before);
    for (const { settle } of settled) settle(diagnosis);
  }
}

/** What is known of a host that has answered, in this run or an earlier one. */
export interface HostHealth {
  availability: Availability;
  /** Its first and its latest page. Either may have gone bad since. */
  pages: [string, string] | null;
  /** The failure in doubt found nothing that took the connection, as robots.txt would not. */
  isUnreached: boolean;
  /** It left a request unanswered long past its timeout, and has answered none since. So it is away, and not busy. */
  isSilent: boolean;
}
