import type { CrawlOptions } from '../options.js';
import type { Link } from '../records.js';
import { mediaTypeOf } from '../url/media-type.js';
import { linkResolver } from '../url/resolve-link.js';
import { decodedBody, encodingOf, withEncodedQuery } from './charset.js';
import { Collector, label, oneLine } from './collector.js';
import { parseWithSax } from './sax.js';
import { skim } from './skim.js';
import { RAW_TEXT_ELEMENTS } from './skim-patterns.js';

export type ReadOptions = Pick<CrawlOptions, 'keep' | 'obeyNofollow'>;

export interface PageSource {
  url: string;
  contentType: string;
  body: Buffer;
}

/** Lists of strings cross between threads much faster than a list of objects. */
export interface PageContent {
  title: string;
  urls: string[];
  anchors?: { texts: string[]; rels: string[] };
  feeds?: string[];
  contentHash?: Uint8Array;
  gzip?: Uint8Array;
  hasTooManyLinks?: boolean;
  text?: string;
  html?: string;
}

const MAX_LINKS = 50_000;
const SELF_CLOSED_RAW_TEXT = new RegExp(`<(${RAW_TEXT_ELEMENTS.join('|')})((?:[\\t\\n\\r ][^<>]*)?)/>`, 'g');

function decodeUtf8(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

/** The title and links of a page. `parser: 'sax'` leaves out the skimmer, to check it. */
export function readPage(source: PageSource, options: ReadOptions, parser: 'skim' | 'sax' = 'skim'): PageContent {
  const { keep = [], obeyNofollow = false } = options;
  const wanted = { anchors: keep.includes('anchors'), text: keep.includes('text'), endorsedOnly: obeyNofollow };
  const isSkimmed = parser === 'skim';
  const collector = new Collector(wanted, isSkimmed ? skim : parseWithSax);
  const type = mediaTypeOf(source.contentType);
  const isXml = type?.essence === 'application/xhtml+xml';
  const encoding = encodingOf(source.body, type?.charset, isXml);
  // UTF-8 is skimmed as bytes, and only the pieces that matter are decoded.
  const isRaw = isSkimmed && encoding === 'UTF-8';
  let html = isRaw ? source.body.toString('latin1') : decodedBody(source.body, encoding);
  // In XML `<script/>` is complete. Read as HTML, it would swallow the page.
  if (isXml) html = html.replace(SELF_CLOSED_RAW_TEXT, '<$1$2></$1>');
  if (isSkimmed) skim(html, collector, isRaw ? decodeUtf8 : undefined);
  else parseWithSax(html, collector);

  const resolveAsUtf8 = linkResolver(baseOf(collector, source.url));
  const resolve: Resolve =
    encoding === 'UTF-8' ? resolveAsUtf8 : (href) => resolveAsUtf8(withEncodedQuery(href, encoding));
  const content = obeyNofollow && collector.isNofollow ? { title: '', urls: [] } : linksOf(collector, resolve);
  if (content.urls.length > MAX_LINKS) return { title: '', urls: [], hasTooManyLinks: true };
  return Object.assign(
    content,
    extrasOf(collector, resolve),
    keep.includes('html') && { html: decodedBody(source.body, encoding) },
  );
}

type Resolve = (href: string) => string | null;

function baseOf({ base }: Collector, pageUrl: string): string {
  const url = base === undefined ? null : URL.parse(base, pageUrl);
  return url === null || url.protocol === 'data:' || url.protocol === 'javascript:' ? pageUrl : url.href;
}

function extrasOf({ title = '', feeds, wanted, pageText }: Collector, resolve: Resolve): Partial<PageContent> {
  const extras: Partial<PageContent> = { title };
  if (feeds.length > 0) extras.feeds = feeds.flatMap((href) => resolve(href) ?? []);
  if (wanted.text) extras.text = oneLine(pageText);
  return extras;
}

function linksOf(collector: Collector, resolve: Resolve): PageContent {
  if (!collector.wanted.anchors) {
    const urls = new Set<string | null>();
    for (const href of collector.hrefs) urls.add(resolve(href));
    urls.delete(null);
    return { title: '', urls: [...urls] as string[] };
  }

  const urlByHref = new Map([...collector.hrefs].map((href) => [href, resolve(href)]));
  const links = new Map<string, Required<Omit<Link, 'url'>>>();
  for (const anchor of collector.anchors) {
    const url = urlByHref.get(anchor.href);
    // Of several anchors with one target, the first that has text speaks for the link.
    if (!url || links.get(url)?.text) continue;
    const text = label(anchor.text) || label(anchor.alt);
    if (text !== '' || !links.has(url)) links.set(url, { text, rel: label(anchor.rel) });
  }
  const chosen = [...links.values()];
  return {
    title: '',
    urls: [...links.keys()],
    anchors: { texts: chosen.map((it) => it.text), rels: chosen.map((it) => it.rel) },
  };
}
