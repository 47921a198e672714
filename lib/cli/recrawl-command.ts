import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { explaining } from '../file-errors.js';
import type { Ranking } from '../graph/ranking.js';
import { Meter } from '../meter.js';
import { openStore } from '../open-state.js';
import { checkStoredFacts, writeTable } from '../output/write-results.js';
import { rankPages, rankState } from '../results/ranked-crawl.js';
import { storedLinks } from '../results/stored-links.js';
import { rankShare } from '../store/revisit-intervals.js';
import { markIndexStale } from '../store/sql/index-state.js';
import { beginRecrawl, changesOf, endRecrawl, endRevisits, nextDueAt, type ShareOf } from '../store/sql/recrawl.js';
import type { StateStore } from '../store/sql/state-store.js';
import { readCommandLine, type Usage } from './command-line.js';
import { conclude } from './conclude.js';
import { formatCount, formatDuration } from '../format.js';
import { Interruption } from './interruption.js';
import { monitoring } from './monitoring.js';
import { stateOperand } from './operands.js';
import { runStages } from './run-stages.js';
import { type FullSettings, prepareFiles, settingsOf } from './settings.js';
import type { Terminal } from './terminal.js';

/** Between rounds `--watch` waits for the next URL that is due, but looks at the sitemaps hourly. */
const MIN_PAUSE_MS = 60_000;
const MAX_PAUSE_WITH_SITEMAPS_MS = 3_600_000;
const MAX_PAUSE_MS = 24 * 3_600_000;

const USAGE: Usage = {
  command: 'recrawl',
  operands: 'STATE [options]',
  description:
    'Asks again for the URLs that are due, follows new links, ranks again, and lists the differences in changes.csv. ' +
    'Options default to those of the stored crawl, whatever default is shown below. ' +
    'Those that decide which links count, such as the scope and the patterns, cannot change.',
};

export async function recrawlCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  const state = stateOperand('recrawl', line.operands);
  const { settings: given, terminal } = settingsOf(line, { state, cache: undefined });
  return monitoring(given, terminal, () => recrawlState(state, given, terminal));
}

async function recrawlState(state: string, given: FullSettings, terminal: Terminal): Promise<number> {
  const { store, options: settings } = await openStore(state, given, { purpose: 'recrawl', inherits: true });
  try {
    checkStoredFacts(store, settings);
    await prepareFiles(settings);
    const interruption = new Interruption(terminal);
    let shareOf = sharesBy(
      await rankPages(await storedLinks(store, settings), { ...settings, measure: [], onWarning() {} }),
    );
    for (let takesAll = settings.all; ; takesAll = false) {
      await beginRecrawl(store, takesAll ? Infinity : Date.now(), shareOf);
      const { status, ranking } = await round(store, { ...settings, meter: new Meter() }, terminal, interruption);
      if (!settings.watch || interruption.signal.aborted) return status;

      shareOf = sharesBy(ranking);
      const untilDueMs = Math.max((await nextDueAt(store, shareOf)) - Date.now(), MIN_PAUSE_MS);
      const pauseMs = Math.min(untilDueMs, settings.sitemaps ? MAX_PAUSE_WITH_SITEMAPS_MS : MAX_PAUSE_MS);
      terminal.report({ event: 'pause', pauseMs }, `Next round in ${formatDuration(pauseMs)}.`, '');
      await setTimeout(pauseMs, null, { signal: interruption.signal }).catch(() => {});
      if (interruption.signal.aborted) return interruption.exitStatus ?? status;
    }
  } finally {
    await store.close();
  }
}

function sharesBy({ graph: { names }, scores }: Ranking): ShareOf {
  const shares = new Map<string, number>();
  scores.forEach(
    (score, node) => score * names.length > 1 && shares.set(names.at(node), rankShare(score * names.length)),
  );
  return (url) => shares.get(url) ?? 1;
}

async function round(
  store: StateStore,
  settings: FullSettings,
  terminal: Terminal,
  interruption: Interruption,
): Promise<{ status: number; ranking: Ranking }> {
  const run = { store, settings, terminal, stopped: interruption.signal };
  // A revisit adds no page, so the budgets bind only the new URLs that follow.
  const revisits = await runStages([], {
    ...run,
    settings: { ...settings, maxPages: undefined, maxPagesPerDomain: undefined },
  });
  await endRevisits(store, revisits.hasReadSitemaps);
  const maxTimeMs = settings.maxTimeMs && Math.max(settings.maxTimeMs - settings.meter.elapsedMs, 1);
  const news = await runStages([], { ...run, settings: { ...settings, maxTimeMs } });

  const changes = await changesOf(store);
  if (changes.length > 0) await markIndexStale(store.sql);
  const path = join(settings.out, 'changes.csv');
  const table = { columns: ['url', 'change'], batches: [changes.map(([url, change]) => ({ url, change }))] };
  await explaining(`cannot write ${path}`, () => writeTable(table, path));
  const crawl = await settings.meter.time('rank', () => rankState(store, settings));
  const status = await conclude(crawl, settings, terminal, { pages: revisits.pages + news.pages, interruption });
  const counts = ['new', 'changed', 'gone'].map(
    (kind) => [kind, changes.filter((it) => it[1] === kind).length] as const,
  );
  const listed = counts.map(([kind, count]) => `${formatCount(count)} ${kind}`).join(', ');
  if (!interruption.isStdoutClosed)
    terminal.report({ event: 'changes', ...Object.fromEntries(counts) }, `Wrote ${path}: ${listed}`);
  // What nothing leads to is dropped only after a whole round that found something.
  if (!news.wasStopped && crawl.pages.order.length > 0) await endRecrawl(store);
  return { status, ranking: crawl.pages };
}
