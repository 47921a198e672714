import type { Attribute, Collector } from './collector.js';
import { decodeAttributes, decodeText, parseWithSax } from './sax.js';
import {
  COMMENT,
  NEEDS_DECODING,
  PLAIN_RUN,
  PLAIN_RUN_AND_ANCHOR,
  PLAIN_SVG,
  RAW_TEXT_ENDS,
  TAG_OPEN,
  TAG_PART,
} from './skim-patterns.js';

/**
 * Tells the collector what `parseWithSax` would, many times faster.
 *
 * The skimmer stands only where parse5 would be between tags and outside SVG. So at any step it can hand parse5 one tag,
 * one text, or the whole rest of the page. Each step moves forward and looks at its own markup only, so time is linear.
 *
 * `html` may be bytes viewed as Latin-1. Pieces are cut at ASCII characters, and pass through `decode` on their way out.
 */
export function skim(html: string, collector: Collector, decode = (piece: string): string => piece): void {
  const skimmer = new Skimmer(html, collector, decode);
  for (let at = 0; at < html.length; ) at = skimmer.step(at);
}

/** The patterns ignore case, but references do not: `&Amp;` is plain text. */
function decodeHref(href: string): string {
  return NEEDS_DECODING.test(href) ? decodeAttributes(` href="${href}">`)[0]!.value : href.replaceAll('&amp;', '&');
}

function rawTextOf(name: string, markup: string): string {
  // The content of `noscript` is read again as markup, which does its own decoding.
  if (name === 'noscript' && !markup.includes('\0')) return markup;
  return name === 'title' && !NEEDS_DECODING.test(markup) ? markup.replaceAll('&amp;', '&') : decodeText(name, markup);
}

/** Each method reads something at a position and returns the position after it. */
class Skimmer {
  readonly #html: string;
  readonly #collector: Collector;
  readonly #decode: (piece: string) => string;

  constructor(html: string, collector: Collector, decode: (piece: string) => string) {
    this.#html = html;
    this.#collector = collector;
    this.#decode = decode;
  }

  step(from: number): number {
    const at = this.#collector.isListening ? this.#text(from) : this.#plainMarkup(from);
    if (at === this.#html.length) return at;
    const open = this.#match(TAG_OPEN, at);
    if (open) return this.#tag(at, open[2]!.toLowerCase(), open[1] === '/');
    const end = this.#endOf(COMMENT, at);
    if (end >= 0) return end;
    this.#collector.text('<');
    return at + 1;
  }

  /** Nearly all of a page passes through here. */
  #plainMarkup(from: number): number {
    const { anchors, endorsedOnly } = this.#collector.wanted;
    if (anchors || endorsedOnly) return this.#endOf(PLAIN_RUN, from);
    PLAIN_RUN_AND_ANCHOR.lastIndex = from;
    for (;;) {
      const href = PLAIN_RUN_AND_ANCHOR.exec(this.#html)![1];
      if (href === undefined) return PLAIN_RUN_AND_ANCHOR.lastIndex;
      this.#collector.plainLink(href.includes('&') ? decodeHref(href) : href);
    }
  }

  #text(from: number): number {
    const next = this.#html.indexOf('<', from);
    const end = next < 0 ? this.#html.length : next;
    if (end > from) {
      const text = this.#piece(from, end);
      this.#collector.text(NEEDS_DECODING.test(text) ? decodeText('b', text) : text.replaceAll('&amp;', '&'));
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
    if (!part) return this.#html.length;
    const end = TAG_PART.lastIndex;
    if (isEndTag) {
      this.#collector.endTag(name);
      return end;
    }

    const markup = this.#piece(afterName, end);
    if (NEEDS_DECODING.test(markup)) attributes = decodeAttributes(markup);
    else for (const it of attributes) it.value = this.#decode(it.value).replaceAll('&amp;', '&');
    const rawEnd = this.#rawTextEnd(name, end);
    if (rawEnd === 'unsure') return this.#handOver(at);
    const holdsMarkup = rawEnd === null && !part[1]!.endsWith('/');
    this.#collector.startTag({ name: name === 'image' ? 'img' : name, attributes, holdsMarkup });
    if (rawEnd !== null && this.#collector.wantsRawText(name)) {
      this.#collector.rawText(name, rawTextOf(name, this.#piece(end, rawEnd)));
    }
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
    const end = this.#endOf(PLAIN_SVG, at);
    if (end < 0) return this.#handOver(at);
    if (this.#collector.isListening) parseWithSax(this.#piece(at, end), this.#collector);
    return end;
  }

  #handOver(at: number): number {
    parseWithSax(this.#piece(at, this.#html.length), this.#collector);
    return this.#html.length;
  }

  #piece(start: number, end: number): string {
    return this.#decode(this.#html.slice(start, end));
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
