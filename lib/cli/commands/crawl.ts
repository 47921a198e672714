import { rereadAmong } from '../../core/facts/names.js';
import { InputError } from '../../core/input-error.js';
import { finishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { PageSpool } from '../../crawl/finished/page-spool.js';
import { withFolders } from '../../frontier/seeds/folder-seeds.js';
import type { Seeds } from '../../frontier/seeds/seed-feed.js';
import { linkGraph } from '../../graph/link-graph.js';
import { memoryStoreFor } from '../../products/export/memory-store.js';
import { neededFor } from '../../products/export/outputs.js';
import { checkStoredFacts } from '../../products/export/write-results.js';
import { openStore } from '../../store/open-state.js';
import type { Opening } from '../../store/stored-options.js';
import type { CommandLine, Usage } from '../command-line.js';
import { conclude } from '../conclude.js';
import { HeapGuard } from '../heap-guard.js';
import { Interruption } from '../interruption.js';
import { monitoring } from '../monitoring.js';
import { readOperands } from '../operands.js';
import { openJournal } from '../run-journal.js';
import { runStages } from '../run-stages.js';
import { hasPipedInput, openSeeds } from '../seed-source.js';
import { type CommandContext, type FullSettings, prepareFiles, settingsOf } from '../settings.js';

export const usage: Usage = {
  operands: '[SEED...] [options]',
  description:
    'Crawls from the seeds, ranks domains and pages by PageRank, and writes CSV files. A seed is a URL, a domain name or a folder, or comes from a piped list.',
  common: 'scope max-pages max-depth render state write ndjson'.split(' '),
  epilogue: `
Examples:
  crawlrank example.com                               one whole site
  crawlrank example.com --scope all --max-pages 500   the web around it
  crawlrank --max-depth 0 < domains.txt               the front pages of a list`,
};

/** `manner` is what sets `check` apart. */
export async function run(
  line: CommandLine,
  manner: Pick<FullSettings, 'writesOnlyNamed' | 'isCheck'> = {},
): Promise<number> {
  const { seeds: named, implied } = readOperands(line);
  const { settings: chosen, terminal, context } = settingsOf(line, implied);
  const [seeds, given] = withFolders(named, { ...chosen, ...manner });
  context.namedSeeds = seeds;
  const namesNoSeed = seeds.length === 0 && given.seeds === undefined;
  if (namesNoSeed && given.state === undefined && process.stdin.isTTY) {
    line.help();
    return 0;
  }
  await prepareCrawl(given, context);
  const opening = {
    purpose: 'crawl',
    inherits: namesNoSeed,
    bringsSeeds: namesNoSeed ? hasPipedInput : undefined,
  } as const;
  return monitoring(given, context, () =>
    crawlAndConclude(given, context, opening, (settings) => openSeeds(seeds, settings, terminal)),
  );
}

/** Finds what would spoil a crawl, before it starts. */
export async function prepareCrawl(given: FullSettings, context: CommandContext): Promise<void> {
  if (given.keepPages && given.state === undefined)
    throw new InputError(`${given.index ? '--index' : '--keep-pages'}: needs --state FILE to keep the pages in`);
  await prepareFiles(given, context);
}

/** `openSource` gets the settings as a state has completed them. */
export async function crawlAndConclude(
  given: FullSettings,
  context: CommandContext,
  opening: Opening,
  openSource: (settings: FullSettings) => Promise<{ seeds: Seeds; error?: Error }>,
): Promise<number> {
  const { terminal, meter } = context;
  const state = given.state === undefined ? null : await openStore(given.state, given, opening);
  const settings = state?.options ?? given;
  const needs = neededFor(settings);
  const store = state?.store ?? memoryStoreFor(settings);
  try {
    if (state) checkStoredFacts(state.store, settings);
    const source = await openSource(settings);
    const interruption = new Interruption(terminal);
    const memory = state ? undefined : { graph: linkGraph(settings), spool: new PageSpool(rereadAmong(needs)) };
    const stages = {
      store,
      settings,
      context,
      stopped: interruption.signal,
      graph: memory?.graph,
      factReader: memory?.spool,
    };
    const heap = state ? null : new HeapGuard(() => interruption.stop());
    const closeJournal = await openJournal(state?.store.sql, terminal);
    const { pages, wasStopped, hasReadSitemaps } = await runStages(source.seeds, stages).finally(() => heap?.close());
    const missedSitemaps = settings.sitemaps && !hasReadSitemaps;
    const lastRun = await closeJournal(pages, interruption.signal.aborted);
    await state?.store.freeze();
    meter.lookups = state?.store.lookups;
    const crawl = await meter.time('rank', () =>
      memory ? finishedCrawl(memory.graph, store, settings) : finishedState(state!.store, settings),
    );
    const ran = { ...crawl.run, ...lastRun, wasStopped: wasStopped || source.error !== undefined, missedSitemaps };
    const ending = { pages, interruption, error: source.error ?? heap?.error };
    return await conclude({ ...crawl, spool: memory?.spool, run: ran }, settings, context, ending);
  } finally {
    await store.close();
  }
}
