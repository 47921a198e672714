import { pipeline, Readable } from 'node:stream';
import type { Keep } from '../core/facts/names.js';
import { isAccepted } from '../core/http/accepted.js';
import type { CrawlOptions } from '../core/options/options.js';
import type { Emitted, PageWith } from '../core/records.js';
import type { Source } from '../core/stream/typed.js';
import { extractLinks } from '../extract/extract-links.js';
import { savedPages } from '../store/page-files.js';

/** The pages saved under a folder, parsed as a crawl would. Unless `keep` says otherwise, they carry their HTML. */
export function readCache<const Kept extends readonly Keep[] = ['html']>(
  root: string,
  options: CrawlOptions & { keep?: Kept } = {},
): Source<Emitted<PageWith<Kept>>> {
  async function* answers(): AsyncGenerator<object> {
    for await (const { url, hash, body, contentType, isNoPage } of savedPages(root)) {
      const headers = { 'content-type': contentType };
      if (isNoPage && !isAccepted(headers, options.accept)) continue;
      yield { url, outcome: isNoPage ? 'file' : 'ok', headers, body, cached: true, hash };
    }
  }
  return pipeline(
    Readable.from(answers(), { highWaterMark: 1 }),
    extractLinks<Kept>({ keep: ['html'] as readonly Keep[] as Kept, ...options }),
    () => {},
  );
}
