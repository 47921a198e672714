import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chain } from 'stream-chain';
import { extractLinks } from '../extract/extract-links.js';
import { fetchPages } from '../fetch/fetch-pages.js';
import { FrontierStream } from '../frontier/frontier.js';
import type { Seeds } from '../frontier/seed-feed.js';
import { type LinkGraph, linkGraph } from '../graph/link-graph.js';
import { InputError } from '../input-error.js';
import { Meter } from '../meter.js';
import type { Page } from '../records.js';
import { outputFiles } from '../results/output-files.js';
import { writeOutput } from '../results/outputs.js';
import { type RankedCrawl, rankCrawl } from '../results/ranked-crawl.js';
import { finalTally } from '../results/stats.js';
import { Tally } from '../results/tally.js';
import { MemoryStore } from '../store/memory-store.js';
import type { Store } from '../store/store.js';
import { readCommandLine, type Usage } from './command-line.js';
import { explaining } from './file-errors.js';
import { CRAWL_FLAGS, type Settings } from './flags.js';
import { Interruption } from './interruption.js';
import { printPage } from './ndjson.js';
import { readOperands } from './operands.js';
import { holdsAny, prepareFolder } from './out-folder.js';
import { pageLine, progressLine } from './progress.js';
import { openSeeds } from './seed-source.js';
import { reasonsOf, summary } from './summary.js';
import { Terminal } from './terminal.js';

const USAGE: Usage = {
  name: 'crawlrank',
  operands: `[SEED...] [options]       crawl and rank
       crawlrank SEED MAX_PAGES THREADS    the same, across domains
       crawlrank rank [EDGES.csv]          rank any source,target list`,
  description:
    'Crawls from the seeds, ranks domains and pages by PageRank, and writes CSV files. ' +
    'A seed is a URL or a domain name. Seeds also come from --seeds or a piped stdin.',
  flags: CRAWL_FLAGS,
  epilogue: `
Examples:
  crawlrank example.com                               one whole site
  crawlrank example.com --scope all --max-pages 500   the web around it
  crawlrank --max-depth 0 < domains.txt               the front pages of a list`,
};

export async function crawlCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  const { seeds, implied } = readOperands(line.operands);
  if (line.given.quiet && line.given.verbose) throw new InputError('--quiet and --verbose: give only one of them');
  const chosen = { ...line.configured, ...(line.given.verbose && { quiet: false }), ...implied, ...line.given };
  if (seeds.length === 0 && chosen.seeds === undefined && process.stdin.isTTY) {
    line.help();
    return 0;
  }

  const terminal = new Terminal(chosen.quiet);
  const meter = new Meter();
  const keep = chosen.write?.includes('links') ? (['anchors'] as const) : [];
  const settings: Settings = {
    ...chosen,
    keep,
    meter,
    namedSeeds: seeds,
    onWarning: (message) => terminal.warn(message),
  };
  const folder = settings.out ?? '.';
  const files = outputFiles(settings.write ?? []);
  const source = await openSeeds(seeds, settings, terminal);
  await prepareFolder(folder, files);

  const interruption = new Interruption(terminal);
  const store = new MemoryStore();
  const graph = await runStages(source.seeds, store, settings, terminal, interruption.signal);
  const crawl = await meter.time('rank', () => rankCrawl(graph, store, settings));
  const tally = await finalTally(crawl);

  // Results that the user did not ask to cut short, or that hold nothing, never replace earlier ones.
  const mayReplace = tally.outcomes.ok > 0 && !interruption.isStdoutClosed;
  const isWritten = crawl.domainRows.length > 0 && (mayReplace || !holdsAny(folder, files));
  for (const file of isWritten ? files : []) {
    await explaining(`cannot write ${join(folder, file)}`, () => writeOutput(file, folder, crawl, meter));
  }
  if (interruption.isStdoutClosed) return interruption.exitStatus ?? 0;
  if (tally.outcomes.ok > 0) terminal.say(...summary(crawl, tally, meter.elapsedMs, settings), '');
  if (isWritten) terminal.say(`Wrote ${files.map((file) => join(folder, file)).join(', ')}`);

  const failure = source.error ?? interruption.stdoutError;
  if (failure) throw failure;
  if (tally.outcomes.ok === 0) terminal.error(await whyNoPage(crawl, tally));
  return interruption.exitStatus ?? (tally.outcomes.ok > 0 ? 0 : 1);
}

async function runStages(
  seeds: Seeds,
  store: Store,
  settings: Settings,
  terminal: Terminal,
  stopped: AbortSignal,
): Promise<LinkGraph> {
  const tally = new Tally();
  const report = chain([
    (page: Page): Page | Promise<Page> => {
      tally.count(page);
      if (settings.verbose) terminal.say(pageLine(page));
      return (settings.ndjson ? printPage(page, stopped)?.then(() => page) : undefined) ?? page;
    },
  ]);
  const fetcher = fetchPages(settings);
  const extractor = extractLinks(settings);
  const frontier = new FrontierStream(seeds, settings, store);
  stopped.addEventListener('abort', () => frontier.interrupt());
  const graph = linkGraph();
  try {
    await Promise.all([
      pipeline(frontier, fetcher, extractor, report, graph),
      terminal.showProgress(progressLine(tally, () => frontier.queueSize, settings.maxPages)),
    ]);
  } finally {
    terminal.endProgress();
  }
  return graph;
}

async function whyNoPage({ store, domainRows }: RankedCrawl, tally: Tally): Promise<string> {
  if (domainRows.length === 0) return 'no seeds: give a URL as an argument, or a list with --seeds FILE or on stdin';
  for await (const rows of store.otherRows()) {
    const row = rows.find(({ reason }) => reason !== null) ?? rows[0];
    if (!row) continue;
    const count = [...tally.reasons.values()].reduce((sum, more) => sum + more, 0);
    const cause = row.reason ?? `redirects to ${row.redirectTo}`;
    const first = `${row.url}: ${cause}${row.reason === 'http-status' ? ` ${row.status}` : ''}`;
    return count > 1
      ? `no page was crawled (${reasonsOf(tally)}); for example ${first}`
      : `no page was crawled; ${first}`;
  }
  return 'no page was crawled: the crawl was stopped before the first answer';
}
