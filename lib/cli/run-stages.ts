import { type Keep, withoutReread } from '../facts/list.js';
import type { Seeds } from '../frontier/seed-feed.js';
import type { LinkStore } from '../graph/link-store.js';
import { listOf } from '../options/rules.js';
import { assemble, type PageConsumer, setupOf } from '../pipeline.js';
import { Tally } from '../results/tally.js';
import type { CrawlStore } from '../store/coordinator.js';
import { counted } from '../format.js';
import type { Gathering } from '../results/gathering.js';
import { isUnjudged } from '../store/store.js';
import { pageFields, pageLine, progressLine } from './progress.js';
import type { FullSettings } from './settings.js';
import { printPage } from './stdout.js';
import { Terminal } from './terminal.js';

export interface Run {
  store: CrawlStore;
  settings: FullSettings;
  terminal: Terminal;
  stopped: AbortSignal;
  /** These gather from the pages as they pass. With a state there is no need: the store has it all. */
  graph?: LinkStore;
  gathering?: Gathering;
  /** Takes the place of printing, for `--ndjson`. */
  print?: PageConsumer;
}

/** Runs the pipeline with what a terminal shows of it. */
export async function runStages(
  seeds: Seeds,
  { store, settings, terminal, stopped, graph, gathering, print }: Run,
): Promise<{ pages: number; tried: number; hasReadSitemaps: boolean; wasStopped: boolean }> {
  const asked = settings.ndjson ? listOf(settings.keep) : withoutReread(listOf(settings.keep));
  const gathered = gathering?.facts ?? [];
  const keep: Keep[] = [...asked, ...gathered];
  const options = {
    ...settings,
    keep,
    stopSignal: settings.stopSignal ?? stopped,
    hasNoReader: settings.hasNoReader ?? !settings.ndjson,
  };
  const tally = new Tally();
  let tried = 0;
  const consume: PageConsumer = (page) => {
    tally.count(page);
    tried += Number(page.outcome !== 'skipped' || page.status !== null);
    graph?.add(page);
    gathering?.add(page);
    for (const name of gathered) if (!asked.includes(name)) page[name] = undefined;
    if (settings.verbose) terminal.report(pageFields(page), pageLine(page));
    return !settings.ndjson || (print ? print(page) : printPage(page, stopped));
  };
  const { frontier, done } = assemble(seeds, options, () => setupOf({ store, options }, settings.monitor), consume);
  try {
    terminal.showProgress(progressLine(tally, frontier, settings.maxPages));
    await done;
  } finally {
    terminal.endProgress();
  }
  const { hasReadSitemaps, wasStopped } = frontier;
  const unchecked =
    settings.checkLinks && !settings.offline && wasStopped && !isUnjudged(store.phase)
      ? (await store.unchecked()).length
      : 0;
  if (unchecked > 0) {
    const message = `the crawl was cut short with ${counted(unchecked, 'link')} not checked`;
    // A link checker that passes must not hide this, even when quiet.
    if (settings.failOnBroken) terminal.error(message);
    else terminal.warn(message);
  }
  return { pages: tally.outcomes.ok, tried, hasReadSitemaps, wasStopped };
}
