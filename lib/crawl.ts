import { pipeline } from 'node:stream';
import { joinedExtractor } from './extract/extract-links.js';
import { fetchPages } from './fetch/fetch-pages.js';
import { frontier } from './frontier/frontier.js';
import type { Seeds } from './frontier/seed-feed.js';
import type { CrawlOptions } from './options/options.js';
import type { Page } from './records.js';
import type { Source } from './stream/typed.js';

/** A page for each URL as it is done: `frontier`, `fetchPages` and `extractLinks`, joined. */
export function crawl(seeds: Seeds, options: CrawlOptions = {}): Source<Page> {
  // The fetcher is made first: a proxy variable can make it throw, and by then no file or thread should be open.
  const fetcher = fetchPages(options);
  // The last stage is destroyed with the error of any other, which is how the reader hears of it.
  return pipeline(frontier(seeds, options), fetcher, joinedExtractor(options), () => {});
}
