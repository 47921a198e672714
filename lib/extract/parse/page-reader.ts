import { type Collector, type Tag, BLOCK_EDGE } from '../facts/fact.js';
import type { LinkCollector } from './links.js';
import type { Subscriptions } from './subscriptions.js';

export const BLOCKS = new Set(
  `address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset figcaption
  figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu nav ol optgroup option p
  plaintext pre search section select summary table tbody td textarea tfoot th thead tr ul xmp`.split(/\s+/),
);
const VISIBLE_RAW_TEXT = new Set(['textarea', 'xmp', 'plaintext']);
const HIDDEN_IN_SVG = new Set(['script', 'style', 'title']);

export interface Attribute {
  name: string;
  value: string;
}

export interface StartTag {
  name: string;
  attributes: Attribute[];
  /** 0 unless the reader `readsLines`. */
  line: number;
  /** `raw` is text without markup, as in a `script`. In SVG the same elements hold `markup`, or `nothing`. */
  content: 'raw' | 'markup' | 'nothing';
}

/** Reads markup that starts on that line of the page. */
export type Parse = (html: string, reader: PageReader, firstLine: number) => void;

class ReadTag implements Tag {
  readonly name: string;
  readonly line: number;
  readonly isInNoscript: boolean;
  readonly isSelfClosing: boolean;
  readonly #attributes: Attribute[];

  constructor({ name, line, attributes, content }: StartTag, isInNoscript: boolean) {
    this.name = name;
    this.line = line;
    this.isInNoscript = isInNoscript;
    this.isSelfClosing = content === 'nothing';
    this.#attributes = attributes;
  }

  attribute(wanted: string): string | undefined {
    for (const { name, value } of this.#attributes) if (name === wanted) return value;
    return undefined;
  }
}

/**
 * Hands the tags and text of one page to its links and facts. parse5 and the fast path both report here. A fact hears
 * only what it declared on either path, so one that declares too little fails on every page, and not just on some.
 */
export class PageReader {
  readonly links: LinkCollector;
  /** One for each fact. */
  readonly collectors: Collector<unknown>[] = [];
  readonly readsLines: boolean;
  /** An `a` has started, and none has ended since. */
  isInAnchor = false;
  readonly #subscriptions: Subscriptions;
  readonly #readsText: boolean;
  readonly #parse: Parse;
  /** The last start tag, and the collectors that declared it and take its raw text. */
  #tag!: Tag;
  #rawTextTakers: Collector<unknown>[] = [];
  #templates = 0;
  #hiddenBy: string | null = null;
  #isInNoscript = false;

  /** `parse` reads the content of `noscript`, which arrives as raw text. */
  constructor(links: LinkCollector, subscriptions: Subscriptions, parse: Parse) {
    this.links = links;
    for (const fact of subscriptions.facts) this.collectors.push(fact.collector());
    this.readsLines = subscriptions.readsLines;
    this.#subscriptions = subscriptions;
    this.#readsText = subscriptions.facts.some((fact) => fact.readsText);
    this.#parse = parse;
  }

  /** While this holds, all text and every tag matter. */
  get isListening(): boolean {
    if (this.links.open !== null || this.#hiddenBy !== null) return true;
    for (let at = this.collectors.length - 1; at >= 0; at--) if (this.collectors[at]!.isListening) return true;
    return false;
  }

  get wantsText(): boolean {
    return this.#readsText || this.isListening;
  }

  get isInTemplate(): boolean {
    return this.#templates > 0;
  }

  startTag(start: StartTag): void {
    const { name, content } = start;
    if (name === 'template') this.#templates++;
    if (this.#templates > 0) return;
    const tag = (this.#tag = new ReadTag(start, this.#isInNoscript));
    const isSvgLabel = content !== 'raw' && HIDDEN_IN_SVG.has(name);
    this.isInAnchor ||= name === 'a';
    this.links.startTag(tag);
    const wanted = isSvgLabel ? 0 : this.#subscriptions.ofStartTag(tag);
    if (content === 'raw') this.#rawTextTakers = this.collectors.filter((it, at) => wanted & (1 << at) && it.rawText);
    for (let at = 0; at < this.collectors.length; at++) {
      const collector = this.collectors[at]!;
      if (wanted & (1 << at) || collector.isListening) collector.startTag?.(tag);
    }
    if (isSvgLabel && content === 'markup') this.#hiddenBy ??= name;
    else if (BLOCKS.has(name)) this.text(BLOCK_EDGE);
  }

  endTag(name: string): void {
    if (name === 'template' && this.#templates > 0) this.#templates--;
    if (this.#templates > 0) return;
    this.isInAnchor &&= name !== 'a';
    if (name === 'a') this.links.open = null;
    else if (name === this.#hiddenBy || name === 'svg') this.#hiddenBy = null;
    else if (BLOCKS.has(name)) this.text(BLOCK_EDGE);
    const wanted = this.#subscriptions.ofEndTag(name);
    for (let at = 0; at < this.collectors.length; at++) {
      const collector = this.collectors[at]!;
      if (wanted & (1 << at) || collector.isListening) collector.endTag?.(name);
    }
  }

  text(text: string): void {
    if (this.#templates > 0 || this.#hiddenBy !== null) return;
    if (this.links.open) this.links.open.text += text;
    const { facts } = this.#subscriptions;
    for (let at = 0; at < facts.length; at++) {
      const collector = this.collectors[at]!;
      if (facts[at]!.readsText || collector.isListening) collector.text?.(text, this.#isInNoscript);
    }
  }

  scannedId(id: string): void {
    if (this.#templates === 0) for (const collector of this.collectors) collector.scannedId?.(id);
  }

  scannedLink(href: string, line: number, text: string): void {
    for (const collector of this.collectors) collector.scannedLink?.(href, line, text);
  }

  /** Of the element that has just started. */
  get wantsRawText(): boolean {
    if (this.#templates > 0) return false;
    const { name } = this.#tag;
    if (this.#rawTextTakers.length > 0) return true;
    return name === 'noscript' ? !this.#isInNoscript : VISIBLE_RAW_TEXT.has(name) && this.wantsText;
  }

  rawText(text: string): void {
    if (!this.wantsRawText) return;
    for (const collector of this.#rawTextTakers) collector.rawText!(text, this.#tag);
    if (this.#tag.name === 'noscript' && !this.#isInNoscript) this.#readNoscript(text);
    else if (VISIBLE_RAW_TEXT.has(this.#tag.name)) this.text(text);
  }

  /** No anchor or template that is left open inside outlives the element. */
  #readNoscript(html: string): void {
    const [anchor, hiddenBy] = [this.links.open, this.#hiddenBy];
    this.#isInNoscript = true;
    this.#parse(html, this, this.#tag.line);
    this.#isInNoscript = false;
    [this.links.open, this.#hiddenBy, this.#templates] = [anchor, hiddenBy, 0];
  }
}
