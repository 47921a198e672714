import { recipeOf } from '../core/facts/content.js';
import { forbidsFollowing } from '../core/facts/directives.js';
import type { Keep } from '../core/facts/names.js';
import { PARTLY_RENDERED, NEEDS_SCRIPTS, REFRESHES } from '../core/http/evidence.js';
import type { Answer } from '../core/http/messages.js';
import { InputError } from '../core/input-error.js';
import { type CrawlOptions, checkOptions, inherited, sparingWarner } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import { type Arrival, bodyBytes, furtherFields, UNSEEN, visitOf, withFileBody } from '../core/own-records.js';
import { quoted } from '../core/printable.js';
import {
  barePage,
  type Crawl,
  type Details,
  type Fetched,
  type Lease,
  type Emitted,
  type Page,
  type PageWith,
  type Visit,
  withEmptyFacts,
} from '../core/records.js';
import type { Stage } from '../core/stream/record-streams.js';
import { unordered } from '../core/stream/unordered.js';
import { answerReaders, unfedExtractors } from '../core/stream/watched.js';
import { hostOf, targetOf } from '../core/url/names.js';
import { SeedTrust } from '../core/url/seed-trust.js';
import { keptHash } from '../store/kept-body.js';
import { keptHeaders } from './facts/basic.js';
import { hasDispensable } from './facts/list.js';
import { asTrap, headersToRead, needsOf, pickFacts } from './page-content.js';
import { parserPool, type Read, type Reading } from './parser-pool.js';
import type { ReadContent } from './worker.js';

/** With the fetcher's limits, this bounds the pages that a kill can catch between their request and the store. */
const MAX_HELD = 96;
const MAX_HELD_BYTES = 16 * 2 ** 20;
/** About what a link costs in memory. */
const LINK_BYTES = 128;

function readingOf({ url, rendered }: Page, answer: Answer, { wantsSketch }: Lease): Reading {
  const head = {
    url,
    contentType: String(answer.headers['content-type'] ?? ''),
    headers: headersToRead(answer.headers),
    isFile: answer.source === 'folder',
    isRendered: rendered,
    wantsSketch,
  };
  return { head, parts: answer.parts!, mayFree: UNSEEN in answer };
}

function detailOf({ incomplete }: Page, { refreshesAtOnce, needsRendering }: ReadContent): string | undefined {
  if (incomplete === 'rendering') return PARTLY_RENDERED;
  return refreshesAtOnce ? REFRESHES : needsRendering ? NEEDS_SCRIPTS : undefined;
}

/** For a file, and for an answer without a body. */
function settleUnparsed(page: Page, answer: Answer, lease: Lease, detail: string | undefined): Promise<Page[]> {
  const { needs } = lease.crawl;
  const details: Details = detail ? { detail } : {};
  if (needs.facts.includes('headers')) details.facts = { headers: keptHeaders(answer.headers) };
  if (!answer.parts) return lease.complete(page, details);
  const file = withFileBody(page, answer);
  return lease.complete(file, { ...details, ...keptHash(file.body!, needs) });
}

/**
 * Turns each `Fetched`, or any `{ url, body }`, into a `Page` that also has the record's further fields. It settles the
 * record's lease before it emits the page.
 */
export function extractLinks<const Kept extends readonly Keep[] = []>(
  own: CrawlOptions & { keep?: Kept } = {},
): Stage<Emitted<PageWith<Kept>>, { body: unknown } | { status: unknown }> {
  return extractor(own, {});
}

