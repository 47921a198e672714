import type { Outcome, Result } from '../http/messages.js';

/** Counts of URLs by how they ended. */
export class Tally {
  readonly outcomes: Record<Outcome, number> = { ok: 0, redirect: 0, failed: 0, skipped: 0, checked: 0 };
  readonly statuses = new Map<number, number>();
  readonly reasons = new Map<string, number>();

  count({ outcome, status, reason }: Omit<Result, 'redirectTo'>, times = 1): void {
    this.outcomes[outcome] += times;
    if (status !== null) this.statuses.set(status, (this.statuses.get(status) ?? 0) + times);
    if (reason !== null) this.reasons.set(reason, (this.reasons.get(reason) ?? 0) + times);
  }
}
