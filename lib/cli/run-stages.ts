import { type Duplex, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { joinedExtractor } from '../extract/extract-links.js';
import type { Seeds } from '../frontier/seed-feed.js';
import type { Page } from '../records.js';
import { Tally } from '../results/tally.js';
import type { Store } from '../store/store.js';
import type { WordCounts } from '../text/word-counts.js';
import { counted } from './format.js';
import { pageLine, progressLine } from './progress.js';
import type { FullSettings } from './settings.js';
import { printPage } from './stdout.js';
import type { Terminal } from './terminal.js';

export interface Run {
  store: Store;
  settings: FullSettings;
  terminal: Terminal;
  stopped: AbortSignal;
  /** Counts the words of the pages as they pass. */
  words?: WordCounts;
}

/** Runs the crawling stages into a sink, with progress. With a state the sink can be left out: the store has it all. */
export async function runStages(
  seeds: Seeds,
  { store, settings, terminal, stopped, words }: Run,
  sink = new Writable({ objectMode: true, write: (_page, _encoding, written) => written() }),
): Promise<{ pages: number; tried: number; hasReadSitemaps: boolean; wasStopped: boolean }> {
  const extractor = joinedExtractor(words ? { ...settings, keep: [...(settings.keep ?? []), 'text'] } : settings);
  // The parser threads start while this thread loads the other stages.
  const [{ chain }, { fetchPages }, { FrontierStream }] = await Promise.all([
    import('stream-chain'),
    import('../fetch/fetch-pages.js'),
    import('../frontier/frontier-stream.js'),
  ]);
  const tally = new Tally();
  let tried = 0;
  const report = chain([
    (page: Page): Page | Promise<Page> => {
      tally.count(page);
      tried += Number(page.outcome !== 'skipped' || page.status !== null);
      if (words && page.text !== undefined) {
        const start = performance.now();
        words.add(page.text);
        settings.meter.stageMs.words += performance.now() - start;
        page.text = undefined;
      }
      if (settings.verbose) terminal.say(pageLine(page));
      return (settings.ndjson ? printPage(page, stopped)?.then(() => page) : undefined) ?? page;
    },
  ]);
  let fetcher: Duplex;
  try {
    fetcher = fetchPages(settings);
  } catch (error) {
    extractor.destroy();
    throw error;
  }
  const frontier = new FrontierStream(seeds, settings, { store, options: settings });
  const interrupt = (): void => frontier.interrupt();
  stopped.addEventListener('abort', interrupt);
  if (stopped.aborted) frontier.interrupt();
  try {
    await Promise.all([
      pipeline(frontier, fetcher, extractor, report, sink),
      terminal.showProgress(progressLine(tally, frontier, settings.maxPages)),
    ]);
  } finally {
    stopped.removeEventListener('abort', interrupt);
    terminal.endProgress();
  }
  const { hasReadSitemaps, wasStopped } = frontier;
  const unchecked = settings.checkLinks && wasStopped ? (await store.unchecked()).length : 0;
  if (unchecked > 0) {
    const message = `the crawl was cut short with ${counted(unchecked, 'link')} not checked`;
    // A link checker that passes must not hide this, even when quiet.
    if (settings.failOnBroken) terminal.error(message);
    else terminal.warn(message);
  }
  return { pages: tally.outcomes.ok, tried, hasReadSitemaps, wasStopped };
}
