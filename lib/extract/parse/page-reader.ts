import type { Collector, Fact, Tag } from '../../facts/fact.js';
import { LinkCollector } from './links.js';

const BLOCKS = new Set(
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
  /** `raw` is text without markup, as in a `script`. In SVG the same elements hold `markup`, or `nothing`. */
  content: 'raw' | 'markup' | 'nothing';
}

export function wordsPattern(words: readonly string[]): string {
  return words.map((word) => word.replace(/\W/g, '\\$&')).join('|');
}

function isDeclared({ tags }: Fact<unknown>, tag: Tag): boolean {
  const filter = Object.hasOwn(tags, tag.name) && tags[tag.name]!;
  if (typeof filter === 'boolean') return filter;
  return Object.entries(filter).some(([name, words]) =>
    new RegExp(wordsPattern(words), 'i').test(tag.attribute(name) ?? ''),
  );
}

/**
 * Hands the tags and text of one page to its links and facts. parse5 and the fast path both report here. A fact hears
 * only what it declared on either path, so one that declares too little fails on every page, and not just on some.
 */
export class PageReader {
  readonly links: LinkCollector;
  /** One for each fact. */
  readonly collectors: Collector<unknown>[];
  readonly #facts: readonly Fact<unknown>[];
  readonly #parse: (html: string, reader: PageReader) => void;
  /** The last start tag, and the collectors that declared it and take its raw text. */
  #tag!: Tag;
  #rawTextTakers: Collector<unknown>[] = [];
  #templates = 0;
  #hiddenBy: string | null = null;
  #isInNoscript = false;

  /** `parse` reads the content of `noscript`, which arrives as raw text. */
  constructor(
    links: LinkCollector,
    facts: readonly Fact<unknown>[],
    parse: (html: string, reader: PageReader) => void,
  ) {
    this.links = links;
    this.collectors = facts.map((fact) => fact.collector());
    this.#facts = facts;
    this.#parse = parse;
  }

  /** While this holds, all text and every tag matter. */
  get isListening(): boolean {
    return this.links.open !== null || this.#hiddenBy !== null || this.collectors.some((it) => it.isListening);
  }

  get isInTemplate(): boolean {
    return this.#templates > 0;
  }

  startTag({ name, attributes, content }: StartTag): void {
    if (name === 'template') this.#templates++;
    if (this.#templates > 0) return;
    const attribute = (wanted: string): string | undefined => attributes.find((it) => it.name === wanted)?.value;
    const tag = (this.#tag = { name, attribute, isInNoscript: this.#isInNoscript });
    const isSvgLabel = content !== 'raw' && HIDDEN_IN_SVG.has(name);
    this.links.startTag(tag);
    this.#rawTextTakers = [];
    this.collectors.forEach((collector, at) => {
      const isWanted = !isSvgLabel && isDeclared(this.#facts[at]!, tag);
      if (isWanted && collector.rawText) this.#rawTextTakers.push(collector);
      if (isWanted || collector.isListening) collector.startTag?.(tag);
    });
    if (isSvgLabel && content === 'markup') this.#hiddenBy ??= name;
    else if (BLOCKS.has(name)) this.text('\n');
  }

  endTag(name: string): void {
    if (name === 'template' && this.#templates > 0) this.#templates--;
    if (this.#templates > 0) return;
    if (name === 'a') this.links.open = null;
    else if (name === this.#hiddenBy || name === 'svg') this.#hiddenBy = null;
    else if (BLOCKS.has(name)) this.text('\n');
    for (const collector of this.collectors) if (collector.isListening) collector.endTag?.(name);
  }

  text(text: string): void {
    if (this.#templates > 0 || this.#hiddenBy !== null) return;
    if (this.links.open) this.links.open.text += text;
    for (const collector of this.collectors) if (collector.isListening) collector.text?.(text, this.#isInNoscript);
  }

  /** Of the element that has just started. */
  get wantsRawText(): boolean {
    if (this.#templates > 0) return false;
    const { name } = this.#tag;
    if (this.#rawTextTakers.length > 0) return true;
    return name === 'noscript' ? !this.#isInNoscript : VISIBLE_RAW_TEXT.has(name) && this.isListening;
  }

  rawText(text: string): void {
    if (!this.wantsRawText) return;
    for (const collector of this.#rawTextTakers) collector.rawText!(text.trim(), this.#tag);
    if (this.#tag.name === 'noscript' && !this.#isInNoscript) this.#readNoscript(text);
    else if (VISIBLE_RAW_TEXT.has(this.#tag.name)) this.text(text);
  }

  /** No anchor or template that is left open inside outlives the element. */
  #readNoscript(html: string): void {
    const [anchor, hiddenBy] = [this.links.open, this.#hiddenBy];
    this.#isInNoscript = true;
    this.#parse(html, this);
    this.#isInNoscript = false;
    [this.links.open, this.#hiddenBy, this.#templates] = [anchor, hiddenBy, 0];
  }
}
