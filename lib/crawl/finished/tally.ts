import type { Outcome, Result } from '../../core/http/messages.js';

/** Counts of URLs by how they ended. */
export class Tally {
  /** `file` appears with the first one, so the figures of a crawl without `accept` do not have it. */
  readonly outcomes: Record<Exclude<Outcome, 'file'>, number> & { file?: number } = {
    ok: 0,
    redirect: 0,
    failed: 0,
    skipped: 0,
    checked: 0,
  };
  readonly statuses = new Map<number, number>();
  readonly reasons = new Map<string, number>();
  /** The same reasons, apart for each outcome. */
  readonly reasonsBy: Partial<Record<Outcome, Map<string, number>>> = {};

  count({ outcome, status, reason }: Omit<Result, 'redirectTo'>, times = 1): void {
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + times;
    if (status !== null) this.statuses.set(status, (this.statuses.get(status) ?? 0) + times);
    if (reason === null) return;
    const ofOutcome = (this.reasonsBy[outcome] ??= new Map());
    for (const counts of [this.reasons, ofOutcome]) counts.set(reason, (counts.get(reason) ?? 0) + times);
  }
}
