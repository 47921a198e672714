import { Readable } from 'node:stream';
import type { Keep } from '../core/facts/names.js';
import { type CrawlOptions, checkOptions } from '../core/options/options.js';
import type { Page, PageWith } from '../core/records.js';
import type { Source } from '../core/stream/record-streams.js';
import { openReader } from '../store/open-state.js';
import type { StateReader } from '../store/sql/reader.js';
import { openSqliteReader } from '../store/sqlite/open.js';
import { isDatabaseUrl } from '../store/state-name.js';
import type { Opened } from '../store/stored-options.js';
import { checkKept, withKeptFields } from './finished/kept-fields.js';
import { PAGES_AT_ONCE } from './finished/kept-reader.js';

export type ReadStateOptions = Pick<CrawlOptions, 'keep' | 'content' | 'drop' | 'chunkSize' | 'threads' | 'onWarning'>;

/** Every URL that a state holds as done, with its final depth and its anchors. A crawl may be running on it. */
export function readState<const Kept extends readonly Keep[] = []>(
  state: string,
  options: ReadStateOptions & { keep?: Kept } = {},
): Source<PageWith<Kept>> {
  checkOptions(options);
  if (isDatabaseUrl(state)) return Readable.from(pagesInDatabase(state, options));
  // A file is opened at once, so a bad one throws here.
  const opened = openSqliteReader(state, options, 'read');
  return Readable.from(pagesOf(opened)).on('close', () => void opened.store.close());
}

async function* pagesOf({ store, options }: Opened<StateReader, CrawlOptions>): AsyncGenerator<Page> {
  await checkKept(store, options);
  yield* withKeptFields(store.pages(PAGES_AT_ONCE), store, options);
}

async function* pagesInDatabase(url: string, options: ReadStateOptions): AsyncGenerator<Page> {
  const opened = await openReader(url, options);
  try {
    yield* pagesOf(opened);
  } finally {
    await opened.store.close();
  }
}
