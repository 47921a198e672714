// Cuts a page's content into sections, and those into pieces of a size that an index can take.
import { sha256 } from '../hashes.js';
import type { Block } from './content.js';

export const CHUNK_SIZE = 2000;

export interface Chunk {
  /** The same for as long as the page's URL, the headings and the text are. */
  id: string;
  /** With the fragment of its heading, where that has one. */
  url: string;
  title: string;
  /** The path to it, from the outermost heading. */
  headings: string[];
  /** Markdown. The first chunk of a section starts with its heading. */
  text: string;
}

export interface Section {
  headings: string[];
  anchor?: string;
  blocks: Block[];
}

/** A heading with nothing under it opens the next section. One without an anchor has that of the heading above it. */
export function sectionsOf(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  let path: NonNullable<Block['heading']>[] = [];
  for (const block of blocks) {
    const { heading } = block;
    const last = sections.at(-1);
    if (!heading && last) {
      last.blocks.push(block);
      continue;
    }
    const opensThis = heading && last?.blocks.at(-1)!.heading && path.at(-1)!.level < heading.level;
    if (heading) path = [...path.filter(({ level }) => level < heading.level), heading];
    const [headings, anchor] = [path.map(({ title }) => title), path.findLast((it) => it.anchor)?.anchor];
    sections.push({ headings, anchor, blocks: [...(opensThis ? sections.pop()!.blocks : []), block] });
  }
  return sections;
}

/** Joins pieces while they fit. */
function packed(pieces: readonly string[], glue: string, size: number): string[] {
  const texts: string[] = [];
  for (const piece of pieces) {
    if (texts.length > 0 && texts.at(-1)!.length + glue.length + piece.length <= size)
      texts[texts.length - 1] += glue + piece;
    else texts.push(piece);
  }
  return texts;
}

/** The places to cut at, from the best on: between list items, paragraphs, lines, sentences, words and characters. */
const CUTS = [/(?<=\n)(?=- |\d+\. )/, /(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<= )/, /(?:)/u];

function cutText(text: string, size: number, level = 0): string[] {
  if (text.length <= size || level === CUTS.length) return [text];
  return packed(
    text.split(CUTS[level]!).flatMap((piece) => cutText(piece, size, level + 1)),
    '',
    size,
  );
}

/** Each piece of a table has its header, and each piece of code its fence. A row is never cut. */
function cutBlock(text: string, size: number): string[] {
  if (text.length <= size) return [text];
  const [header] = /^\|.*\n\|(?: - \|)+\n/.exec(text) ?? [];
  if (header)
    return packed(text.slice(header.length).split('\n'), '\n', size - header.length).map((rows) => header + rows);
  const [opening, fence] = /^(`{3,}).*\n/.exec(text) ?? [];
  if (!opening) return cutText(text, size).map((piece) => piece.trim());
  const room = Math.max(size - opening.length - fence!.length - 1, 1);
  return cutText(text.slice(opening.length, -fence!.length), room, 2).map(
    (code) => `${opening}${code.replace(/\n?$/, '\n')}${fence}`,
  );
}

export function textsOf(blocks: readonly Block[], size: number): string[] {
  // A heading is of no use without the start of its text, so the first block is cut to leave it room.
  const count = Math.max(
    blocks.findIndex(({ heading }) => !heading),
    0,
  );
  const lead = blocks.slice(0, count).reduce((sum, { text }) => sum + text.length + 2, 0);
  const roomFor = ({ text }: Block, at: number): number =>
    at === count && text.length > size && lead < size / 2 ? size - lead : size;
  return packed(
    blocks.flatMap((block, at) => cutBlock(block.text, roomFor(block, at))),
    '\n\n',
    size,
  );
}

export function withAnchor(url: string, anchor: string | undefined): string {
  return anchor === undefined ? url : `${url}#${encodeURI(Buffer.from(anchor).toString())}`;
}

export function chunksOf(
  blocks: readonly Block[],
  { url, title }: { url: string; title: string },
  size = CHUNK_SIZE,
): Chunk[] {
  const repeats = new Map<string, number>();
  return sectionsOf(blocks).flatMap(({ headings, anchor, blocks }) =>
    textsOf(blocks, size).map((text) => {
      const key = JSON.stringify([url, headings, text]);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      const id = sha256(key + repeats.get(key)!).toString('hex', 0, 16);
      return { id, url: withAnchor(url, anchor), title, headings, text };
    }),
  );
}
