import { LinkStore } from '../graph/link-store.js';
import type { Seeds } from '../frontier/seed-feed.js';
import { InputError } from '../input-error.js';
import { openStore } from '../open-state.js';
import { neededFor } from '../output/outputs.js';
import { checkStoredFacts } from '../output/write-results.js';
import { startGathering } from '../results/gathering.js';
import { rankCrawl, rankState } from '../results/ranked-crawl.js';
import { withFolders } from '../sources/folder-seeds.js';
import { MemoryStore } from '../store/memory/memory-store.js';
import { markIndexStale } from '../store/sql/index-state.js';
import { type Opening, storedFactsOf } from '../store/stored-options.js';
import { type CommandLine, readCommandLine, type Usage } from './command-line.js';
import { conclude } from './conclude.js';
import { HeapGuard } from './heap-guard.js';
import { Interruption } from './interruption.js';
import { monitoring } from './monitoring.js';
import { readOperands } from './operands.js';
import { runStages } from './run-stages.js';
import { hasPipedInput, openSeeds } from './seed-source.js';
import { type FullSettings, prepareFiles, settingsOf } from './settings.js';
import type { Terminal } from './terminal.js';

const USAGE: Usage = {
  command: 'crawl',
  operands: `[SEED...] [options]
       crawlrank check|import|rank|export|recrawl|diff|index|search|why|ui|words ...`,
  description:
    'Crawls from the seeds, ranks domains and pages by PageRank, and writes CSV files. A seed is a URL, a domain name or a folder, or comes from a piped list.',
  common: 'scope max-pages max-depth render state write ndjson'.split(' '),
  epilogue: `
Commands, each with its own --help:
  crawlrank SEED MAX_PAGES THREADS    --scope all, --max-pages, --concurrency
  crawlrank check SEED|FOLDER...      find what is broken on a site
  crawlrank import FILE.warc[.gz]...  rank the pages in archives
  crawlrank rank [EDGES.csv]          rank any source,target list
  crawlrank export STATE              write the files from a stored crawl
  crawlrank recrawl STATE             bring a stored crawl up to date
  crawlrank diff OLD NEW              what changed between two states
  crawlrank index STATE               build its search index
  crawlrank search STATE WORD...      search it
  crawlrank why STATE URL             how a URL was reached, or why not
  crawlrank ui [STATE]                start and explore a crawl in a browser
  crawlrank words CONFIG.json         count the words of a crawl

Examples:
  crawlrank example.com                               one whole site
  crawlrank example.com --scope all --max-pages 500   the web around it
  crawlrank --max-depth 0 < domains.txt               the front pages of a list`,
};

export async function crawlCommand(args: readonly string[]): Promise<number> {
  return runCrawl(await readCommandLine(USAGE, args));
}

/** `manner` is what sets `check` apart. */
export async function runCrawl(
  line: CommandLine,
  manner: Pick<FullSettings, 'writesOnlyNamed' | 'isCheck'> = {},
): Promise<number> {
  const { seeds: named, implied } = readOperands(line.operands);
  const { settings: chosen, terminal } = settingsOf(line, implied);
  const [seeds, given] = withFolders(named, { ...chosen, ...manner });
  given.namedSeeds = seeds;
  const namesNoSeed = seeds.length === 0 && given.seeds === undefined;
  if (namesNoSeed && given.state === undefined && process.stdin.isTTY) {
    line.help();
    return 0;
  }
  await prepareCrawl(given);
  const opening = {
    purpose: 'crawl',
    inherits: namesNoSeed,
    bringsSeeds: namesNoSeed ? hasPipedInput : undefined,
  } as const;
  return monitoring(given, terminal, () =>
    crawlAndConclude(given, terminal, opening, (settings) => openSeeds(seeds, settings, terminal)),
  );
}

/** Finds what would spoil a crawl, before it starts. */
export async function prepareCrawl(given: FullSettings): Promise<void> {
  if (given.keepPages && given.state === undefined)
    throw new InputError(`${given.index ? '--index' : '--keep-pages'}: needs --state FILE to keep the pages in`);
  await prepareFiles(given);
}

/** `openSource` gets the settings as a state has completed them. */
export async function crawlAndConclude(
  given: FullSettings,
  terminal: Terminal,
  opening: Opening,
  openSource: (settings: FullSettings) => Promise<{ seeds: Seeds; error?: Error }>,
): Promise<number> {
  const state = given.state === undefined ? null : await openStore(given.state, given, opening);
  const settings = state?.options ?? given;
  const needs = neededFor(settings);
  const store = state?.store ?? new MemoryStore({ hashes: needs.includes('hashes'), facts: storedFactsOf(settings) });
  try {
    if (state) checkStoredFacts(state.store, settings);
    const source = await openSource(settings);
    const interruption = new Interruption(terminal);
    const live = state ? undefined : new LinkStore(settings);
    const gathering = live && startGathering(needs, settings.meter);
    const run = { store, settings, terminal, stopped: interruption.signal, gathering, graph: live };
    const heap = state ? null : new HeapGuard(() => interruption.stop());
    const { pages, wasStopped, hasReadSitemaps } = await runStages(source.seeds, run).finally(() => heap?.close());
    const missedSitemaps = settings.sitemaps && !hasReadSitemaps;
    if (state && pages > 0) await markIndexStale(state.store.sql);
    await state?.store.freeze();
    settings.meter.lookups = state?.store.lookups;
    const crawl = await settings.meter.time('rank', () =>
      live ? rankCrawl(live, store, settings) : rankState(state!.store, settings),
    );
    return await conclude(
      {
        ...crawl,
        ...gathering?.gathered,
        run: { wasStopped: wasStopped || source.error !== undefined, missedSitemaps },
      },
      settings,
      terminal,
      {
        pages,
        interruption,
        error: source.error ?? heap?.error,
      },
    );
  } finally {
    await store.close();
  }
}
