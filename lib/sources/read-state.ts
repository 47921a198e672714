import { Readable } from 'node:stream';
import { openReader } from '../open-state.js';
import type { Page } from '../records.js';
import { openSqliteReader } from '../store/sqlite/open.js';
import { isDatabaseUrl } from '../store/state-name.js';
import type { Source } from '../stream/typed.js';

/** Every URL that a state holds as done, with its final depth and its anchors. A crawl may be running on it. */
export function readState(state: string): Source<Page> {
  if (isDatabaseUrl(state)) return Readable.from(pagesInDatabase(state));
  // A file is opened at once, so a bad one throws here.
  const { store } = openSqliteReader(state, {}, 'read');
  return Readable.from(store.pages()).on('close', () => void store.close());
}

async function* pagesInDatabase(url: string): AsyncGenerator<Page> {
  const { store } = await openReader(url, {});
  try {
    yield* store.pages();
  } finally {
    await store.close();
  }
}
