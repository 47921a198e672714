import type { Outcome, Result } from '../../core/http/messages.js';
import type { Meter } from '../../core/meter.js';
import type { FinishedCrawl } from './finished-crawl.js';
import { shortfallOf } from './shortfall.js';

/** Counts the final rows, which differ from the emitted pages where a redirect later proved to be in a loop. */
export async function finalTally({ store }: Pick<FinishedCrawl, 'store'>): Promise<Tally> {
  const tally = new Tally();
  for (const ending of await store.endings()) tally.count(ending, ending.count);
  return tally;
}

/** The content of `stats.json`. */
export async function statsOf(crawl: FinishedCrawl, meter: Meter): Promise<object> {
  const { outcomes, statuses, reasons } = await finalTally(crawl);
  return {
    outcomes,
    statuses: Object.fromEntries(statuses),
    reasons: Object.fromEntries([...reasons].sort(([a], [b]) => (a < b ? -1 : 1))),
    incomplete: (await shortfallOf(crawl.store)) ?? undefined,
    waiting: await crawl.store.waitingCount(),
    domains: crawl.visits.length,
    requests: meter.requests,
    bytes: meter.bytes,
    elapsedMs: Math.round(meter.elapsedMs),
    latencyMs: {
      p50: meter.latencyMs(0.5),
      p90: meter.latencyMs(0.9),
      p99: meter.latencyMs(0.99),
      max: meter.latencyMs(1),
    },
    lookups: meter.lookups,
    stageMs: Object.fromEntries(Object.entries(meter.stageMs).map(([stage, ms]) => [stage, Number(ms.toFixed(1))])),
  };
}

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
