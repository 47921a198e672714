import { type FactName, type Keep, type StoredFacts, withoutReread } from '../core/facts/names.js';
import { counted } from '../core/format.js';
import { listOf } from '../core/options/rules.js';
import type { Page } from '../core/records.js';
import { Tally } from '../crawl/finished/stats.js';
import { assemble, type PageConsumer, setupOf } from '../crawl/pipeline.js';
import type { Seeds } from '../frontier/seeds/seed-feed.js';
import type { LinkGraph } from '../graph/link-graph.js';
import type { CrawlStore } from '../store/coordinator.js';
import { isUnjudged } from '../store/store.js';
import { pageFields, pageLine, progressLine } from './progress.js';
import type { CommandContext, FullSettings } from './settings.js';
import { printPage } from './stdout.js';

export interface Run {
  store: CrawlStore;
  settings: FullSettings;
  context: CommandContext;
  stopped: AbortSignal;
  /** Gathers the links of a crawl in memory. A state has them already. */
  graph?: LinkGraph;
  /** Gets each page with these facts, which are then printed only if `keep` names them. It is a spool, or a counter of words. */
  factReader?: { names: readonly FactName[]; add(page: Page & StoredFacts): void };
  /** Takes the place of printing, for `--ndjson`. */
  print?: PageConsumer;
}

/** Runs the pipeline with what a terminal shows of it. */
export async function runStages(
  seeds: Seeds,
  { store, settings, context, stopped, graph, factReader, print }: Run,
): Promise<{ pages: number; tried: number; hasReadSitemaps: boolean; wasStopped: boolean }> {
  const asked = settings.ndjson ? listOf(settings.keep) : withoutReread(listOf(settings.keep));
  const spooled = factReader?.names ?? [];
  const options = { ...settings, keep: asked, stopSignal: settings.stopSignal ?? stopped };
  const ofStages = { ...context, spooledFacts: spooled, hasNoReader: !settings.ndjson };
  const { terminal } = context;
  const tally = new Tally();
  let tried = 0;
  function count(page: Page): void {
    tally.count(page);
    tried += Number(page.outcome !== 'skipped' || page.status !== null);
  }
  function gather(page: Page & StoredFacts): void {
    factReader!.add(page);
    for (const name of spooled) if (!asked.includes(name as Keep)) page[name] = undefined;
  }
  const log = (page: Page): void => terminal.report(pageFields(page), pageLine(page));
  const { frontier, done } = assemble(seeds, options, ofStages, () => setupOf({ store, options }, context), {
    steps: [count, ...(spooled.length > 0 ? [gather] : []), ...(settings.verbose ? [log] : [])],
    consume: settings.ndjson ? (print ?? ((page) => printPage(page, stopped))) : () => true,
    sink: graph,
  });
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
