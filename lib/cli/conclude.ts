import { saveRanks, type FinishedCrawl } from '../crawl/finished/finished-crawl.js';
import { brokenLinks } from '../crawl/finished/link-targets.js';
import { failsCheck, shortfallLine, shortfallOf } from '../crawl/finished/shortfall.js';
import { finalTally } from '../crawl/finished/stats.js';
import { filesOf } from '../products/export/outputs.js';
import { writeFiles } from '../products/export/write-results.js';
import { updateIndex } from '../products/search/build-index.js';
import { holdsAny } from './files.js';
import type { Interruption } from './interruption.js';
import type { CommandContext, FullSettings } from './settings.js';
import { brokenLines, indexLine, summary, summaryFields, whyNoPage } from './summary.js';

export interface Ending {
  /** What this run fetched, if it fetched. */
  pages?: number;
  interruption?: Interruption;
  /** A fault that ends the command once the results are safe. */
  error?: Error;
}

/** Writes the files and the summary, and returns the exit status. */
export async function conclude(
  crawl: FinishedCrawl,
  settings: FullSettings,
  { terminal, meter, monitor, archive }: CommandContext,
  { pages, interruption, error }: Ending = {},
): Promise<number> {
  const { out } = settings;
  terminal.endProgress();
  const { state } = crawl;
  const tally = await finalTally(crawl);
  monitor?.noteResults(tally);
  const hasPages = tally.outcomes.ok > 0;
  const hasResults = hasPages || tally.outcomes.file !== undefined;

  // Results that the user did not ask to cut short, or that hold nothing, never replace earlier ones.
  const mayReplace = hasResults && !interruption?.isStdoutClosed;
  const isWritten = crawl.visits.length > 0 && (mayReplace || !holdsAny(out, [...filesOf(settings).keys()]));
  const { paths, failure: unwritten } = isWritten ? await writeFiles(crawl, settings, meter) : { paths: [] };
  if (pages !== undefined) await saveRanks(crawl);
  if (interruption?.isStdoutClosed) return interruption.exitStatus ?? 0;
  const run = pages === undefined ? undefined : { pages, elapsedMs: meter.elapsedMs, isImport: archive !== undefined };
  if (hasResults && !settings.isCheck) {
    const waiting = await crawl.store.waitingCount();
    terminal.report(summaryFields(tally, waiting, run), ...(await summary(crawl, tally, waiting, settings, run)), '');
  }
  const hasFailed =
    settings.audit && (await (await import('./conclude-audit.js')).concludeAudit(crawl, settings, terminal));
  if (paths.some((path) => path.endsWith('suggestions.csv')) && !settings.quiet)
    for (const line of await (await import('../products/links/outputs.js')).suggestionsSummary(crawl))
      terminal.say(line);
  if (paths.length > 0) terminal.report({ event: 'files', paths }, `Wrote ${paths.join(', ')}`);

  if (state && settings.index && hasPages && !interruption?.signal.aborted) {
    const start = performance.now();
    terminal.say(indexLine(await updateIndex(crawl), performance.now() - start));
  }

  const shortfall = await shortfallOf(crawl.store);
  // A link checker that passes must not hide this, even when quiet.
  if (shortfall) terminal[settings.failOnBroken ? 'error' : 'warn'](shortfallLine(shortfall, state !== null));
  const isRepeat = state && pages === 0 && hasPages && !crawl.run?.isRecrawl && !archive;
  if (isRepeat && (settings.audit || settings.failOnBroken))
    terminal.error(
      `no page was fetched again, so this is the site as ${state.sql.name} holds it; to check it anew, run: crawlrank recrawl ${state.sql.name} --all`,
    );
  const failure = error ?? unwritten ?? interruption?.stdoutError;
  if (failure) throw failure;
  if (!hasResults) terminal.error(await whyNoPage(crawl, tally));
  const broken = settings.failOnBroken ? await brokenLinks(crawl) : [];
  const brokenFile = paths.find((path) => path.endsWith('broken_links.csv')) ?? null;
  if (broken.length > 0) terminal.error(...brokenLines(broken, brokenFile));
  const hasGaps = settings.failOnBroken && hasResults && failsCheck(shortfall);
  return interruption?.exitStatus ?? (broken.length > 0 || hasGaps || hasFailed ? 2 : hasResults ? 0 : 1);
}
