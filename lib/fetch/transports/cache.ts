import { explaining } from '../../file-errors.js';
import type { CrawlOptions } from '../../options/options.js';
import { type Answer, bareAnswer, type Visit } from '../../records.js';
import { assumedType, hashOf, loadPage, type PageFile, pageFolder, savePage } from '../../store/page-files.js';

/** Stands around the request for the options `save` and `cache`. */
export class PageCache {
  readonly #options: Pick<CrawlOptions, 'save' | 'cache'>;

  constructor(options: CrawlOptions) {
    this.#options = options;
  }

  /** The answer from the cache. A seed, and where it redirects, is always fetched. */
  async load({ url, depth, purpose, lease }: Visit): Promise<Answer | null> {
    const { cache } = this.#options;
    if (cache === undefined || depth === 0 || purpose !== 'page') return null;
    const hash = hashOf(url);
    let file: PageFile | null;
    if (typeof cache === 'string') {
      file = await explaining(`cannot read ${cache}`, () =>
        loadPage(pageFolder(cache, lease.crawl.trust.firstSeed), hash),
      );
    } else {
      const content = (await cache(url)) ?? null;
      const body = content === null ? null : Buffer.from(content);
      file = body && { body, contentType: assumedType(body) };
    }
    return (
      file && {
        ...bareAnswer('ok', null, 200),
        headers: { 'content-type': file.contentType },
        body: file.body,
        cached: true,
        hash,
      }
    );
  }

  /** Runs before the page is stored, so a stored page always has its file. */
  async save({ url, lease }: Visit, answer: Answer): Promise<void> {
    const { save, cache } = this.#options;
    const file = answer.body && { body: answer.body, contentType: String(answer.headers['content-type'] ?? '') };
    for (const root of new Set([save, cache])) {
      if (!file || typeof root !== 'string' || (answer.cached && root === cache)) continue;
      const folder = pageFolder(root, lease.crawl.trust.firstSeed);
      answer.hash = await explaining(`cannot write to ${root}`, () => savePage(folder, url, file));
    }
  }
}
