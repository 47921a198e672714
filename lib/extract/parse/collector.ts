import { refreshTarget } from '../../facts/meta-refresh.js';
import { forbidsFollowing, isUnendorsed } from '../../facts/nofollow.js';
import { withoutControls, withoutPasswords } from '../../printable.js';

/** Titles, anchor texts and `rel` values are cut here, since an unclosed tag can make one of a whole page. */
const MAX_LABEL_LENGTH = 1000;

const BLOCKS = new Set(
  `address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset figcaption
  figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu nav ol optgroup option p
  plaintext pre search section select summary table tbody td textarea tfoot th thead tr ul xmp`.split(/\s+/),
);
const VISIBLE_RAW_TEXT = new Set(['textarea', 'xmp', 'plaintext']);
const FEED_TYPE = /^\s*application\/(?:rss|atom)\+xml/i;
const PAGINATION = /(?:^|\s)(?:next|prev|previous)(?:\s|$)/i;
const MAX_FEEDS = 16;
const HIDDEN_IN_SVG = new Set(['script', 'style', 'title']);

export interface Attribute {
  name: string;
  value: string;
}

export interface Tag {
  name: string;
  attributes: Attribute[];
  /** True unless the element's content is raw text or it closes itself. */
  holdsMarkup: boolean;
}

export interface Anchor {
  href: string;
  text: string;
  /** Stands in for missing text: the `alt` of an image in the link, or of an `area`. */
  alt: string;
  rel: string;
}

export interface Wanted {
  anchors: boolean;
  text: boolean;
  /** Leave out the links that the page does not vouch for. */
  endorsedOnly: boolean;
}

/** Decides what tags and text mean. The skimmer and parse5 both report to it, so they can differ only in tokenising. */
export class Collector {
  /** Unless anchors are wanted: each href, less its fragment. A number stands for those that the scanner had noted by then. */
  readonly hrefs = new Set<string | number>();
  /** Every occurrence of a link, when anchors are wanted. */
  readonly anchors: Anchor[] = [];
  readonly feeds: string[] = [];
  readonly wanted: Wanted;
  /** A robots meta tag says nofollow. */
  isNofollow = false;
  base: string | undefined;
  title: string | undefined;
  pageText = '';
  readonly #parse: (html: string, collector: Collector) => void;
  #openAnchor: Anchor | null = null;
  #templates = 0;
  #hiddenBy: string | null = null;
  #isInNoscript = false;

  /** `parse` reads the content of `noscript`, which reaches the collector as raw text. */
  constructor(wanted: Wanted, parse: (html: string, collector: Collector) => void) {
    this.wanted = wanted;
    this.#parse = parse;
  }

  /** While this holds, all text and every tag matter. */
  get isListening(): boolean {
    return this.wanted.text || this.#openAnchor !== null || this.#hiddenBy !== null;
  }

  /** While this holds, an `a` is a link, and nothing of it matters but its href. */
  get wantsBareHrefs(): boolean {
    return !this.wanted.anchors && !this.wanted.endorsedOnly && this.#templates === 0;
  }

