import type { CrawlOptions } from '../options.js';
import type { Link } from '../records.js';
import { detached } from '../stream/detached.js';
import { mediaTypeOf } from '../url/media-type.js';
import { isResolved, linkResolver, type Resolve } from '../url/resolve-link.js';
import { decodedBody, encodingOf, withEncodedQuery } from './charset.js';
import { Collector, label, oneLine } from './collector.js';
import { type Identify, LinkMemo } from './link-memo.js';
import { parseWithSax } from './sax.js';
import { Scanner } from './scanner.js';
import { skim } from './skim.js';
import { RAW_TEXT_ELEMENTS } from './skim-patterns.js';
import { UrlDictionary } from './url-dictionary.js';

export type ReadOptions = Pick<CrawlOptions, 'keep' | 'obeyNofollow'>;

export interface PageSource {
  url: string;
  contentType: string;
  body: Buffer;
}

/** Lists of numbers and strings cross between threads much faster than a list of objects. */
export interface PageContent {
  title: string;
  /** The targets of its links, by their numbers in `dictionary`. */
  urlIds: number[];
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

export const dictionary = new UrlDictionary();
const scanner = Scanner.create();
const memo = scanner && new LinkMemo(scanner);

/** In XML `<script/>` is complete. Read as HTML, it would swallow the page. */
function withEndTags(xhtml: string): string {
  return xhtml.replace(SELF_CLOSED_RAW_TEXT, '<$1$2></$1>');
}

/** The title and links of a page. `parser: 'sax'` leaves out the skimmer, to check it. */
export function readPage(source: PageSource, options: ReadOptions, parser: 'skim' | 'sax' = 'skim'): PageContent {
  const { keep = [], obeyNofollow = false } = options;
  const wanted = { anchors: keep.includes('anchors'), text: keep.includes('text'), endorsedOnly: obeyNofollow };
  const isSkimmed = parser === 'skim';
  const collector = new Collector(wanted, isSkimmed ? (html, into) => skim(Buffer.from(html), into) : parseWithSax);
  const type = mediaTypeOf(source.contentType);
  const isXml = type?.essence === 'application/xhtml+xml';
  const encoding = encodingOf(source.body, type?.charset, isXml);
  const html = (): string => (isXml ? withEndTags : String)(decodedBody(source.body, encoding));
  if (isSkimmed) skim(encoding === 'UTF-8' && !isXml ? source.body : Buffer.from(html()), collector, scanner);
  else parseWithSax(html(), collector);

  const base = baseOf(collector, source.url);
  const isBaseResolved = isResolved(base);
  const resolveAsUtf8 = linkResolver(base, isBaseResolved);
  const resolve: Resolve =
    encoding === 'UTF-8' ? resolveAsUtf8 : (href) => resolveAsUtf8(withEncodedQuery(href, encoding));
  const identify: Identify = (href) => {
    const url = resolve(href);
    return url === null ? -1 : dictionary.idOf(url === href ? detached(url) : url);
  };
  let content: PageContent = { title: '', urlIds: [] };
  if (!(obeyNofollow && collector.isNofollow)) {
    content = wanted.anchors
      ? anchoredLinks(collector, identify)
      : bareLinks(collector, identify, isBaseResolved ? base : null);
  }
  if (content.urlIds.length > MAX_LINKS) return { title: '', urlIds: [], hasTooManyLinks: true };
  return Object.assign(
    content,
    extrasOf(collector, resolve),
    keep.includes('html') && { html: decodedBody(source.body, encoding) },
  );
}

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

function bareLinks({ hrefs }: Collector, identify: Identify, base: string | null): PageContent {
  const urlIds: number[] = [];
  let scanned = 0;
  dictionary.beginPage();
  for (const href of hrefs) {
    if (typeof href === 'string') {
      const id = identify(href);
      if (dictionary.isNewOnPage(id)) urlIds.push(id);
      continue;
    }
    if (scanned === 0) memo!.lookUp(base, dictionary.edition);
    while (scanned < href) {
      const id = memo!.idOf(scanned++, identify);
      if (dictionary.isNewOnPage(id)) urlIds.push(id);
    }
  }
  return { title: '', urlIds };
}

function anchoredLinks({ hrefs, anchors }: Collector, identify: Identify): PageContent {
  const idByHref = new Map([...hrefs].map((href) => [href, identify(href as string)]));
  const links = new Map<number, Required<Omit<Link, 'url'>>>();
  for (const anchor of anchors) {
    const id = idByHref.get(anchor.href)!;
    // Of several anchors with one target, the first that has text speaks for the link.
    if (id < 0 || links.get(id)?.text) continue;
    const text = label(anchor.text) || label(anchor.alt);
    if (text !== '' || !links.has(id)) links.set(id, { text, rel: label(anchor.rel) });
  }
  const chosen = [...links.values()];
  return {
    title: '',
    urlIds: [...links.keys()],
    anchors: { texts: chosen.map((it) => it.text), rels: chosen.map((it) => it.rel) },
  };
}
