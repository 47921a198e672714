import { refreshTarget } from '../facts/meta-refresh.js';
import { mediaTypeOf } from '../http/media-type.js';
import type { CrawlOptions } from '../options/options.js';
import { isResolved, linkResolver, type Resolve, resolveHeaderLink } from '../url/resolve-link.js';
import { Scanner } from './fast-path/scanner.js';
import { skim } from './fast-path/skim.js';
import { RAW_TEXT_ELEMENTS } from './fast-path/skim-patterns.js';
import { LinkLister, type PageLinks } from './page-links.js';
import { decodedBody, encodingOf, withEncodedQuery } from './parse/charset.js';
import { Collector, oneLine } from './parse/collector.js';
import { parseWithSax, resetSax } from './parse/sax.js';

export type ReadOptions = Pick<CrawlOptions, 'keep' | 'obeyNofollow'>;

export interface PageSource {
  url: string;
  contentType: string;
  /** The `Refresh` header. */
  refresh?: string;
  body: Buffer;
}

export interface PageContent extends PageLinks {
  title: string;
  feeds?: string[];
  contentHash?: Uint8Array;
  gzip?: Uint8Array;
  hasTooManyLinks?: boolean;
  text?: string;
  html?: string;
}

const SELF_CLOSED_RAW_TEXT = new RegExp(`<(${RAW_TEXT_ELEMENTS.join('|')})((?:[\\t\\n\\r ][^<>]*)?)/>`, 'g');

const scanner = Scanner.create();
const lister = new LinkLister(scanner);
export const { dictionary } = lister;

function markupOf(body: Buffer, encoding: string, isXml: boolean): string {
  const text = decodedBody(body, encoding);
  // In XML `<script/>` is complete. Read as HTML, it would swallow the page.
  return isXml ? text.replace(SELF_CLOSED_RAW_TEXT, '<$1$2></$1>') : text;
}

/** The title and links of a page. `parser: 'sax'` leaves out the skimmer, to check it. */
export function readPage(source: PageSource, options: ReadOptions, parser: 'skim' | 'sax' = 'skim'): PageContent {
  const { keep = [], obeyNofollow = false } = options;
  const wanted = { anchors: keep.includes('anchors'), text: keep.includes('text'), endorsedOnly: obeyNofollow };
  const isSkimmed = parser === 'skim';
  const collector = new Collector(wanted, isSkimmed ? (html, into) => skim(Buffer.from(html), into) : parseWithSax);
  const refreshed = source.refresh && refreshTarget(source.refresh);
  const refreshUrl = refreshed && resolveHeaderLink(refreshed, source.url);
  if (refreshUrl) collector.headerLink(refreshUrl);
  const type = mediaTypeOf(source.contentType);
  const isXml = type?.essence === 'application/xhtml+xml';
  const encoding = encodingOf(source.body, type?.charset, isXml);
  if (!isSkimmed) parseWithSax(markupOf(source.body, encoding, isXml), collector);
  else if (encoding === 'UTF-8' && !isXml) skim(source.body, collector, scanner);
  else skim(Buffer.from(markupOf(source.body, encoding, isXml)), collector, scanner);

  const base = baseOf(collector, source.url);
  const isBaseResolved = isResolved(base);
  const resolveAsUtf8 = linkResolver(base, isBaseResolved);
  const resolve: Resolve =
    encoding === 'UTF-8' ? resolveAsUtf8 : (href) => resolveAsUtf8(withEncodedQuery(href, encoding));
  const hasLinks = !(obeyNofollow && collector.isNofollow);
  const links = hasLinks ? lister.linksOf(collector, resolve, isBaseResolved ? base : null) : { urlIds: [] };
  if (!links) return { title: '', urlIds: [], hasTooManyLinks: true };
  const content: PageContent = Object.assign(links, { title: collector.title ?? '' });
  if (collector.feeds.length > 0) content.feeds = collector.feeds.flatMap((href) => resolve(href) ?? []);
  if (wanted.text) content.text = oneLine(collector.pageText);
  if (keep.includes('html')) content.html = decodedBody(source.body, encoding);
  return content;
}

/** After a throw, which may have left what is kept between pages half changed. */
export function resetReaders(): void {
  lister.forget();
  resetSax();
}

function baseOf({ base }: Collector, pageUrl: string): string {
  const url = base === undefined ? null : URL.parse(base, pageUrl);
  return url === null || url.protocol === 'data:' || url.protocol === 'javascript:' ? pageUrl : url.href;
}
