import type { CrawlOptions } from '../options.js';
import type { Link } from '../records.js';
import { mediaTypeOf } from '../url/media-type.js';
import { linkResolver } from '../url/resolve-link.js';
import { Collector, label, oneLine } from './collector.js';
import { parseWithSax } from './sax.js';
import { skim } from './skim.js';
import { RAW_TEXT_ELEMENTS } from './skim-patterns.js';

export type ReadOptions = Pick<CrawlOptions, 'keep'>;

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
  text?: string;
  html?: string;
}

const SELF_CLOSED_RAW_TEXT = new RegExp(`<(${RAW_TEXT_ELEMENTS.join('|')})((?:[\\t\\n\\r ][^<>]*)?)/>`, 'g');

function decodeUtf8(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

/** The title and links of a page. `parser: 'sax'` leaves out the skimmer, to check it. */
export function readPage(source: PageSource, { keep = [] }: ReadOptions, parser: 'skim' | 'sax' = 'skim'): PageContent {
  const wanted = { anchors: keep.includes('anchors'), text: keep.includes('text') };
  const isSkimmed = parser === 'skim' && !wanted.text;
  const collector = new Collector(wanted, isSkimmed ? skim : parseWithSax);
  let bytes = source.body.toString('latin1');
  if (mediaTypeOf(source.contentType)?.essence === 'application/xhtml+xml') {
    // In XML `<script/>` is complete. Read as HTML, it would swallow the page.
    bytes = bytes.replace(SELF_CLOSED_RAW_TEXT, '<$1$2></$1>');
  }
  if (isSkimmed) skim(bytes, collector, decodeUtf8);
  else parseWithSax(decodeUtf8(bytes), collector);

  const content = { title: collector.title ?? '', ...linksOf(collector, source.url) } as PageContent;
  if (wanted.text) content.text = oneLine(collector.pageText);
  if (keep.includes('html')) content.html = source.body.toString();
  return content;
}

function baseOf({ base }: Collector, pageUrl: string): string {
  const url = base === undefined ? null : URL.parse(base, pageUrl);
  return url === null || url.protocol === 'data:' || url.protocol === 'javascript:' ? pageUrl : url.href;
}

function linksOf(collector: Collector, pageUrl: string): Pick<PageContent, 'urls' | 'anchors'> {
  const resolve = linkResolver(baseOf(collector, pageUrl));
  if (!collector.wanted.anchors) {
    const urls = new Set<string | null>();
    for (const href of collector.hrefs) urls.add(resolve(href));
    urls.delete(null);
    return { urls: [...urls] as string[] };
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
  return { urls: [...links.keys()], anchors: { texts: chosen.map((it) => it.text), rels: chosen.map((it) => it.rel) } };
}
