import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { explaining } from '../../core/files/file-errors.js';
import { counted, formatCount, formatDuration } from '../../core/format.js';
import { Meter } from '../../core/meter.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { shortfallOf } from '../../crawl/finished/shortfall.js';
import { checkedTeleport } from '../../graph/edge-lists/teleports.js';
import { checkStoredFacts } from '../../products/export/write-results.js';
import { RecrawlHeld } from '../../products/recrawl/held.js';
import { recrawlRound, sharesBy } from '../../products/recrawl/round.js';
import { writeTable } from '../../sinks/table.js';
import { openStore } from '../../store/open-state.js';
import { RETRY_INTERVAL_MS } from '../../store/revisit-intervals.js';
import { noteRun } from '../../store/sql/last-run.js';
import { nextDueAt, type ShareOf } from '../../store/sql/recrawl.js';
import type { StateStore } from '../../store/sql/state-store.js';
import type { CommandLine, Usage } from '../command-line.js';
import { conclude } from '../conclude.js';
import { Interruption } from '../interruption.js';
import { monitoring } from '../monitoring.js';
import { stateOperand } from '../operands.js';
import { runStages } from '../run-stages.js';
import { type CommandContext, type FullSettings, prepareFiles, settingsOf } from '../settings.js';
import { printPage } from '../stdout.js';

/** Between rounds `--watch` waits for the next URL that is due, but looks at the sitemaps hourly. */
const MIN_PAUSE_MS = 60_000;
const MAX_PAUSE_WITH_SITEMAPS_MS = 3_600_000;
const MAX_PAUSE_MS = 24 * 3_600_000;

const DUE_HINT =
  'A recrawl asks only for the URLs that are due, at first after a day. To ask for every one, use --all.';

export const usage: Usage = {
  operands: 'STATE [options]',
  description:
    'Asks again for the URLs that are due, follows new links, ranks again, and lists the differences in changes.csv. ' +
    'Options default to those of the stored crawl, whatever default is shown below. ' +
    'Those that decide which links count, such as the scope and the patterns, cannot change.',
};

export async function run(line: CommandLine): Promise<number> {
  const state = stateOperand('recrawl', line.operands);
  const implied = (line.given.changedOnly ?? line.configured.changedOnly) ? { ndjson: true } : {};
  const { settings: given, context } = settingsOf(line, { state, cache: undefined, ...implied });
  return monitoring(given, context, () => recrawlState(state, given, context));
}

async function recrawlState(state: string, given: FullSettings, context: CommandContext): Promise<number> {
  const { terminal } = context;
  // The state remembers it.
  given.teleport = await checkedTeleport(given);
  const { store, options: settings } = await openStore(state, given, { purpose: 'recrawl', inherits: true });
  try {
    checkStoredFacts(store, settings);
    await prepareFiles(settings, context);
    const interruption = new Interruption(terminal);
    let shareOf: ShareOf | undefined;
    for (let { all, acceptLosses } = settings; ; all = acceptLosses = false) {
      // `--accept-losses` is for the losses that the user has seen, and so for the first round only.
      const ofRound = { ...settings, all, acceptLosses };
      let [status, untilDueMs] = [0, RETRY_INTERVAL_MS];
      try {
        const ended = await round(store, ofRound, { ...context, meter: new Meter() }, interruption, shareOf);
        status = ended.status;
        if (!settings.watch || interruption.signal.aborted) return status;
        shareOf = sharesBy(ended.crawl.pageRanks);
        untilDueMs = Math.max((await nextDueAt(store, shareOf)) - Date.now(), MIN_PAUSE_MS);
      } catch (error) {
        if (!(error instanceof RecrawlHeld) || !(settings.watch || interruption.signal.aborted)) throw error;
        terminal.warn(error.message);
        if (interruption.signal.aborted) return interruption.exitStatus ?? error.exitStatus;
      }

      terminal.forgetWarnings();
      const pauseMs = Math.min(untilDueMs, settings.sitemaps ? MAX_PAUSE_WITH_SITEMAPS_MS : MAX_PAUSE_MS);
      terminal.report({ event: 'pause', pauseMs }, `Next round in ${formatDuration(pauseMs)}.`, '');
      await setTimeout(pauseMs, null, { signal: interruption.signal }).catch(() => {});
      if (interruption.signal.aborted) return interruption.exitStatus ?? status;
    }
  } finally {
    await store.close();
  }
}

function round(
  store: StateStore,
  settings: FullSettings,
  context: CommandContext,
  interruption: Interruption,
  shareOf: ShareOf | undefined,
): Promise<{ status: number; crawl: FinishedCrawl }> {
  const { terminal, meter } = context;
  const stopped = interruption.signal;
  return recrawlRound(
    store,
    { ...settings, stopSignal: stopped },
    {
      shareOf,
      meter,
      reader: settings.ndjson
        ? {
            wantsAll: !settings.changedOnly,
            take: (page) => printPage(page, stopped),
            hasLeft: () => interruption.isStdoutClosed || interruption.stdoutError !== undefined,
          }
        : undefined,
      run: (options, print) =>
        runStages([], { store, settings: { ...options, ndjson: print !== undefined }, context, stopped, print }),
      async report({ changes, crawl, pages }) {
        const path = join(settings.out, 'changes.csv');
        const table = { columns: ['url', 'change'], batches: [changes.map(({ url, change }) => ({ url, change }))] };
        await explaining(`cannot write ${path}`, () => writeTable(table, path));
        const lastRun = { wasInterrupted: stopped.aborted, warnings: terminal.warnings };
        await noteRun(store.sql, lastRun);
        const status = await conclude({ ...crawl, run: { ...crawl.run, ...lastRun } }, settings, context, {
          pages,
          interruption,
        });
        const counts = ['new', 'changed', 'gone'].map(
          (kind) => [kind, changes.filter(({ change }) => change === kind).length] as const,
        );
        const listed = counts.map(([kind, count]) => `${formatCount(count)} ${kind}`).join(', ');
        const unseen = (await shortfallOf(store))?.notRevisited ?? 0;
        const caveat = unseen > 0 ? `; ${counted(unseen, 'URL')} could not be seen` : '';
        const wasIdle = pages + changes.length + unseen === 0 && !stopped.aborted;
        const hint = wasIdle && !settings.all && !settings.watch ? [DUE_HINT] : [];
        if (!interruption.isStdoutClosed)
          terminal.report(
            { event: 'changes', ...Object.fromEntries(counts) },
            `Wrote ${path}: ${listed}${caveat}`,
            ...hint,
          );
        return { status, crawl };
      },
    },
  );
}
