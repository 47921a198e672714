import { forbidsFollowing } from '../facts/nofollow.js';
import { type CrawlOptions, listOf, sparingWarner } from '../options/options.js';
import { checkOptions } from '../options/rules.js';
import { barePage, type Fetched, firstHeader, type Page } from '../records.js';
import { bodyParts, lengthOf } from '../stream/split-body.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import { parserPool } from './parser-pool.js';
import type { PageContent } from './read-page.js';

/** With the fetcher's limits, this bounds the pages that a kill can catch between their request and the store. */
const MAX_HELD = 96;
const MAX_HELD_BYTES = 16 * 2 ** 20;
/** About what a link costs in memory. */
const LINK_BYTES = 128;

/** Turns each `Fetched` into a `Page`, and returns its links to the frontier before it emits it. */
export function extractLinks(options: CrawlOptions = {}): Stage<Page> {
  return extractor(options, false);
}

/** `extractLinks` right behind our own fetcher. No user's stage can have kept a record, so a body need not stay readable. */
export function joinedExtractor(options: CrawlOptions): Stage<Page> {
  return extractor(options, true);
}

function extractor(options: CrawlOptions, ownsBodies: boolean): Stage<Page> {
  checkOptions(options);
  const pool = parserPool(options, ownsBodies);
  const warn = sparingWarner(options);
  const keepsAnchors = listOf(options.keep).includes('anchors');
  // The crawl stays open until the reader is done with the last page, so that it can still `add` a URL.
  let letCrawlEnd: (() => void) | null = null;

  async function extract(fetched: Fetched): Promise<Page[]> {
    const { url, headers, lease } = fetched;
    const parts = bodyParts(fetched);
    letCrawlEnd ??= lease.crawl.hold();
    const page = barePage(fetched, fetched);
    if (!parts) return lease.settle(page);
    const { needs } = lease.crawl;
    const contentType = String(headers['content-type'] ?? '');
    const head = { url, contentType, refresh: firstHeader(headers, 'refresh') };
    const read = await pool.read({ head, parts }, lease.crawl);
    if (!read) return lease.putBack().then(() => []);
    if ('whyUnreadable' in read) {
      warn(url, `unreadable: ${read.whyUnreadable}`);
      return lease.settle({ ...page, outcome: 'failed', reason: 'unreadable' }, { detail: read.whyUnreadable });
    }
    const { content, links } = read;
    if (content.hasTooManyLinks)
      return lease.settle({ ...page, outcome: 'skipped', reason: 'trap' }, { detail: 'too many links' });
    page.links = links;
    fill(page, content);
    page.cached = fetched.cached ?? false;
    if (fetched.hash) page.hash = fetched.hash;
    const obeysNofollow = options.obeyNofollow || needs.obeyNofollow;
    if (obeysNofollow && forbidsFollowing(String(headers['x-robots-tag'] ?? ''))) page.links = [];
    const { feeds, contentHash, gzip } = content;
    const pages = await lease.settle(page, { feeds, contentHash, body: gzip && { contentType, gzip } });
    if (needs.anchors && !keepsAnchors) page.links = page.links.map((link) => ({ url: link.url }));
    return pages;
  }

  return unordered<Fetched, Page>({
    run: extract,
    maxRunning: MAX_HELD,
    maxHeld: MAX_HELD,
    maxHeldBytes: MAX_HELD_BYTES,
    inputBytes: (fetched) => lengthOf(bodyParts(fetched)),
    outputBytes: ({ links, text = '', html = '' }) => links.length * LINK_BYTES + text.length + html.length,
    onIdle() {
      const letGo = letCrawlEnd;
      letCrawlEnd = null;
      letGo?.();
    },
    close: () => pool.close(),
    signal: options.signal,
  });
}

function fill(page: Page, { title, text, html }: PageContent): void {
  page.title = title;
  if (text !== undefined) page.text = text;
  if (html !== undefined) page.html = html;
}
