import type { EndTag, SAXParser, StartTag, Text } from 'parse5-sax-parser';
import { requireNow } from '../../package-files.js';
import type { Attribute, Collector } from './collector.js';

/** The SAX parser without its stream, which would answer only on a later tick. */
interface DirectParser extends SAXParser {
  feed(html: string): void;
  finish(): void;
  /** Whether the start tag just read holds raw text. In SVG, `title` and `style` do not. */
  readonly isInRawText: boolean;
}

let Parser: (new () => DirectParser) | undefined;

/** parse5 loads when it is first asked, since the whole crawl waits for a thread's first page. */
function directParser(): DirectParser {
  Parser ??= class extends (requireNow('parse5-sax-parser') as typeof import('parse5-sax-parser')).SAXParser {
    feed(html: string): void {
      this._transformChunk(html);
    }

    finish(): void {
      this._final(() => {});
    }

    get isInRawText(): boolean {
      return (this.tokenizer.state as number) !== 0;
    }
  };
  return new Parser();
}

/** Reads all of `html` with parse5, the authority on what a page holds. */
export function parseWithSax(html: string, collector: Collector): void {
  const parser = directParser();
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
let oracle: DirectParser | undefined;

export function resetSax(): void {
  oracle = undefined;
}

function ask(markup: string): typeof answer {
  oracle ??= directParser()
    .on('startTag', ({ attrs }: StartTag) => (answer.attributes = attrs))
    .on('text', ({ text }: Text) => (answer.text += text));
  answer.text = '';
  oracle.feed(markup);
  return answer;
}

/** The attributes in the part of a tag that follows its name, up to and with the `>`. */
export function decodeAttributes(markup: string): Attribute[] {
  return ask(`<a${markup}`).attributes;
}

/** The text that `markup` stands for inside an element of that name. */
export function decodeText(name: string, markup: string): string {
  // After an empty `textarea` the parser would drop the newline that starts the next text. A comment makes it forget.
  return ask(`<${name}>${markup}</${name}><!---->`).text;
}
