import { detached } from '../../core/collections/memory.js';
import { requireNow } from '../../core/files/package-files.js';
import type { ByteSink } from '../../core/http/messages.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import type { Listing } from '../../store/store.js';
import type { SAXParser, Tag } from 'sax';

/** The limits of the sitemaps protocol. */
export const MAX_SITEMAP_BYTES = 50 * 2 ** 20;
const MAX_SITEMAP_URLS = 50_000;
/** Closing a tag costs the parser time in proportion to the depth. */
const MAX_NESTING = 64;
const MAX_TEXT_LENGTH = 8192;
const MAX_BASE_LENGTH = 1024;

/** Stands for `&` while the parser reads, so that it neither expands an entity nor trips over a bare one. */
const AMPERSAND = '\x01';
const REFERENCE = /\x01(?:(amp|lt|gt|quot|apos);|#(\d{1,6});|#x([\da-fA-F]{1,5});)?/g;
const PREDEFINED = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const DATE_FIELDS = ['lastmod', 'updated', 'pubdate', 'published'];
const LISTING_ELEMENTS = new Set(['urlset', 'sitemapindex', 'rss', 'feed', 'rdf']);
const ENTRY_ELEMENTS = new Set(['url', 'sitemap', 'item', 'entry']);

function unescaped(text: string): string {
  return text.replace(REFERENCE, (_, name?: keyof typeof PREDEFINED, decimal?: string, hex?: string) => {
    if (name) return PREDEFINED[name];
    return decimal || hex ? String.fromCodePoint(Number(decimal ?? `0x${hex}`)) : '&';
  });
}

/** Each URL would cost as much as its base is long, so a long one is passed over. */
function baseAfter(xmlBase: string, outer: string | undefined): string | undefined {
  const base = resolveLink(xmlBase, outer);
  return base !== null && base.length <= MAX_BASE_LENGTH ? base : outer;
}

/** An entry that is being read, with the texts of its children by their local names. */
interface Entry {
  name: string;
  prefix: string;
  depth: number;
  fields: Map<string, string>;
}

/** Reads a sitemap, a sitemap index, an RSS or Atom feed, or a list of URLs, as its bytes arrive. */
export class SitemapReader implements ByteSink {
  readonly pages: Listing[] = [];
  readonly sitemaps: string[] = [];
  /** What URLs resolve against: the file's own, then one for each open element. */
  readonly #bases: (string | undefined)[];
  /** Why the rest was left unread. */
  #cut: string | null = null;
  #unusable = 0;
  readonly #decoder = new TextDecoder();
  #xml: SAXParser | 'no' | undefined;
  #root = '';
  #line = '';
  #entry: Entry | null = null;
  #field: string | null = null;
  #text = '';

  constructor(url: string | undefined) {
    this.#bases = [url];
  }

  /** What was left out, and why. */
  get omissions(): string[] {
    const unusable = `${this.#unusable} of its entries ${this.#unusable === 1 ? 'is' : 'are'} no http or https URL`;
    return [...(this.#cut ? [this.#cut] : []), ...(this.#unusable > 0 ? [unusable] : [])];
  }

  /** Whether it is of a kind that lists URLs, even if it lists none. */
  get isListing(): boolean {
    return LISTING_ELEMENTS.has(this.#root) || this.pages.length + this.sitemaps.length > 0;
  }

  /** Why a file that was read to its end does not show which URLs the site lists, or null. */
  get flaw(): string | null {
    if (this.#xml === undefined) return 'it is empty';
    if (!this.isListing) return this.#xml === 'no' ? 'it names no URL' : 'it is HTML or other markup';
    return this.isUnfinished ? 'it breaks off' : null;
  }

  get isUnfinished(): boolean {
    return this.#depth > 0 && !this.#cut;
  }

  get #depth(): number {
    return this.#bases.length - 1;
  }

  write(chunk: Buffer): void {
    this.read(this.#decoder.decode(chunk, { stream: true }));
  }

  read(text: string): void {
    const start = this.#xml === undefined ? /\S/.exec(text)?.[0] : undefined;
    if (start) this.#xml = start === '<' ? this.#openParser() : 'no';
    if (this.#xml === 'no') return this.#readLines(text);
    for (let at = 0; this.#xml && at < text.length && !this.#cut; at += 4096) {
      this.#xml.write(text.slice(at, at + 4096).replaceAll('&', AMPERSAND));
    }
  }

  end(): void {
    if (this.#xml === 'no') this.#readLines('\n');
  }

  #readLines(text: string): void {
    const lines = (this.#line + text).split(/[\r\n]/);
    this.#line = lines.pop()!.slice(0, MAX_TEXT_LENGTH);
    for (const line of lines) if (/^\s*https?:\/\//i.test(line)) this.#add('url', line);
  }

  #openParser(): SAXParser {
    const sax = requireNow('sax') as typeof import('sax');
    const parser = sax.parser(false, { lowercase: true, noscript: true });
    const addText = (text: string): void => {
      if (this.#entry && this.#text.length < MAX_TEXT_LENGTH) this.#text += text;
    };
    parser.onerror = ({ message }) => {
      if (message.startsWith('Max buffer length')) this.#cut ??= 'the rest was not read: a tag or comment is over 64KB';
      parser.resume();
    };
    parser.onopentag = (tag) => this.#open(tag as Tag);
    parser.onclosetag = () => this.#close();
    parser.ontext = (text) => addText(unescaped(text));
    parser.oncdata = (text) => addText(text.replaceAll(AMPERSAND, '&'));
    return parser;
  }

  #open({ name: qualified, attributes }: Tag): void {
    const written = attributes['xml:base'];
    const base = this.#bases.at(-1);
    this.#bases.push(written === undefined ? base : baseAfter(unescaped(written), base));
    if (this.#depth > MAX_NESTING) this.#cut ??= `the rest was not read: it nests more than ${MAX_NESTING} elements`;
    const prefix = qualified.slice(0, qualified.indexOf(':') + 1);
    const name = qualified.slice(prefix.length);
    const entry = this.#entry;
    this.#root ||= name;
    this.#text = '';
    if (!entry) {
      // RSS has a `url` too, deeper down, for the channel's image.
      const isEntry = ENTRY_ELEMENTS.has(name) && this.#depth <= (name === 'item' ? 3 : 2);
      if (isEntry) this.#entry = { name, prefix, depth: this.#depth, fields: new Map() };
      return;
    }
    // Another prefix is an extension, such as `image:loc`.
    this.#field = this.#depth === entry.depth + 1 && prefix === entry.prefix ? name : null;
    const { href, rel = 'alternate', ispermalink = '' } = attributes;
    if (this.#field === 'guid' && ispermalink.toLowerCase() === 'false') this.#field = null;
    if (this.#field === 'link' && href && rel === 'alternate' && !entry.fields.has('href')) {
      entry.fields.set('href', resolveLink(unescaped(href), this.#bases.at(-1)) ?? unescaped(href));
    }
  }

  #close(): void {
    const entry = this.#entry;
    const text = this.#text.trim();
    if (entry?.depth === this.#depth) {
      const { name, fields } = entry;
      const absolute = [fields.get('guid'), text].find((other) => /^https?:\/\//i.test(other ?? ''));
      const location = fields.get('loc') || fields.get('href') || fields.get('link') || absolute;
      if (location) this.#add(name, location, DATE_FIELDS.map((field) => fields.get(field)).find(Boolean));
      this.#entry = null;
    } else if (entry && this.#field && !entry.fields.has(this.#field) && entry.fields.size < MAX_NESTING) {
      entry.fields.set(this.#field, text);
    }
    this.#field = null;
    this.#text = '';
    this.#bases.pop();
  }

  #add(element: string, written: string, date = ''): void {
    if (this.pages.length + this.sitemaps.length === MAX_SITEMAP_URLS)
      this.#cut ??= `only the first ${MAX_SITEMAP_URLS} URLs were read`;
    if (this.#cut) return;
    const url = resolveLink(written, this.#bases.at(-1));
    if (url === null || url.length > MAX_TEXT_LENGTH) this.#unusable++;
    else if (element === 'sitemap') this.sitemaps.push(detached(url));
    else this.pages.push({ url: detached(url), modifiedAt: Date.parse(date) || null });
  }
}
