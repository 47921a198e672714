import { pipeline, Readable } from 'node:stream';
import { extractLinks } from '../extract/extract-links.js';
import type { Keep } from '../facts/list.js';
import { isAccepted } from '../http/accepted.js';
import type { Accept } from '../http/messages.js';
import type { CrawlOptions } from '../options/options.js';
import type { OrFile, PageWith } from '../records.js';
import { savedPages } from '../store/page-files.js';
import type { Source } from '../stream/typed.js';

/** The pages saved under a folder, parsed as a crawl would. Unless `keep` says otherwise, they carry their HTML. */
export function readCache<const Kept extends readonly Keep[] = ['html'], Types extends Accept = never>(
  root: string,
  options: CrawlOptions & { keep?: Kept; accept?: Types } = {},
): Source<OrFile<PageWith<Kept>, Types>> {
  async function* answers(): AsyncGenerator<object> {
    for await (const { url, hash, body, contentType, isNoPage } of savedPages(root)) {
      const headers = { 'content-type': contentType };
      if (isNoPage && !isAccepted(headers, options.accept)) continue;
      yield { url, outcome: isNoPage ? 'file' : 'ok', headers, body, cached: true, hash };
    }
  }
  return pipeline(
    Readable.from(answers(), { highWaterMark: 1 }),
    extractLinks<Kept, Types>({ keep: ['html'] as readonly Keep[] as Kept, ...options }),
    () => {},
  );
}
