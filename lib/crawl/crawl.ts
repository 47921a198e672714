import { AUDIT_FACTS, type Keep, type FactValues } from '../core/facts/names.js';
import { InputError } from '../core/input-error.js';
import { type CrawlOptions, warnOfMisspelt } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import type { Emitted, Page, PageWith, Visit } from '../core/records.js';
import { handedOver } from '../core/stream/handed-over.js';
import type { Source } from '../core/stream/record-streams.js';
import { FrontierStream, type Setup } from '../frontier/frontier-stream.js';
import { withFolders } from '../frontier/seeds/folder-seeds.js';
import type { Seeds } from '../frontier/seeds/seed-feed.js';
import type { CrawlStore } from '../store/coordinator.js';
import { MemoryStore } from '../store/memory/memory-store.js';
import { openStore } from '../store/open-state.js';
import { openSqliteStore } from '../store/sqlite/open.js';
import { isDatabaseUrl } from '../store/state-name.js';
import type { Opened } from '../store/stored-options.js';
import { assemble, setupOf } from './pipeline.js';

export type Frontier = Source<Visit> & {
  /** Adds a seed to a crawl that has not ended. Resolves to whether it was queued: false for a URL that it has. */
  add(url: string | URL): Promise<boolean>;
  /** Whether the URL is waiting, in flight or done. */
  has(url: string | URL): Promise<boolean>;
};

function open(options: CrawlOptions): Setup | Promise<Setup> {
  const setup = openSetup(options);
  if (options.metrics === undefined) return setup;
  return Promise.all([setup, import('./monitoring/monitored-setup.js')]).then(([opened, { monitored }]) =>
    monitored(opened),
  );
}

function openSetup(options: CrawlOptions): Setup | Promise<Setup> {
  warnOfMisspelt(options);
  if ('index' in options) throw new InputError('index: no such option; crawl with keepPages, then call buildIndex');
  const { state } = options;
  if (state === undefined)
    return setupOf({ store: new MemoryStore({ facts: options.audit ? AUDIT_FACTS : [] }), options });
  const opening = { purpose: 'crawl', inherits: false } as const;
  const owning = (opened: Opened<CrawlStore, CrawlOptions>): Setup => ({
    ...setupOf(opened),
    close: () => opened.store.close(),
  });
  // A file is opened at once, so a bad one throws here. A bad database is an error of the stream.
  return isDatabaseUrl(state)
    ? openStore(state, options, opening).then(owning)
    : owning(openSqliteStore(state, options, opening));
}

/** The URLs to fetch, each once, as the pace and the limits allow. The stream ends when none is left. */
export function frontier(seeds: Seeds, options: CrawlOptions = {}): Frontier {
  [seeds, options] = withFolders(seeds, options);
  return new FrontierStream(seeds, options, {}, open(options));
}

/** A page for each URL as it is done: `frontier`, `fetchPages` and `extractLinks`, joined. */
export function crawl<const Kept extends readonly Keep[] = []>(
  seeds: Seeds,
  options: CrawlOptions & { keep?: Kept } = {},
): Source<Emitted<PageWith<Kept>>, PageWith<Kept> & (number extends Kept['length'] ? FactValues : unknown)> {
  return crawlWithin(seeds, options, {}) as Source<never>;
}

/** @internal `crawl` within a run of our own. */
export function crawlWithin(seeds: Seeds, options: CrawlOptions, context: RunContext): Source<Page> {
  [seeds, options] = withFolders(seeds, options);
  return handedOver<Page>((consume) => assemble(seeds, options, context, () => open(options), { consume }));
}
