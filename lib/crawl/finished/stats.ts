import type { Meter } from '../../core/meter.js';
import type { FinishedCrawl } from './finished-crawl.js';
import { shortfallOf } from './shortfall.js';
import { Tally } from './tally.js';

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
