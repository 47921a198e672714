import { InputError } from '../input-error.js';
import { openStore } from '../open-state.js';
import type { CrawlOptions } from '../options/options.js';
import { checkOptions, warnOfMisspelt } from '../options/rules.js';
import type { Visit } from '../records.js';
import { MemoryStore } from '../store/memory/memory-store.js';
import { openSqliteStore } from '../store/sqlite/open.js';
import { isDatabaseUrl } from '../store/state-name.js';
import type { Source } from '../stream/typed.js';
import { FrontierStream } from './frontier-stream.js';
import type { Seeds } from './seed-feed.js';

export type Frontier = Source<Visit> & {
  /** Adds a seed to a crawl that has not ended. Resolves to whether it was queued: false for a URL that it has. */
  add(url: string | URL): Promise<boolean>;
  /** Whether the URL is waiting, in flight or done. */
  has(url: string | URL): Promise<boolean>;
};

/** The URLs to fetch, each once, as the pace and the limits allow. The stream ends when none is left. */
export function frontier(seeds: Seeds, options: CrawlOptions = {}): Frontier {
  checkOptions(options);
  warnOfMisspelt(options);
  if ('index' in options) throw new InputError('index: no such option; crawl with keepPages, then call buildIndex');
  const { state } = options;
  if (state === undefined) return new FrontierStream(seeds, options, { store: new MemoryStore(), options });
  const opening = { purpose: 'crawl', inherits: false } as const;
  // A file is opened at once, so a bad one throws here. A bad database is an error of the stream.
  const opened = isDatabaseUrl(state) ? openStore(state, options, opening) : openSqliteStore(state, options, opening);
  return new FrontierStream(seeds, options, opened, { closesStore: true });
}
