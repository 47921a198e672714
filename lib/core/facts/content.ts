// A page's main content, as the blocks of its Markdown. Files, chunks and the index are all made from this.
import { sha256, hashOf } from '../hashes.js';
import { listOf } from '../options/rules.js';

export interface Heading {
  level: number;
  title: string;
  /** The fragment that leads to it. */
  anchor?: string;
}

/** A paragraph, a heading, or a whole list, table, quote or fence. */
export interface Block {
  text: string;
  /** Equal for blocks with the same words. */
  key: number;
  /** Of the elements in it, and of those since the block before. */
  ids?: string[];
  heading?: Heading;
  /** It is a term with an id, such as a function's signature, and the blocks after it explain it. */
  isTerm?: true;
}

export interface Content {
  blocks: Block[];
  /** What its `link` tag names, as an absolute URL. */
  canonical?: string;
  /** The page marks which part is its content, or the user did. */
  isMarked?: true;
}

/** The options that the facts read. */
export interface FactOptions {
  extract?: string | readonly string[];
  item?: string;
  content?: string;
  drop?: string | readonly string[];
  chunkSize?: number;
}

export function factOptionsOf(
  { extract, item, content, drop, chunkSize }: FactOptions,
  others?: FactOptions,
): FactOptions {
  return {
    extract: extract ?? others?.extract,
    item: item ?? others?.item,
    content: content ?? others?.content,
    drop: drop ?? others?.drop,
    chunkSize: chunkSize ?? others?.chunkSize,
  };
}

/** Raise this with any change to what the conversion gives. States then convert their kept pages again. */
const CONVERTER = 2;

/** Equal for two runs that would make the same content of the same bytes. */
export function recipeOf({ content, drop }: FactOptions): string {
  return JSON.stringify([CONVERTER, content, ...listOf(drop)]);
}

/** How the digests of a run with these options end. */
export const digestEnding = (options: FactOptions): string => `@${hashOf(recipeOf(options)).toString(36)}`;

/** Two digests are compared without their endings, so a new converter changes only the pages whose Markdown it changes. */
export const withoutEnding = (digest: string): string => digest.replace(/@.*/, '');

/** The hash of a page's Markdown, that of the values of `extract` if there are any, and the ending. */
export function digestOf(hash: string, extracted: Record<string, string[]>, options: FactOptions): string {
  const values = Object.keys(extracted).length === 0 ? '' : `.${sha256(JSON.stringify(extracted)).toString('base64')}`;
  return hash + values + digestEnding(options);
}

export function markdownOf(blocks: readonly Block[]): string {
  return blocks.map(({ text }) => text).join('\n\n');
}

/** The `](url)` that ends a link or an image. */
export const LINK_END = /\]\((?:https?|mailto|tel):(?:[^\s()\\]|\\.)*\)/g;
const LINE_SIGNS = /^(?: *> ?)* *(?:\[!\w+\]|#{1,6} |- |\|(?: - \|)+$|---$)?/gm;
const MARKUP = /\\([^a-z\d\s])|\\$|(`+)(.+?)\2|!?\[(?!\^)|\*+|~~|(?<=^| )\|(?= |$)/gim;
const FENCED = /^([ >]*)(`{3,})\S*\n([^]*?)\n\1\2$/m;

/** What a reader sees of our own Markdown. */
export function plainText(markdown: string): string {
  // The split gives the text before a fence, its two captures and its code, and so on.
  return markdown
    .split(FENCED)
    .map((part, at) =>
      at % 4 === 0
        ? part.replace(LINE_SIGNS, '').replace(LINK_END, '').replace(MARKUP, '$1$3')
        : at % 4 === 3
          ? part
          : '',
    )
    .join('');
}

const LINK_TEXT = /\[((?:[^[\]\\]|\\.)*)$/;
const LONGEST_LINK_TEXT = 500;

/** How much of its letters and digits stand in links. */
export function linkShareOf(markdown: string): number {
  const links = markdown
    .split(LINK_END)
    .slice(0, -1)
    .map((before) => LINK_TEXT.exec(before.slice(-LONGEST_LINK_TEXT))?.[1] ?? '');
  const letters = (text: string): number => text.replace(/[^\p{L}\p{N}]/gu, '').length;
  return links.length === 0 ? 0 : letters(links.join('')) / (letters(markdown.replace(LINK_END, '')) || 1);
}
