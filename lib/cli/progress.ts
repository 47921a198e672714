import type { Page } from '../records.js';
import type { Tally } from '../results/tally.js';
import { counted, formatCount, formatDuration } from './units.js';

const BAR_CELLS = 20;
const RATE_WINDOW_MS = 5000;

/** Returns the function that words the state of a running crawl. */
export function progressLine(
  tally: Tally,
  frontier: { queueSize: number; pagesBefore: number },
  maxPages?: number,
): (isLive: boolean) => string {
  const start = performance.now();
  const samples = [{ time: start, pages: 0 }];
  return (isLive) => {
    const now = { time: performance.now(), pages: tally.outcomes.ok };
    while (samples.length > 1 && now.time - samples[1]!.time >= RATE_WINDOW_MS) samples.shift();
    const rate = ((now.pages - samples[0]!.pages) * 1000) / (now.time - samples[0]!.time);
    samples.push(now);
    const pages = frontier.pagesBefore + now.pages;
    const filled = maxPages ? Math.floor(BAR_CELLS * Math.min(pages / maxPages, 1)) : 0;
    const bar = isLive && maxPages ? `${'█'.repeat(filled).padEnd(BAR_CELLS, '░')} ` : '';
    const figures = [
      maxPages ? `${formatCount(pages)}/${counted(maxPages, 'page')}` : counted(pages, 'page'),
      `${rate < 10 ? rate.toFixed(1) : formatCount(rate)}/s`,
      `${formatCount(frontier.queueSize)} queued`,
      `${formatCount(tally.outcomes.failed)} failed`,
      formatDuration(now.time - start),
    ];
    return bar + figures.join(', ');
  };
}

/** The line that `--verbose` prints for a URL. */
export function pageLine({ outcome, status, url, redirectTo, reason }: Page): string {
  return `${outcome.padEnd(8)} ${status ?? '---'} ${url}${redirectTo ? ` -> ${redirectTo}` : ''}${reason ? ` (${reason})` : ''}`;
}