  startTag({ name, attributes, holdsMarkup }: Tag): void {
    if (name === 'template') this.#templates++;
    if (this.#templates > 0) return;
    const attribute = (wanted: string): string | undefined => attributes.find((it) => it.name === wanted)?.value;
    if (name === 'a') this.#openAnchor = this.#link(attribute('href'), attribute('rel'));
    else if (name === 'area') this.#link(attribute('href'), attribute('rel'), attribute('alt'));
    else if (name === 'frame' || name === 'iframe') this.#link(attribute('src') || undefined);
    else if (name === 'img' && this.#openAnchor) this.#openAnchor.alt ||= attribute('alt') ?? '';
    else if (name === 'base' && !this.#isInNoscript) this.base ??= attribute('href');
    else if (name === 'meta') this.#readMeta(attribute);
    else if (name === 'link') this.#readLinkElement(attribute);
    else if (holdsMarkup && HIDDEN_IN_SVG.has(name)) this.#hiddenBy ??= name;
    else if (BLOCKS.has(name)) this.text('\n');
  }

  endTag(name: string): void {
    if (name === 'template' && this.#templates > 0) this.#templates--;
    if (this.#templates > 0) return;
    if (name === 'a') this.#openAnchor = null;
    else if (name === this.#hiddenBy || name === 'svg') this.#hiddenBy = null;
    else if (BLOCKS.has(name)) this.text('\n');
  }

  text(text: string): void {
    if (this.#templates > 0 || this.#hiddenBy !== null) return;
    if (this.#openAnchor) this.#openAnchor.text += text;
    if (this.wanted.text && !this.#isInNoscript) this.pageText += text;
  }

  wantsRawText(name: string): boolean {
    if (this.#templates > 0) return false;
    if (name === 'title') return this.title === undefined && !this.#isInNoscript;
    return name === 'noscript' ? !this.#isInNoscript : this.isListening && VISIBLE_RAW_TEXT.has(name);
  }

  /** The whole content of an element such as `title` or `script`. */
  rawText(name: string, text: string): void {
    if (!this.wantsRawText(name)) return;
    if (name === 'title') this.title = label(text);
    else if (name === 'noscript') this.#readNoscript(text);
    else this.text(text);
  }

  scannedHrefs(count: number): void {
    if (count > 0) this.hrefs.add(count);
  }

  /** A link that the headers make. `url` is absolute, since no `base` applies to it. */
  headerLink(url: string): void {
    this.#link(url);
  }

  /** Notes a link, and returns its anchor when anchors are wanted. */
  #link(written: string | undefined, rel = '', alt = ''): Anchor | null {
    if (written === undefined || this.#templates > 0) return null;
    if (this.wanted.endorsedOnly && isUnendorsed(rel)) return null;
    const href = withoutFragment(written);
    if (!this.wanted.anchors) {
      this.hrefs.add(href);
      return null;
    }
    const anchor = { href, text: '', alt, rel };
    this.anchors.push(anchor);
    return anchor;
  }

  #readMeta(attribute: (name: string) => string | undefined): void {
    const content = attribute('content') ?? '';
    if (attribute('name')?.toLowerCase() === 'robots') this.isNofollow ||= forbidsFollowing(content);
    const isRefresh = attribute('http-equiv')?.toLowerCase() === 'refresh';
    if (isRefresh && !this.#isInNoscript) this.#link(refreshTarget(content) ?? undefined);
  }

  #readLinkElement(attribute: (name: string) => string | undefined): void {
    const href = attribute('href');
    const rel = attribute('rel') ?? '';
    if (href && PAGINATION.test(rel)) this.#link(href, rel);
    const isFeed = FEED_TYPE.test(attribute('type') ?? '') && /\b(?:alternate|feed)\b/i.test(rel);
    if (href && isFeed && this.feeds.length < MAX_FEEDS) this.feeds.push(href);
  }

  /** Nothing that is left open inside outlives the element. */
  #readNoscript(html: string): void {
    const [anchor, hiddenBy] = [this.#openAnchor, this.#hiddenBy];
    this.#isInNoscript = true;
    this.#parse(html, this);
    this.#isInNoscript = false;
    [this.#openAnchor, this.#hiddenBy, this.#templates] = [anchor, hiddenBy, 0];
  }
}

function withoutFragment(href: string): string {
  const start = href.indexOf('#');
  // White space before the `#` belongs to the URL, and would be trimmed without it.
  return start < 0 || href.charCodeAt(start - 1) <= 0x20 ? href : href.slice(0, start);
}

/** Text on one line, with single spaces and no control characters. */
export function oneLine(text: string): string {
  return withoutControls(text.replace(/[\t-\r\x85]/g, ' '))
    .replace(/ {2,}/g, ' ')
    .trim();
}

export function label(text: string): string {
  if (text === '') return text;
  const line = withoutPasswords(oneLine(text).slice(0, 2 * MAX_LABEL_LENGTH));
  return line.length > MAX_LABEL_LENGTH ? line.slice(0, MAX_LABEL_LENGTH).replace(/[\ud800-\udbff]$/, '') : line;
}
