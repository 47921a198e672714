import type { Clock } from '../../core/clock.js';
import type { Answer } from '../../core/http/messages.js';
import { isRetryable, retryAfterMs } from '../../core/http/retry.js';
import { DEFAULTS, type CrawlOptions } from '../../core/options/options.js';
import type { GivenUp } from '../../store/coordinator.js';

const MAX_RETRY_AFTER_MS = 5 * 60_000;
const FIRST_SLOWDOWN_MS = 200;
const MAX_SLOWDOWN_MS = 30_000;
const MAX_RATE_LIMITS = 8;
const FAILURES_BEFORE_SLOWING = 3;
const SLOWDOWN_A_FAILURE_MS = 100;
const FAILURES_BEFORE_DOUBT = 10;
const MAX_FAILURES = 20;

/** When one host may be asked next. Every request to it counts: pages, robots.txt, sitemaps, redirects and retries. */
export class Pace {
  /** Why the host was given up. */
  givenUp: GivenUp | null = null;
  /** `Retry-After` forbids any request before this time. */
  pausedUntil = 0;
  readonly #clock: Clock;
  readonly #concurrency: number;
  #delayMs: number;
  #requests = 0;
  #lastEnd = -Infinity;
  #slowdownMs = 0;
  /** Answers of 429, and URLs that failed, since the last good answer. */
  #rateLimits = 0;
  #failures = 0;
  #lastStrike = -Infinity;

  constructor(options: CrawlOptions, clock: Clock) {
    this.#clock = clock;
    this.#concurrency = options.hostConcurrency ?? DEFAULTS.hostConcurrency;
    this.#delayMs = options.delayMs ?? 0;
  }

  /** The earliest time for the next request; Infinity until a running one ends. */
  get readyAt(): number {
    const gapMs = this.gapMs;
    if (this.#requests >= (gapMs > 0 ? 1 : this.#concurrency)) return Infinity;
    return gapMs > 0 ? this.restsUntil : this.pausedUntil;
  }

  /** The same, once no request is running. */
  get restsUntil(): number {
    return Math.max(this.#lastEnd + this.gapMs, this.pausedUntil);
  }

  get restMs(): number {
    return Math.max(this.restsUntil - this.#clock.now(), 0);
  }

  get gapMs(): number {
    const failingMs = (this.#failures - FAILURES_BEFORE_SLOWING + 1) * SLOWDOWN_A_FAILURE_MS;
    return Math.max(this.#delayMs, this.#slowdownMs, failingMs);
  }

  /** So many URLs have failed in a row that the host may be away. */
  get isFailing(): boolean {
    return this.#failures >= FAILURES_BEFORE_DOUBT;
  }

  /** The failures so far were an outage's, or their URLs' own. */
  resetFailures(): void {
    this.#failures = 0;
  }

  keepDelay(delayMs: number): void {
    this.#delayMs = Math.max(this.#delayMs, delayMs);
  }

  take(): void {
    this.#requests++;
  }

  giveBack(): void {
    this.#requests--;
  }

  /** For a request whose answer says nothing of the pace. */
  noteEnd(): void {
    this.#lastEnd = this.#clock.now();
  }

  /** Learns from an answer. A retry or a HEAD that fails says more about its URL than about the host. */
  note(answer: Answer, startedAt: number, isRetry: boolean): void {
    const now = this.#clock.now();
    this.#lastEnd = now;
    if (!isRetryable(answer)) {
      this.#rateLimits = this.#failures = 0;
      this.#slowdownMs = this.#slowdownMs > FIRST_SLOWDOWN_MS / 8 ? this.#slowdownMs * 0.75 : 0;
      return;
    }
    if (answer.fault?.isStale) return;
    const waitMs = retryAfterMs(answer);
    if (waitMs > MAX_RETRY_AFTER_MS && (answer.status === 429 || answer.status === 503)) {
      const why = `it asks us to wait ${Math.ceil(waitMs / 1000)}s, and the limit is ${MAX_RETRY_AFTER_MS / 1000}s`;
      this.givenUp ??= { reason: 'rate-limited', why };
    } else if (waitMs > 0) {
      this.pausedUntil = Math.max(this.pausedUntil, now + Math.min(waitMs, MAX_RETRY_AFTER_MS));
    }
    // Requests that were in flight together met the same trouble, and count once.
    if (startedAt < this.#lastStrike || (isRetry && answer.status !== 429)) return;
    this.#lastStrike = now;
    if (answer.status === 429) {
      this.#slowdownMs = Math.min(Math.max(this.#slowdownMs * 2, FIRST_SLOWDOWN_MS), MAX_SLOWDOWN_MS);
      if (++this.#rateLimits < MAX_RATE_LIMITS) return;
      this.givenUp ??= { reason: 'rate-limited', why: `it answered 429 ${MAX_RATE_LIMITS} times in a row` };
    } else if (++this.#failures >= MAX_FAILURES) {
      this.givenUp ??= { reason: 'host-failing', why: `${MAX_FAILURES} of its URLs failed in a row` };
    }
  }
}
