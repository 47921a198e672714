import type { Keep } from '../facts/list.js';
import { forbidsFollowing } from '../facts/nofollow.js';
import { type Answer, firstHeader, lengthOf } from '../http/messages.js';
import { InputError } from '../input-error.js';
import { type CrawlOptions, checkOptions } from '../options/options.js';
import { sparingWarner } from '../options/warnings.js';
import { furtherFields, visitOf } from '../own-records.js';
import { quoted } from '../printable.js';
import { barePage, type Crawl, type Fetched, type Needs, type Page, type PageWith, type Visit } from '../records.js';
import type { Stage } from '../stream/typed.js';
import { type UnorderedWork, unordered } from '../stream/unordered.js';
import { unfedExtractors } from '../stream/watched.js';
import { SeedTrust } from '../url/seed-trust.js';
import { asTrap, needsOf, pickFacts, withEmptyFacts } from './page-content.js';
import { parserPool } from './parser-pool.js';

/** With the fetcher's limits, this bounds the pages that a kill can catch between their request and the store. */
const MAX_HELD = 96;
const MAX_HELD_BYTES = 16 * 2 ** 20;
/** About what a link costs in memory. */
const LINK_BYTES = 128;

type Input = Visit & Answer;

/**
 * Turns each `Fetched`, or any `{ url, body }`, into a `Page` that also has the record's further fields. It settles the
 * record's lease before it emits the page.
 */
export function extractLinks<const Kept extends readonly Keep[] = []>(
  options: CrawlOptions & { keep?: Kept } = {},
): Stage<PageWith<Kept>> {
  checkOptions(options);
  const { read, work } = extraction(options, false);
  const trust = new SeedTrust();
  const crawlOf = new Map<Page, Crawl>();

  async function run(record: Fetched): Promise<Page[]> {
    unfedExtractors.delete(stage);
    const visit = visitOf('extractLinks', record, trust);
    const { url, depth, purpose, lease } = visit;
    if ((record.body ?? record.outcome) === undefined && record.status === undefined)
      throw new InputError(
        `extractLinks: ${quoted(url)} has no body; put fetchPages, or a fetcher of your own, before it`,
      );
    lease.crawl.noteExtractor(stage);
    const accepted = lease.accept(record).then((answer) => answer && { ...answer, url, depth, purpose, lease });
    const pages = await read(lease.crawl, accepted, {
      cached: record.cached ?? false,
      ...(record.hash && { hash: record.hash }),
      ...furtherFields(visit),
    });
    for (const page of pages) crawlOf.set(page, lease.crawl);
    return pages;
  }

  const stage = unordered<Fetched, Page>({
    ...work,
    run,
    inputBytes: ({ body }) => body?.length ?? 0,
    onRead(page) {
      crawlOf.get(page)!.noteRead(page);
      crawlOf.delete(page);
    },
  });
  unfedExtractors.add(stage.once('close', () => unfedExtractors.delete(stage)));
  return stage as Stage<Page> as Stage<PageWith<Kept>>;
}

/** The same right behind our own fetcher. No user's stage can have kept a record, so a body need not stay readable. */
export function joinedExtractor(options: CrawlOptions): Stage<Page> {
  const { read, work } = extraction(options, true);
  return unordered<Input, Page>({
    ...work,
    run: (input) => read(input.lease.crawl, input),
    inputBytes: ({ parts }) => lengthOf(parts),
  });
}

interface Extraction {
  read: (crawl: Crawl, input: Input | Promise<Input | null>, fields?: Partial<Page>) => Promise<Page[]>;
  work: Omit<UnorderedWork<unknown, Page>, 'run'>;
}

function extraction(options: CrawlOptions, ownsBodies: boolean): Extraction {
  const pool = parserPool(options, ownsBodies);
  const warn = sparingWarner(options);
  const kept = needsOf(options);
  let reader: (Pick<Crawl, 'needs' | 'isInterrupted'> & { from: Needs }) | undefined;
  // The crawl stays open until the reader is done with the last page, so that it can still `add` a URL.
  let letCrawlEnd: (() => void) | null = null;

  async function settle(input: Input, page: Page): Promise<Page[]> {
    const { url, headers, parts, lease } = input;
    if (!parts) return lease.complete(page);
    const { crawl } = lease;
    if (reader?.from !== crawl.needs)
      reader = { from: crawl.needs, needs: needsOf(options, crawl.needs), isInterrupted: () => crawl.isInterrupted() };
    const { needs } = reader;
    const head = { url, contentType: String(headers['content-type'] ?? ''), refresh: firstHeader(headers, 'refresh') };
    const parsed = await pool.read({ head, parts }, reader);
    if (!parsed) return lease.complete(null);
    if ('whyUnreadable' in parsed) {
      warn(url, `unreadable: ${parsed.whyUnreadable}`);
      return lease.complete({ ...page, outcome: 'failed', reason: 'unreadable' }, { detail: parsed.whyUnreadable });
    }
    const { content, links } = parsed;
    if (content.hasTooManyLinks) return lease.complete(asTrap(page), { detail: 'too many links' });
    page.title = content.title;
    if (!needs.obeyNofollow || !forbidsFollowing(String(headers['x-robots-tag'] ?? ''))) page.links = links;
    if (kept.facts.length > 0) Object.assign(page, pickFacts(content, needs, kept.facts));
    if (input.cached) page.cached = true;
    if (input.hash) page.hash = input.hash;
    const { feeds, contentHash, body } = content;
    const facts = crawl.needs.facts.length > 0 ? pickFacts(content, needs, crawl.needs.facts) : undefined;
    return lease.complete(page, { feeds, contentHash, body, facts });
  }

  const read: Extraction['read'] = async (crawl, given, fields) => {
    letCrawlEnd ??= crawl.hold();
    const input = given instanceof Promise ? await given : given;
    const pages = input ? await settle(input, Object.assign(barePage(input, input), fields)) : [];
    for (const page of pages) {
      if (crawl.needs.anchors && !kept.anchors) page.links = page.links.map(({ url }) => ({ url }));
      withEmptyFacts(page, kept.facts);
    }
    return pages;
  };

  const work: Extraction['work'] = {
    maxRunning: MAX_HELD,
    maxHeld: MAX_HELD,
    maxHeldBytes: MAX_HELD_BYTES,
    outputBytes: ({ links, text, html }) => links.length * LINK_BYTES + (text?.length ?? 0) + (html?.length ?? 0),
    onIdle() {
      const letGo = letCrawlEnd;
      letCrawlEnd = null;
      letGo?.();
    },
    close: () => pool.close(),
    signal: options.signal,
  };
  return { read, work };
}
