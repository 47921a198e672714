// Writes the text of one paragraph, heading or cell.
import { backticksFor, CONTROLS, codeOf, isCodeBlock, isLanguageLabel } from './code-blocks.js';
import { attribute, type Element, find, findAll, isElement, named, type Node, textOf } from './elements.js';
import { formulaOf, withFormulas } from './maths.js';

/** The absolute URL for an href, or null for one that is of no use to a reader. */
export type Absolute = (href: string) => string | null;

/** Controls are no text, so these can stand for where a style begins and ends until its neighbours are known. */
const STRONG = { start: '\x01', end: '\x02', mark: '**' };
const EMPHASIS = { start: '\x03', end: '\x04', mark: '*' };
const STRUCK = { start: '\x05', end: '\x06', mark: '~~' };
type Style = typeof STRONG;
const STYLES = new Map(
  Object.entries({
    b: STRONG,
    strong: STRONG,
    i: EMPHASIS,
    em: EMPHASIS,
    var: EMPHASIS,
    s: STRUCK,
    del: STRUCK,
    strike: STRUCK,
  }),
);
const STYLED = /([\x01\x03\x05])([^\x01-\x06]*)[\x02\x04\x06]/g;
export const CODE_TAGS = new Set(['code', 'tt', 'kbd', 'samp']);
const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original', 'src'];

