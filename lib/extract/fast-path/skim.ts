import type { Attribute, PageReader } from '../parse/page-reader.js';
import { decodeAttributes, decodeText, parseWithSax } from '../parse/sax.js';
import type { Scanner } from './scanner.js';
import {
  COMMENT,
  NEEDS_DECODING,
  RAW_TEXT_ENDS,
  SVG_END,
  SVG_RUN,
  SVG_START,
  TAG_OPEN,
  TAG_PART,
} from './skim-patterns.js';
import type { TagTables } from './tag-tables.js';

/** A string of the whole page costs as much as scanning it, so the skimmer first tries a window of this size. */
const WINDOW_BYTES = 2048;

/**
 * Tells the reader what `parseWithSax` would, many times faster.
 *
 * The skimmer stands only where parse5 would be between tags and outside SVG. So at any step it can hand parse5 one tag,
 * one text, or the whole rest of the page. Each step moves forward and looks at its own markup only, so time is linear.
 *
 * `page` is UTF-8, and is viewed as Latin-1. Pieces are cut at ASCII characters, and only those that matter are decoded.
 * Nearly all of a page passes through the scanner. Without one, each tag is read here.
 */
export function skim(page: Buffer, reader: PageReader, tables: TagTables, scanner: Scanner | null = null): void {
  const skimmer = new Skimmer(page, reader, tables, scanner);
  scanner?.load(page, tables.notable);
  for (let at = 0; at < page.length; ) at = skimmer.step(at);
}

function decodeUtf8(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

function rawTextOf(name: string, markup: string): string {
  // The content of `noscript` is read again as markup, which does its own decoding.
  if (name === 'noscript' && !markup.includes('\0')) return markup;
  return name === 'title' && !NEEDS_DECODING.test(markup) ? markup.replaceAll('&amp;', '&') : decodeText(name, markup);
}

/**
 * Each private method reads something at a position in the window, and returns the position after it. Where the window
 * ends too soon to tell, it reports nothing, widens the window to the rest of the page, and stays where it was.
 */
class Skimmer {
  readonly #page: Buffer;
  readonly #reader: PageReader;
  readonly #tables: TagTables;
  readonly #scanner: Scanner | null;
  /** The window, and where in the page it starts. */
  #html = '';
  #start = 0;

  constructor(page: Buffer, reader: PageReader, tables: TagTables, scanner: Scanner | null) {
    this.#page = page;
    this.#reader = reader;
    this.#tables = tables;
    this.#scanner = scanner;
  }

  /** Takes and returns a position in the page. */
  step(from: number): number {
    let at = from;
    if (this.#scanner && !this.#reader.isListening) {
      const { links, isInTemplate } = this.#reader;
      at = this.#scanner.skip(from, this.#tables.skipsAnchors && links.wantsBareHrefs && !isInTemplate);
      const { hrefCount } = this.#scanner;
      if (hrefCount > 0) links.hrefs.add(hrefCount);
      if (at === this.#page.length) return at;
    }
    if (!this.#isWindowLast && at + WINDOW_BYTES / 4 > this.#start + this.#html.length) {
      this.#html = this.#page.toString('latin1', (this.#start = at), at + WINDOW_BYTES);
    }
    at -= this.#start;
    return this.#start + (this.#html[at] === '<' ? this.#markup(at) : this.#text(at));
  }

  get #isWindowLast(): boolean {
    return this.#start + this.#html.length === this.#page.length;
  }

  #widen(at: number): number {
    this.#html = this.#page.toString('latin1', this.#start);
    return at;
  }

  #markup(at: number): number {
    const afterIdle = this.#reader.isListening ? -1 : this.#endOf(this.#tables.idleRun, at);
    if (afterIdle >= 0) return afterIdle;
    const open = this.#match(TAG_OPEN, at);
    if (open) return this.#tag(at, open[2]!.toLowerCase(), open[1] === '/');
    const end = this.#endOf(COMMENT, at);
    if (end === this.#html.length && !this.#isWindowLast) return this.#widen(at);
    if (end >= 0) return end;
    this.#reader.text('<');
    return at + 1;
  }

  #text(at: number): number {
    const next = this.#html.indexOf('<', at);
    if (next < 0 && !this.#isWindowLast) return this.#widen(at);
    const end = next < 0 ? this.#html.length : next;
    if (this.#reader.isListening) {
      const text = this.#piece(at, end);
      this.#reader.text(NEEDS_DECODING.test(text) ? decodeText('b', text) : text.replaceAll('&amp;', '&'));
    }
    return end;
  }

  #tag(at: number, name: string, isEndTag: boolean): number {
    if (!isEndTag && name === 'svg') return this.#svg(at);
    if (!isEndTag && (name === 'math' || name === 'plaintext')) return this.#handOver(at);
    const afterName = TAG_OPEN.lastIndex;
    let attributes: Attribute[] = [];
    let part = this.#match(TAG_PART, afterName);
    for (; part?.[2] !== undefined; part = TAG_PART.exec(this.#html)) {
      attributes.push({ name: part[2].toLowerCase(), value: part[3] ?? part[4] ?? part[5] ?? '' });
    }
    // The tokeniser drops a tag that the page ends in.
    if (!part) return this.#isWindowLast ? this.#html.length : this.#widen(at);
    const end = TAG_PART.lastIndex;
    if (isEndTag) {
      this.#reader.endTag(name);
      return end;
    }

    const markup = this.#piece(afterName, end);
    if (NEEDS_DECODING.test(markup)) attributes = decodeAttributes(markup);
    else for (const it of attributes) it.value = decodeUtf8(it.value).replaceAll('&amp;', '&');
    const rawEnd = this.#rawTextEnd(name, end);
    if (rawEnd === 'unsure') return this.#handOver(at);
    const content = rawEnd !== null ? 'raw' : part[1]!.endsWith('/') ? 'nothing' : 'markup';
    this.#reader.startTag({ name: name === 'image' ? 'img' : name, attributes, content });
    if (rawEnd !== null && this.#reader.wantsRawText) this.#reader.rawText(rawTextOf(name, this.#piece(end, rawEnd)));
    return rawEnd ?? end;
  }

  /** Where the end tag of a raw-text element starts; null for any other element. */
  #rawTextEnd(name: string, from: number): number | null | 'unsure' {
    const pattern = RAW_TEXT_ENDS.get(name);
    if (!pattern) return null;
    const end = this.#match(pattern, from)?.index;
    if (end === undefined) return 'unsure';
    if (name !== 'script') return end;
    // After `<!--`, a `<script` in a script hides the next end tag.
    const script = this.#html.slice(from, end);
    return script.includes('<!--') && /<script/i.test(script) ? 'unsure' : end;
  }

  #svg(at: number): number {
    let end = this.#endOf(SVG_START, at);
    for (let next = end; next >= 0; next = this.#endOf(SVG_RUN, end)) end = next;
    if (end >= 0) end = this.#endOf(SVG_END, end);
    if (end < 0) return this.#handOver(at);
    if (this.#reader.isListening || !this.#tables.skipsIcons) parseWithSax(this.#piece(at, end), this.#reader);
    return end;
  }

  #handOver(at: number): number {
    if (!this.#isWindowLast) return this.#widen(at);
    parseWithSax(this.#piece(at, this.#html.length), this.#reader);
    return this.#html.length;
  }

  #piece(start: number, end: number): string {
    return decodeUtf8(this.#html.slice(start, end));
  }

  #match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#html);
  }

  #endOf(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.#html) ? pattern.lastIndex : -1;
  }
}
