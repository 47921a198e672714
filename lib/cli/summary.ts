import type { Ranking } from '../graph/page-rank.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import type { Tally } from '../results/tally.js';
import type { Settings } from './flags.js';
import { counted, formatCount, formatDuration } from './units.js';

const BEST_SHOWN = 10;

function best(heading: string, ranking: Ranking): string[] {
  const nodes = ranking.order.slice(0, BEST_SHOWN);
  return ['', heading, ...nodes.map((node) => `  ${ranking.printed(node)}  ${ranking.graph.names[node]}`)];
}

/** The reason codes with their counts, most frequent first. */
export function reasonsOf({ reasons }: Tally): string {
  const sorted = [...reasons].sort((a, b) => b[1] - a[1]);
  return sorted.map(([reason, count]) => `${formatCount(count)} ${reason}`).join(', ');
}

export function summary(crawl: RankedCrawl, tally: Tally, elapsedMs: number, settings: Settings): string[] {
  const { ok, redirect, failed, skipped } = tally.outcomes;
  const group = settings.groupBy ?? 'domain';
  const crawled = crawl.domainRows.filter((row) => row.visitCount > 0).length;
  const others = `${counted(redirect, 'redirect')}, ${formatCount(failed)} failed, ${formatCount(skipped)} skipped`;
  const lines = [
    `Crawled ${counted(ok, 'page')} on ${counted(crawled, group)} in ${formatDuration(elapsedMs)}.`,
    tally.reasons.size > 0 ? `${others} (${reasonsOf(tally)}).` : `${others}.`,
  ];
  if (crawled > 1)
    return [...lines, ...best(`Best ${group}s of ${formatCount(crawl.domainRows.length)}:`, crawl.domains)];
  const hint = `Only one ${group} was crawled. To rank ${group}s against each other, use --scope all --max-pages N.`;
  return [...lines, ...best('Best pages:', crawl.pages), '', hint];
}