const NEEDS_CARE = /[\0-\x1f\x7f-\x9f\\*_`[\]<&~$]| {2}/;
/** A tag or a reference may go on in the next piece of text, so the end of a piece counts as their start. */
const MARKUP = /[\\*`[~]|(?<![a-zA-Z\d])_|_(?![a-zA-Z\d])|(?<=\])\(|<(?![ \d=])|&(?=[#\w]{0,32}(?:;|$))/g;
const LINE_START = /^(?:[#>|=]|[+-](?=[ -]|$)|:(?=-)|\d{1,9}[.)](?= |$))/gm;

function escaped(text: string): string {
  return text
    .replace(/[ \t\n\r\f]+/g, ' ')
    .replace(CONTROLS, '')
    .replace(MARKUP, '\\$&');
}

const destination = (url: string): string => url.replace(/[()\\]/g, '\\$&').replace(/[ <>]/g, encodeURIComponent);

function codeSpan(code: string): string {
  const text = code.replace(/\s+/g, ' ').replace(CONTROLS, '');
  const core = text.trim();
  if (core === '') return text;
  const [ticks, pad] = [backticksFor(core, 1), core[0] === '`' || core.at(-1) === '`' ? ' ' : ''];
  return `${text[0] === ' ' ? ' ' : ''}${ticks}${pad}${core}${pad}${ticks}${text.at(-1) === ' ' ? ' ' : ''}`;
}

/** Splits off the white space at both ends, and whatever else `isEdge` takes. */
function trimmed(text: string, isStart: RegExp, isEnd: RegExp): [before: string, core: string, after: string] {
  let [start, end] = [0, text.length];
  while (start < end && isStart.test(text[start]!)) start++;
  while (end > start && isEnd.test(text[end - 1]!) && text[end - 2] !== '\\') end--;
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

const [SPACE, LETTER, SIGN] = [/\s/, /[\p{L}\p{N}]/u, /[\p{P}\p{S}]/u];
const SPACE_OR_PLAIN_SIGN = /\s|(?![\\`*~$[\]()!])[\p{P}\p{S}]/u;

/**
 * Markdown sees no style that has a space at its edge, or a sign there and a letter beyond. Those go outside the style. Where
 * they cannot, as for code, the style is left out.
 */
function withStyles(text: string): string {
  const resolved = text.replace(STYLED, (whole, start: string, inner: string, at: number) => {
    const { mark } = [STRONG, EMPHASIS, STRUCK].find((style) => style.start === start)!;
    const neighbours = [text.slice(Math.max(at - 3, 0), at), text.slice(at + whole.length, at + whole.length + 3)];
    const [left = '', right = ''] = neighbours.map((it, side) => it.replace(CONTROLS, '').at(side - 1));
    const [followsLetter, leadsToLetter] = [
      LETTER.test(left) && !SPACE.test(inner[0] ?? ''),
      LETTER.test(right) && !SPACE.test(inner.at(-1) ?? ''),
    ];
    const [before, core, after] = trimmed(
      inner,
      followsLetter ? SPACE_OR_PLAIN_SIGN : SPACE,
      leadsToLetter ? SPACE_OR_PLAIN_SIGN : SPACE,
    );
    const isStuck =
      (followsLetter && !before && SIGN.test(core[0] ?? '')) ||
      (leadsToLetter && !after && SIGN.test(core.at(-1) ?? ''));
    return core === '' || isStuck ? inner : before + mark + core + mark + after;
  });
  return resolved === text ? text : withStyles(resolved);
}

export class InlineWriter {
  /** The ids that it has passed. The reader empties this. */
  readonly ids: string[] = [];
  readonly #absolute: Absolute;
  readonly #styles = new Set<Style>();
  #isInLink = false;

  constructor(absolute: Absolute) {
    this.#absolute = absolute;
  }

  /** A line break is a newline here. `link` is one that stands around the whole block. */
  text(nodes: readonly Node[], link: Element | null = null): string {
    let text = link ? this.#link(link, nodes) : this.#all(nodes);
    if (/[\x01-\x06]/.test(text)) text = withStyles(text.replace(/\x02\x01|\x04\x03|\x06\x05/g, ''));
    return text.replace(/ {2,}/g, ' ').trim();
  }

  line(nodes: readonly Node[], link: Element | null = null): string {
    return this.text(nodes, link).replace(/ ?\n[\n ]*/g, ' ');
  }

  /** Two line breaks in a row part paragraphs, as pages without `p` mean them to. */
  paragraphs(nodes: readonly Node[], link: Element | null): string[] {
    const text = this.text(nodes, link);
    const safe = (part: string): string =>
      part.replace(LINE_START, (start) => `${start.slice(0, -1)}\\${start.at(-1)}`);
    if (!text.includes('\n')) return text === '' ? [] : [safe(text)];
    const lines = text
      .split('\n')
      .map((line) => line.trim())
      .join('\n');
    return lines.split(/\n{2,}/).map((part) => safe(part).replaceAll('\n', '\\\n'));
  }

  noteId(element: Element): void {
    const id = attribute(element, 'id') ?? (element.name === 'a' ? attribute(element, 'name') : undefined);
    if (id) this.ids.push(id);
  }

  #all(nodes: readonly Node[]): string {
    let text = '';
    for (const node of nodes) {
      const piece = isElement(node) ? this.#element(node) : this.#plain(node);
      // A link after an exclamation mark would be an image, and two spans of code in a row would read as one.
      if (piece[0] === '[' && text.endsWith('!')) text = `${text.slice(0, -1)}\\!`;
      else if (piece[0] === '`' && text.endsWith('`')) text += ' ';
      text += piece;
    }
    return text;
  }

  #plain(text: string): string {
    if (!NEEDS_CARE.test(text)) return text;
    const written = text.includes('\\') || text.includes('$$') ? withFormulas(text, escaped) : escaped(text);
    return this.#isInLink ? written.replaceAll(']', '\\]') : written;
  }

  #element(element: Element): string {
    const { name, children } = element;
    this.noteId(element);
    const formula = formulaOf(element);
    if (formula !== null) return formula;
    if (name === 'span') return isLanguageLabel(element) ? '' : this.#all(children);
    if (name === 'a') return this.#link(element, children);
    if (CODE_TAGS.has(name)) return this.#code(element);
    if (name === 'br') return '\n';
    if (name === 'img') return this.#image(element);
    if (name === 'footnote-mark') return `[^${textOf(element)}]`;
    if (name === 'q') return `"${this.#all(children)}"`;
    if (isCodeBlock(element)) return ` ${codeOf(element).split('\n').map(codeSpan).join(' ')} `;
    const style = STYLES.get(name);
    if (style && !this.#styles.has(style)) {
      this.#styles.add(style);
      const text = this.#all(children);
      this.#styles.delete(style);
      return style.start + text.replace(/\n\s*\n/g, `${style.end}\n\n${style.start}`) + style.end;
    }
    const text = this.#all(children);
    // Otherwise 2 to the 31st would read as 231.
    if (name === 'sup' && !this.#isInLink && /^[-−+]?\d+$|^\p{L}$/u.test(text.trim())) return `^${text}`;
    // The labels of tabs stand side by side.
    return element.hasBlock ? ` ${text} ` : name === 'label' ? `${text} ` : text;
  }

  #urlOf(link: Element): string | null {
    const href = attribute(link, 'href');
    return href === undefined || this.#isInLink ? null : this.#absolute(href);
  }

  #link(link: Element, children: readonly Node[]): string {
    const url = this.#urlOf(link);
    if (url === null) return this.#all(children);
    this.#isInLink = true;
    const [before, text, after] = trimmed(this.#all(children).replaceAll('\n', ' '), SPACE, SPACE);
    this.#isInLink = false;
    return /[^\s\x01-\x06]/.test(text) ? `${before}[${text}](${destination(url)})${after}` : before + after;
  }

  /** Markdown has no markup inside code, so a link there goes around it, or is lost. */
  #code(code: Element): string {
    const text = codeSpan(find(code, named('br')) ? codeOf(code) : textOf(code));
    const [link, ...others] = code.linked === code.length ? findAll(code, named('a')) : [];
    const url = link && others.length === 0 && text.trim() !== '' && this.#urlOf(link);
    return url ? `[${text}](${destination(url)})` : text;
  }

  #image(image: Element): string {
    const url = LAZY_SOURCES.map((name) => attribute(image, name))
      .map((source) => source && this.#absolute(source))
      .find(Boolean);
    const alt = escaped(attribute(image, 'alt') ?? '')
      .replaceAll(']', '\\]')
      .trim();
    return url ? `![${alt}](${destination(url)})` : '';
  }
}
