import { requireNow } from '../../package-files.js';
import type { SAXParser, Tag } from 'sax';
import type { ByteSink } from '../../records.js';
import type { Listing } from '../../store/store.js';
import { detached } from '../../stream/detached.js';
import { resolveLink } from '../../url/resolve-link.js';

/** The limits of the sitemaps protocol. */
export const MAX_SITEMAP_BYTES = 50 * 2 ** 20;
export const MAX_SITEMAP_URLS = 50_000;
/** Closing a tag costs the parser time in proportion to the depth. */
const MAX_NESTING = 64;
const MAX_TEXT_LENGTH = 8192;

/** Stands for `&` while the parser reads, so that it neither expands an entity nor trips over a bare one. */
const AMPERSAND = '\x01';
const REFERENCE = /\x01(?:(amp|lt|gt|quot|apos);|#(\d{1,6});|#x([\da-fA-F]{1,5});)?/g;
const PREDEFINED = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const DATE_FIELDS = ['lastmod', 'updated', 'pubdate', 'published'];
const ENTRY_ELEMENTS = new Set(['url', 'sitemap', 'item', 'entry']);

function unescaped(text: string): string {
  return text.replace(REFERENCE, (_, name?: keyof typeof PREDEFINED, decimal?: string, hex?: string) => {
    if (name) return PREDEFINED[name];
    return decimal || hex ? String.fromCodePoint(Number(decimal ?? `0x${hex}`)) : '&';
  });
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
  /** It has more URLs than the protocol allows, and the rest were left. */
  isCut = false;
  readonly #url: string;
  readonly #decoder = new TextDecoder();
  #xml: SAXParser | 'no' | undefined;
  #line = '';
  #depth = 0;
  #entry: Entry | null = null;
  #field: string | null = null;
  #text = '';

  constructor(url: string) {
    this.#url = url;
  }

  write(chunk: Buffer): void {
    const text = this.#decoder.decode(chunk, { stream: true });
    const start = this.#xml === undefined ? /\S/.exec(text)?.[0] : undefined;
    if (start) this.#xml = start === '<' ? this.#openParser() : 'no';
    if (this.#xml === 'no') return this.#readLines(text);
    for (let at = 0; this.#xml && at < text.length && this.#depth <= MAX_NESTING && !this.isCut; at += 4096) {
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
    parser.onerror = () => parser.resume();
    parser.onopentag = (tag) => this.#open(tag as Tag);
    parser.onclosetag = () => this.#close();
    parser.ontext = (text) => addText(unescaped(text));
    parser.oncdata = (text) => addText(text.replaceAll(AMPERSAND, '&'));
    return parser;
  }

  #open({ name: qualified, attributes }: Tag): void {
    this.#depth++;
    const prefix = qualified.slice(0, qualified.indexOf(':') + 1);
    const name = qualified.slice(prefix.length);
    const entry = this.#entry;
    this.#text = '';
    if (!entry) {
      // RSS has a `url` too, deeper down, for the channel's image.
      const isEntry = ENTRY_ELEMENTS.has(name) && this.#depth <= (name === 'item' ? 3 : 2);
      if (isEntry) this.#entry = { name, prefix, depth: this.#depth, fields: new Map() };
      return;
    }
    // Another prefix is an extension, such as `image:loc`.
    this.#field = this.#depth === entry.depth + 1 && prefix === entry.prefix ? name : null;
    const { href, rel = 'alternate' } = attributes;
    if (this.#field === 'link' && href && rel === 'alternate' && !entry.fields.has('href')) {
      entry.fields.set('href', unescaped(href));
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
    this.#depth--;
  }

  #add(element: string, written: string, date = ''): void {
    this.isCut = this.pages.length + this.sitemaps.length === MAX_SITEMAP_URLS;
    const url = this.isCut ? null : resolveLink(written, this.#url);
    if (url === null) return;
    if (element === 'sitemap') this.sitemaps.push(detached(url));
    else this.pages.push({ url: detached(url), modifiedAt: Date.parse(date) || null });
  }
}
