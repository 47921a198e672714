import { LinkTargets } from '../audit/link-targets.js';
import { filesOf } from '../output/outputs.js';
import { saveRanks } from '../output/save-ranks.js';
import { writeFiles } from '../output/write-results.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { failsCheck, shortfallLine, shortfallOf } from '../results/shortfall.js';
import { finalTally } from '../results/stats.js';
import { updateIndex } from '../search/build-index.js';
import { StateReader } from '../store/sql/reader.js';
import type { Interruption } from './interruption.js';
import { holdsAny } from './out-folder.js';
import type { FullSettings } from './settings.js';
import { brokenLines, indexLine, summary, summaryFields, whyNoPage } from './summary.js';
import type { Terminal } from './terminal.js';

export interface Ending {
  /** What this run fetched, if it fetched. */
  pages?: number;
  interruption?: Interruption;
  /** A fault that ends the command once the results are safe. */
  error?: Error;
}

/** Writes the files and the summary, and returns the exit status. */
export async function conclude(
  crawl: RankedCrawl,
  settings: FullSettings,
  terminal: Terminal,
  { pages, interruption, error }: Ending = {},
): Promise<number> {
  const { out, meter } = settings;
  terminal.endProgress();
  const state = crawl.store instanceof StateReader ? crawl.store : null;
  const tally = await finalTally(crawl);
  settings.monitor?.noteResults(tally);
  const hasPages = tally.outcomes.ok > 0;
  const hasResults = hasPages || tally.outcomes.file !== undefined;

  // Results that the user did not ask to cut short, or that hold nothing, never replace earlier ones.
  const mayReplace = hasResults && !interruption?.isStdoutClosed;
  const isWritten = crawl.visits.length > 0 && (mayReplace || !holdsAny(out, [...filesOf(settings).keys()]));
  const { paths, failure: unwritten } = isWritten ? await writeFiles(crawl, settings, meter) : { paths: [] };
  if (state && pages !== undefined) await saveRanks(state.sql, crawl.pages);
  if (interruption?.isStdoutClosed) return interruption.exitStatus ?? 0;
  const run = pages === undefined ? undefined : { pages, elapsedMs: meter.elapsedMs };
  if (hasResults && !settings.isCheck) {
    const waiting = await crawl.store.waitingCount();
    terminal.report(summaryFields(tally, waiting, run), ...(await summary(crawl, tally, waiting, settings, run)), '');
  }
  const hasFailed =
    settings.audit && (await (await import('./conclude-audit.js')).concludeAudit(crawl, settings, terminal));
  if (paths.length > 0) terminal.report({ event: 'files', paths }, `Wrote ${paths.join(', ')}`);

  if (state && settings.index && hasPages && !interruption?.signal.aborted) {
    const start = performance.now();
    terminal.say(indexLine(await updateIndex(state, crawl.graph, crawl.pages, settings), performance.now() - start));
  }

  const shortfall = await shortfallOf(crawl.store);
  // A link checker that passes must not hide this, even when quiet.
  if (shortfall) terminal[settings.failOnBroken ? 'error' : 'warn'](shortfallLine(shortfall, state !== null));
  const failure = error ?? unwritten ?? interruption?.stdoutError;
  if (failure) throw failure;
  if (!hasResults) terminal.error(await whyNoPage(crawl, tally));
  const broken = settings.failOnBroken ? await (await LinkTargets.of(crawl)).brokenLinks() : [];
  const brokenFile = paths.find((path) => path.endsWith('broken_links.csv')) ?? null;
  if (broken.length > 0) terminal.error(...brokenLines(broken, brokenFile));
  const hasGaps = settings.failOnBroken && hasResults && failsCheck(shortfall);
  return interruption?.exitStatus ?? (broken.length > 0 || hasGaps || hasFailed ? 2 : hasResults ? 0 : 1);
}
