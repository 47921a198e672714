import { Readable } from 'node:stream';
import type { Page } from './records.js';
import { readStateFile } from './store/open-state.js';
import type { Source } from './stream/typed.js';

/** Every URL that a state holds as done, with its final depth and its anchors. A crawl may be running on the file. */
export function readState(path: string): Source<Page> {
  const { store } = readStateFile(path, {});
  return Readable.from(store.pages()).on('close', store.close);
}
