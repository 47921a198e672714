import { pipeline, Readable } from 'node:stream';
import { extractLinks } from '../extract/extract-links.js';
import type { Keep } from '../facts/list.js';
import type { CrawlOptions } from '../options/options.js';
import type { PageWith } from '../records.js';
import { savedPages } from '../store/page-files.js';
import type { Source } from '../stream/typed.js';

/** The pages saved under a folder, parsed as a crawl would. Unless `keep` says otherwise, they carry their HTML. */
export function readCache<const Kept extends readonly Keep[] = ['html']>(
  root: string,
  options: CrawlOptions & { keep?: Kept } = {},
): Source<PageWith<Kept>> {
  async function* answers(): AsyncGenerator<object> {
    for await (const { url, hash, body, contentType } of savedPages(root)) {
      yield { url, outcome: 'ok', headers: { 'content-type': contentType }, body, cached: true, hash };
    }
  }
  return pipeline(
    Readable.from(answers(), { highWaterMark: 1 }),
    extractLinks({ keep: ['html'] as readonly Keep[] as Kept, ...options }),
    () => {},
  );
}
