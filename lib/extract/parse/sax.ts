import type { EndTag, SAXParser, StartTag, Text } from 'parse5-sax-parser';
import { lineCounter } from '../../core/facts/line-counter.js';
import { requireNow } from '../../core/files/package-files.js';
import type { Attribute, PageReader } from './page-reader.js';

/** parse5 loads when it is first asked, since the whole crawl waits for a thread's first page. */
function newParser(sourceCodeLocationInfo = false): SAXParser {
  return new (requireNow('parse5-sax-parser') as typeof import('parse5-sax-parser')).SAXParser({
    sourceCodeLocationInfo,
  });
}

/** The events come during `write`. The stream also passes the text on, and takes no more until that has been read. */
function feed(parser: SAXParser, html: string): void {
  parser.write(html);
  parser.read();
}

/**
 * Whether the start tag just read holds raw text. In SVG, `title` and `style` do not. No public member tells, so the
 * package's version is pinned, and the tests of SVG titles hold it to this.
 */
function isInRawText(parser: SAXParser): boolean {
  return (parser as unknown as { tokenizer: { state: number } }).tokenizer.state !== 0;
}

/** Reads all of `html` with parse5, the authority on what a page holds. */
export function parseWithSax(html: string, reader: PageReader, firstLine = 1): void {
  const parser = newParser(reader.readsLines);
  // parse5's own count takes a line break after `&` for two.
  const lineAt = reader.readsLines ? lineCounter(html, firstLine) : null;
  let raw: string | null = null;
  const closeRaw = (): void => {
    if (raw !== null) reader.rawText(raw);
    raw = null;
  };
  parser.on('startTag', ({ tagName, attrs, selfClosing, sourceCodeLocation }: StartTag) => {
    if (isInRawText(parser)) raw = '';
    reader.startTag({
      name: tagName,
      attributes: attrs,
      line: lineAt?.(sourceCodeLocation!.startOffset) ?? 0,
      content: raw !== null ? 'raw' : selfClosing ? 'nothing' : 'markup',
    });
  });
  parser.on('text', ({ text }: Text) => {
    if (raw === null) reader.text(text);
    else raw += text;
  });
  parser.on('endTag', ({ tagName }: EndTag) => {
    closeRaw();
    reader.endTag(tagName);
  });
  feed(parser, html);
  parser.end();
  closeRaw();
}

// One parser serves all the small questions below. Each feeds it complete markup, so it is always between tags.
const answer = { attributes: [] as Attribute[], text: '' };
let sharedParser: SAXParser | undefined;

export function resetSax(): void {
  sharedParser = undefined;
}

function ask(markup: string): typeof answer {
  sharedParser ??= newParser()
    .on('startTag', ({ attrs }: StartTag) => (answer.attributes = attrs))
    .on('text', ({ text }: Text) => (answer.text += text));
  answer.text = '';
  feed(sharedParser, markup);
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
