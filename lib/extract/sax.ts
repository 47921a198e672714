import { type EndTag, SAXParser, type StartTag, type Text } from 'parse5-sax-parser';
import type { Attribute, Collector } from './collector.js';

/** The SAX parser without its stream, which would answer only on a later tick. */
class DirectParser extends SAXParser {
  feed(html: string): void {
    this._transformChunk(html);
  }

  finish(): void {
    this._final(() => {});
  }

  /** Whether the start tag just read holds raw text. In SVG, `title` and `style` do not. */
  get isInRawText(): boolean {
    return (this.tokenizer.state as number) !== 0;
  }
}

/** Reads all of `html` with parse5, the authority on what a page holds. */
export function parseWithSax(html: string, collector: Collector): void {
  const parser = new DirectParser();
  let raw: { name: string; text: string } | null = null;
  const closeRaw = (): void => {
    if (raw) collector.rawText(raw.name, raw.text);
    raw = null;
  };
  parser.on('startTag', ({ tagName, attrs, selfClosing }: StartTag) => {
    if (parser.isInRawText) raw = { name: tagName, text: '' };
    collector.startTag({ name: tagName, attributes: attrs, holdsMarkup: !raw && !selfClosing });
  });
  parser.on('text', ({ text }: Text) => {
    if (raw) raw.text += text;
    else collector.text(text);
  });
  parser.on('endTag', ({ tagName }: EndTag) => {
    closeRaw();
    collector.endTag(tagName);
  });
  parser.feed(html);
  parser.finish();
  closeRaw();
}

// One parser serves all the small questions below. Each feeds it complete markup, so it is always between tags.
const answer = { attributes: [] as Attribute[], text: '' };
const oracle = new DirectParser()
  .on('startTag', ({ attrs }: StartTag) => (answer.attributes = attrs))
  .on('text', ({ text }: Text) => (answer.text += text));

/** The attributes in the part of a tag that follows its name, up to and with the `>`. */
export function decodeAttributes(markup: string): Attribute[] {
  oracle.feed(`<a${markup}`);
  return answer.attributes;
}

/** The text that `markup` stands for inside an element of that name. */
export function decodeText(name: string, markup: string): string {
  answer.text = '';
  // After an empty `textarea` the parser would drop the newline that starts the next text. A comment makes it forget.
  oracle.feed(`<${name}>${markup}</${name}><!---->`);
  return answer.text;
}