/** @internal `extractLinks` within a run of our own. */
export function extractor(own: CrawlOptions, context: RunContext): Stage<never> {
  checkOptions(own);
  // The frontier's are added when its first record comes.
  const options = { ...own };
  let isFirst = true;
  const pool = parserPool(options, context);
  const warn = sparingWarner(options);
  const warnOfShell = sparingWarner(options);
  let kept = needsOf(options, context);
  const trust = new SeedTrust();
  const unread = new Map<Page, Crawl>();
  // The crawl stays open until the reader is done with the last page, so that it can still `add` a URL.
  let unrefCrawl: (() => void) | null = null;

  /** The first record brings the frontier's options. */
  function begin({ options: ofFrontier }: Crawl): void {
    isFirst = false;
    kept = needsOf(Object.assign(options, inherited(own, ofFrontier)), context);
    unfedExtractors.delete(stage);
  }

  async function run(record: Arrival): Promise<Page[]> {
    const isUnseen = record[UNSEEN];
    const visit = isUnseen ? record : checked(record);
    const { lease } = visit;
    if (isFirst) begin(lease.crawl);
    unrefCrawl ??= lease.crawl.ref();
    const answer = isUnseen ? record : await lease.accept(record, options.accept);
    if (!answer) return [];
    const page = pageFor(record, visit, answer);
    const done =
      answer.parts && answer.outcome !== 'file'
        ? settle(page, answer, lease, await pool.read(readingOf(page, answer, lease), lease.crawl))
        : settleUnparsed(page, answer, lease, isUnseen ? record.detail : undefined);
    return asAsked(await done, lease.crawl);
  }

  function pageFor(record: Arrival, visit: Visit, answer: Answer): Page {
    const page = barePage(visit, answer);
    if (record[UNSEEN] ? record.source === 'cache' : record.cached) page.cached = true;
    if (record.hash) page.hash = record.hash;
    if (record.rendered) page.rendered = true;
    if (record.incomplete) page.incomplete = record.incomplete;
    if (!record[UNSEEN]) Object.assign(page, furtherFields(record));
    if (kept.facts.includes('headers')) page.headers = keptHeaders(answer.headers);
    return page;
  }

  /** Gives the pages exactly the fields of `keep`. */
  function asAsked(pages: Page[], crawl: Crawl): Page[] {
    for (const page of pages) {
      if (!kept.anchors && page.links[0]?.text !== undefined && crawl.needs.anchors)
        page.links = page.links.map(({ url }) => ({ url }));
      withEmptyFacts(page, kept.facts);
      if (!context.reportsReading) unread.set(page, crawl);
    }
    return pages;
  }

  function checked(record: Fetched): Visit {
    const visit = visitOf('extractLinks', record, trust, kept.routes || record.rendered === true);
    if (record.body === undefined && (record.outcome === 'ok' || (record.outcome ?? record.status) === undefined))
      throw new InputError(
        `extractLinks: ${quoted(visit.url)} has no body; put fetchPages, or your own fetcher, before it`,
      );
    visit.lease.crawl.noteExtractor(stage);
    return visit;
  }

  function settle(page: Page, { headers }: Answer, lease: Lease, parsed: Read): Promise<Page[]> {
    const { url } = page;
    if (!parsed) return lease.complete(null);
    if ('whyUnreadable' in parsed) {
      warn(url, `unreadable: ${parsed.whyUnreadable}`);
      return lease.complete({ ...page, outcome: 'failed', reason: 'unreadable' }, { detail: parsed.whyUnreadable });
    }
    const { content, links, needs } = parsed;
    if (content.hasTooManyLinks) return lease.complete(asTrap(page), { detail: 'too many links' });
    const detail = detailOf(page, content);
    if (detail === NEEDS_SCRIPTS && !context.archive)
      warnOfShell(hostOf(url), `its page ${targetOf(url)} is empty without JavaScript; crawl it with --render auto`);
    if (content.whyUnconverted) warn(url, `not converted to Markdown: ${content.whyUnconverted}`);
    if (content.whyUnconverted && hasDispensable(kept.facts)) page.incomplete = 'conversion';
    page.title = content.title;
    const hasLinks = !needs.obeyNofollow || !forbidsFollowing(String(headers['x-robots-tag'] ?? ''));
    if (hasLinks) page.links = links;
    const { feeds, contentHash, body } = content;
    if (needs.facts.includes('headers')) content.facts[needs.facts.indexOf('headers')] = keptHeaders(headers);
    Object.assign(page, pickFacts(content, needs, kept.facts));
    const stored = lease.crawl.needs.facts;
    const converted = stored.includes('content') ? content.facts[needs.facts.indexOf('content')] : undefined;
    return lease.complete(page, {
      detail,
      feeds,
      anchors: hasLinks ? content.anchors : undefined,
      marks: hasLinks ? content.marks : undefined,
      sketch: content.sketch,
      contentHash,
      body,
      facts: pickFacts(
        content,
        needs,
        stored.filter((name) => name !== 'content'),
      ),
      content: converted ? { recipe: recipeOf(needs.options), json: JSON.stringify(converted) } : undefined,
    });
  }

  function noteRead(page: Page): void {
    unread.get(page)!.noteRead(page);
    unread.delete(page);
  }

  const stage = unordered<Arrival, Page>({
    run,
    maxRunning: MAX_HELD,
    maxHeld: MAX_HELD,
    maxHeldBytes: MAX_HELD_BYTES,
    inputBytes: bodyBytes,
    outputBytes: ({ links, body, text = '', html = '', markdown = '' }) =>
      links.length * LINK_BYTES + (body?.length ?? 0) + text.length + html.length + markdown.length,
    onRead: context.reportsReading ? undefined : noteRead,
    onIdle() {
      const unref = unrefCrawl;
      unrefCrawl = null;
      unref?.();
    },
    // A command need not wait for the threads to end before it ranks.
    close(): Promise<void> {
      const closing = pool.close(stage.readableEnded);
      return context.hasNoReader ? Promise.resolve() : closing;
    },
    signal: options.signal,
  });
  unfedExtractors.add(stage.once('close', () => unfedExtractors.delete(stage)));
  answerReaders.set(stage, () => true);
  return stage as Stage<never>;
}
