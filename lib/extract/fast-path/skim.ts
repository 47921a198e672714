import { lineCounter } from '../../core/facts/line-counter.js';
import type { PageReader } from '../parse/page-reader.js';
import { decodeAttributes, decodeText, parseWithSax } from '../parse/sax.js';
import { decodeReferences, decodeUtf8, textOfRun, NEEDS_DECODING } from './decode.js';
import type { Scanner } from './scanner.js';
import { COMMENT, RAW_TEXT_ENDS, SVG_END, SVG_RUN, SVG_START } from './skim-patterns.js';
import { TagReader } from './tag-reader.js';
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
 * Nearly all of a page passes through the scanner. Without one, each tag is read here, or each plain run.
 */
export function skim(
  page: Buffer,
  reader: PageReader,
  tables: TagTables,
  scanner: Scanner | null,
  firstLine = 1,
): void {
  const skimmer = new Skimmer(page, reader, tables, scanner, firstLine);
  scanner?.load(page, tables);
  for (let at = 0; at < page.length; ) at = skimmer.step(at);
}

function rawTextOf(name: string, markup: string): string {
  if (markup.includes('\0') || name === 'textarea') return decodeText(name, markup);
  return name === 'title' ? decodeReferences(markup, 'text') : markup.replace(/\r\n?/g, '\n');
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
  readonly #tags = new TagReader();
  readonly #lineAt: (position: number) => number = () => 0;
  /** The window, and where in the page it starts. */
  #html = '';
  #bytes: Uint8Array;
  #start = 0;

  constructor(page: Buffer, reader: PageReader, tables: TagTables, scanner: Scanner | null, firstLine: number) {
    this.#page = this.#bytes = page;
    this.#reader = reader;
    this.#tables = tables;
    this.#scanner = scanner;
    if ((tables.plainRun && !scanner) || tables.attributeFilters || reader.readsLines || reader.isListening)
      this.#widen(0);
    if (reader.readsLines) this.#lineAt = lineCounter(this.#html, firstLine);
  }

  /** Takes and returns a position in the page. */
  step(from: number): number {
    let at = from;
    const { plainRun } = this.#tables;
    const runEnd = plainRun && !this.#scanner && !this.#reader.isListening ? this.#endOf(plainRun, at) : -1;
    if (runEnd >= 0 && this.#reader.wantsText) this.#reader.text(textOfRun(this.#piece(at, runEnd)));
    if (runEnd >= 0 && this.#html[(at = runEnd)] !== '<') return at;
    if (this.#scanner && !this.#reader.isListening) {
      const { links, isInTemplate, isInAnchor } = this.#reader;
      // A link that was read here has to be ended here, where its facts hear that.
      const mayPass = this.#tables.skipsAnchors && !isInTemplate && !(isInAnchor && this.#tables.attributeFilters);
      const notes = mayPass ? links.plainNotes : 'nothing';
      at = plainRun
        ? this.#scanner.read(from, notes, (text) => this.#reader.text(text))
        : this.#scanner.skip(from, notes);
      if (this.#tables.attributeFilters) this.#scanner.eachSighting(this.#seeId, this.#seeLink);
      links.addScanned(this.#scanner.hrefCount);
      if (at === this.#page.length) return at;
    }
    if (!this.#isWindowLast && at + WINDOW_BYTES / 4 > this.#start + this.#html.length) {
      this.#html = this.#page.toString('latin1', (this.#start = at), at + WINDOW_BYTES);
      this.#bytes = this.#page.subarray(at);
    }
    at -= this.#start;
    return this.#start + (this.#html[at] === '<' ? this.#markup(at) : this.#text(at));
  }

  readonly #seeId = (start: number, end: number): void => this.#reader.scannedId(this.#value(start, end));

  readonly #seeLink = (tag: number, start: number, end: number, text: string): void =>
    this.#reader.scannedLink(this.#value(start, end), this.#lineAt(tag), text);

  #value(start: number, end: number): string {
    const written = this.#html.slice(start, end);
    return NEEDS_DECODING.test(written)
      ? decodeReferences(decodeUtf8(written), 'attribute').replaceAll('\0', '\ufffd')
      : written;
  }

  get #isWindowLast(): boolean {
    return this.#start + this.#html.length === this.#page.length;
  }

  #widen(at: number): number {
    this.#html = this.#page.toString('latin1', this.#start);
    return at;
  }

  #markup(at: number): number {
    const afterIdle = this.#tables.plainRun || this.#reader.isListening ? -1 : this.#endOf(this.#tables.idleRun, at);
    if (afterIdle >= 0) return afterIdle;
    const isEndTag = this.#html[at + 1] === '/';
    const first = this.#html.charCodeAt(at + (isEndTag ? 2 : 1)) | 0x20;
    if (first >= 0x61 && first <= 0x7a) return this.#tag(at, isEndTag);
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
    if (this.#reader.wantsText) {
      const written = this.#html.slice(at, end);
      const text = NEEDS_DECODING.test(written) ? decodeUtf8(written) : null;
      this.#reader.text(
        text === null ? written : text.includes('\0') ? decodeText('b', text) : decodeReferences(text, 'text'),
      );
    }
    return end;
  }

  #tag(at: number, isEndTag: boolean): number {
    const tag = this.#tags;
    tag.readName(this.#bytes, this.#html, at + (isEndTag ? 2 : 1));
    const { name, end: afterName } = tag;
    if (!isEndTag && name === 'svg') return this.#svg(at);
    if (!isEndTag && (name === 'math' || name === 'plaintext')) return this.#handOver(at);
    // The tokeniser drops a tag that the page ends in.
    if (!tag.readAttributes(this.#bytes, this.#html)) return this.#isWindowLast ? this.#html.length : this.#widen(at);
    const { end } = tag;
    if (isEndTag) {
      this.#reader.endTag(name);
      return end;
    }

    let { attributes } = tag;
    const markup = attributes.length > 0 ? this.#html.slice(afterName, end) : '';
    if (markup !== '' && NEEDS_DECODING.test(markup)) {
      if (markup.includes('\0')) attributes = decodeAttributes(decodeUtf8(markup));
      else for (const it of attributes) it.value = decodeReferences(decodeUtf8(it.value), 'attribute');
    }
    const rawEnd = this.#rawTextEnd(name, end);
    if (rawEnd === 'unsure') return this.#handOver(at);
    const content = rawEnd !== null ? 'raw' : tag.isSelfClosing ? 'nothing' : 'markup';
    this.#reader.startTag({ name: name === 'image' ? 'img' : name, attributes, line: this.#lineAt(at), content });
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
    if (this.#reader.isListening || !this.#tables.skipsIcons)
      parseWithSax(this.#piece(at, end), this.#reader, this.#lineAt(at));
    return end;
  }

  #handOver(at: number): number {
    if (!this.#isWindowLast) return this.#widen(at);
    parseWithSax(this.#piece(at, this.#html.length), this.#reader, this.#lineAt(at));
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
