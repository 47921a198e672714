import { counted, formatCount, formatDuration } from '../core/format.js';
import type { Page } from '../core/records.js';
import type { Tally } from '../crawl/finished/stats.js';
import type { Progress } from '../frontier/scheduler.js';
import type { Fields } from './json-log.js';

const BAR_CELLS = 20;
const RATE_WINDOW_MS = 5000;

/** Returns the function that words the state of a running crawl. */
export function progressLine(
  tally: Tally,
  frontier: { queueSize: number; progress: Progress },
  maxPages?: number,
): (isLive: boolean) => { line: string; fields: Fields } {
  const start = performance.now();
  const samples: { time: number; pages: number }[] = [];
  return (isLive) => {
    const { fleet, pagesBefore } = frontier.progress;
    const pages = fleet?.pages ?? pagesBefore + tally.outcomes.ok;
    const now = { time: performance.now(), pages };
    while (samples.length > 1 && now.time - samples[1]!.time >= RATE_WINDOW_MS) samples.shift();
    const then = samples[0] ?? { time: start, pages: pagesBefore };
    const rate = ((pages - then.pages) * 1000) / (now.time - then.time);
    samples.push(now);
    const filled = maxPages ? Math.floor(BAR_CELLS * Math.min(pages / maxPages, 1)) : 0;
    const bar = isLive && maxPages ? `${'█'.repeat(filled).padEnd(BAR_CELLS, '░')} ` : '';
    const queued = fleet?.waiting ?? frontier.queueSize;
    const failed = fleet?.failed ?? tally.outcomes.failed;
    const figures = [
      maxPages ? `${formatCount(pages)}/${counted(maxPages, 'page')}` : counted(pages, 'page'),
      `${rate < 10 ? rate.toFixed(1) : formatCount(rate)}/s`,
      `${formatCount(queued)} queued`,
      `${formatCount(failed)} failed`,
      ...(fleet ? [counted(fleet.workers, 'worker')] : []),
      formatDuration(now.time - start),
    ];
    const speed = { pagesPerSecond: Number(rate.toFixed(1)), elapsedMs: Math.round(now.time - start) };
    return {
      line: bar + figures.join(', '),
      fields: { event: 'progress', pages, queued, failed, workers: fleet?.workers, ...speed },
    };
  };
}

export function pageFields({ url, outcome, status, reason, redirectTo, depth }: Page): Fields {
  return { event: 'url', url, outcome, status, reason, redirectTo, depth };
}

/** The line that `--verbose` prints for a URL. */
export function pageLine({ outcome, status, url, redirectTo, reason }: Page): string {
  return `${outcome.padEnd(8)} ${status ?? '---'} ${url}${redirectTo ? ` -> ${redirectTo}` : ''}${reason ? ` (${reason})` : ''}`;
}
