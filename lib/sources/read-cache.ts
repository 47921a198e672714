import { pipeline, Readable } from 'node:stream';
import { extractLinks } from '../extract/extract-links.js';
import type { CrawlOptions } from '../options/options.js';
import { type Fetched, fetchedFromDisk, type Page } from '../records.js';
import { savedPages } from '../store/page-files.js';
import type { Source } from '../stream/typed.js';

/** The pages saved under a folder, parsed as a crawl would. Unless `keep` says otherwise, they carry their HTML. */
export function readCache(root: string, options: CrawlOptions = {}): Source<Page> {
  async function* answers(): AsyncGenerator<Fetched> {
    for await (const { url, hash, body, contentType } of savedPages(root)) {
      yield { ...fetchedFromDisk(url, contentType, body), hash };
    }
  }
  return pipeline(
    Readable.from(answers(), { highWaterMark: 1 }),
    extractLinks({ keep: ['html'], ...options }),
    () => {},
  );
}
