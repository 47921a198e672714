import { checkOptions } from '../option-rules.js';
import type { CrawlOptions } from '../options.js';
import { barePage, type Fetched, type Page } from '../records.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import { forbidsFollowing } from './nofollow.js';
import { parserPool } from './parser-pool.js';
import type { PageContent } from './read-page.js';

const MAX_HELD = 128;
const MAX_HELD_BYTES = 16 * 2 ** 20;
/** About what a link costs in memory. */
const LINK_BYTES = 128;

/** Turns each `Fetched` into a `Page`, and returns its links to the frontier before it emits it. */
export function extractLinks(options: CrawlOptions = {}): Stage<Page> {
  checkOptions(options);
  const pool = parserPool(options, (error) => stage.destroy(error));
  // The crawl stays open until the reader is done with the last page, so that it can still `add` a URL.
  let letCrawlEnd: (() => void) | null = null;

  async function extract(fetched: Fetched): Promise<Page[]> {
    const { url, headers, body, lease } = fetched;
    letCrawlEnd ??= lease.crawl.hold();
    const page = barePage(fetched, fetched);
    if (!body) return lease.settle(page);
    const content = await pool.read({ url, contentType: String(headers['content-type'] ?? ''), body });
    if (content.hasTooManyLinks) return lease.settle({ ...page, outcome: 'skipped', reason: 'trap' });
    fill(page, content);
    if (options.obeyNofollow && forbidsFollowing(String(headers['x-robots-tag'] ?? ''))) page.links = [];
    return lease.settle(page, content.feeds && { feeds: content.feeds });
  }

  const stage = unordered<Fetched, Page>({
    run: extract,
    maxRunning: MAX_HELD,
    maxHeld: MAX_HELD,
    maxHeldBytes: MAX_HELD_BYTES,
    inputBytes: ({ body }) => body?.length ?? 0,
    outputBytes: ({ links, text = '', html = '' }) => links.length * LINK_BYTES + text.length + html.length,
    onIdle() {
      const letGo = letCrawlEnd;
      letCrawlEnd = null;
      letGo?.();
    },
    close: () => pool.close(),
    signal: options.signal,
  });
  return stage;
}

function fill(page: Page, { title, urls, anchors, text, html }: PageContent): void {
  page.title = title;
  page.links = urls.map((url, at) => (anchors ? { url, text: anchors.texts[at]!, rel: anchors.rels[at]! } : { url }));
  if (text !== undefined) page.text = text;
  if (html !== undefined) page.html = html;
}
