import { addAbortSignal } from 'node:stream';
import type { Keep } from '../../core/facts/names.js';
import { InputError } from '../../core/input-error.js';
import type { OptionsOf } from '../../core/options/option.js';
import { checkOptions, type RankOptions, warnOfMisspelt, type CrawlOptions } from '../../core/options/options.js';
import { OPTIONS, RECRAWL_OPTIONS } from '../../core/options/table.js';
import type { ChangedPage, Page } from '../../core/records.js';
import { handedOver } from '../../core/stream/handed-over.js';
import type { Source } from '../../core/stream/record-streams.js';
import { saveRanks } from '../../crawl/finished/finished-crawl.js';
import type { Monitor } from '../../crawl/monitoring/monitor.js';
import { assemble, type PageConsumer, setupOf } from '../../crawl/pipeline.js';
import { openStore } from '../../store/open-state.js';
import type { StateStore } from '../../store/sql/state-store.js';
import { openSqliteStore } from '../../store/sqlite/open.js';
import { isDatabaseUrl } from '../../store/state-name.js';
import type { Opened } from '../../store/stored-options.js';
import type { Ran } from './revisits.js';
import { recrawlRound } from './round.js';

export interface RecrawlOptions
  extends Omit<CrawlOptions, 'state' | 'cache'>,
    RankOptions,
    OptionsOf<typeof RECRAWL_OPTIONS> {}

/** Brings a stored crawl up to date, as `crawlrank recrawl` does, and gives each page that is new, changed or gone. */
export function recrawl<const Kept extends readonly Keep[] = []>(
  state: string,
  options: RecrawlOptions & { keep?: Kept } = {},
): Source<ChangedPage<Kept>> {
  if (!OPTIONS.state.rule.accepts(state)) throw new InputError('recrawl: expected the path or URL of a state');
  checkOptions(options, { ...OPTIONS, ...RECRAWL_OPTIONS });
  warnOfMisspelt(options);
  // One object may serve a crawl and its recrawls, and a cache would hide every change.
  const given = { ...options, state, cache: undefined };
  const opening = { purpose: 'recrawl', inherits: true } as const;
  // A file is opened at once, so a bad one throws here. A bad database is an error of the stream.
  const opened = isDatabaseUrl(state) ? openStore(state, given, opening) : openSqliteStore(state, given, opening);
  const aborter = new AbortController();
  const pages = handedOver<Page>((take) => ({ done: run(opened, take, aborter.signal), abort: () => aborter.abort() }));
  if (options.signal) addAbortSignal(options.signal, pages);
  return pages as Source<ChangedPage<Kept>>;
}

type State = Opened<StateStore, RecrawlOptions>;

async function run(opened: State | Promise<State>, take: PageConsumer, signal: AbortSignal): Promise<void> {
  const { store, options } = await opened;
  let monitor: Monitor | undefined;
  try {
    if (options.metrics !== undefined)
      monitor = await (await import('../../crawl/monitoring/monitor.js')).Monitor.open(options.metrics);
    await recrawlRound(
      store,
      { ...options, signal },
      {
        reader: { wantsAll: false, take },
        run: (ofRun) => runStages(store, ofRun, monitor),
        report: ({ crawl }) => saveRanks(crawl),
      },
    );
    await monitor?.lastScrape();
  } finally {
    monitor?.close();
    await store.close();
  }
}

async function runStages(store: StateStore, options: CrawlOptions, monitor?: Monitor): Promise<Ran> {
  options.signal?.throwIfAborted();
  let pages = 0;
  const count: PageConsumer = ({ outcome }) => {
    pages += Number(outcome === 'ok');
    return true;
  };
  const { frontier, done } = assemble(
    [],
    options,
    { hasNoReader: true },
    () => setupOf({ store, options }, { monitor }),
    { consume: count },
  );
  await done;
  return { pages, hasReadSitemaps: frontier.hasReadSitemaps, wasStopped: frontier.wasStopped };
}
