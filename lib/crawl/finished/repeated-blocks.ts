// What a site repeats around its content. One page cannot tell a menu without markup from a list, but many pages can.
import { type Block, type Content, LINK_END, plainText, linkShareOf } from '../../core/facts/content.js';
import { templateThreshold } from './template.js';

/** Text without links is the template's only if nearly all pages have it, and it is longer than a price or a label. */
const NEARLY_ALL = 0.8;
const SHORTEST_TEXT = 30;

function isMenu(blocks: readonly Block[]): boolean {
  const text = blocks.map((block) => block.text).join(' ');
  return text.split(LINK_END).length > 2 && linkShareOf(text) > 0.6;
}

/** Counts on how many pages of one host each block stands. */
export class RepeatedBlocks {
  pages = 0;
  readonly #counts = new Map<number, number>();

  add(keys: Iterable<number>): void {
    this.pages++;
    for (const key of new Set(keys)) this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
  }

  /** A page that has nothing of its own keeps all. */
  ownBlocks({ blocks, isMarked }: Content): Block[] {
    const fewest = templateThreshold(this.pages);
    const counts = blocks.map((block) => this.#counts.get(block.key) ?? 0);
    const ownText = blocks.flatMap(({ heading }, at) => (counts[at]! < fewest && !heading ? at : []));
    if (counts.every((count) => count >= fewest)) return blocks;
    const firstOwnText = ownText.find((at) => !isMenu([blocks[at]!])) ?? blocks.length;
    const kept: Block[] = [];
    for (let start = 0, end; start < blocks.length; start = end) {
      for (end = start; counts[end]! >= fewest; ) end++;
      if (end === start) {
        kept.push(blocks[end++]!);
        continue;
      }
      const isAtEdge = start === 0 || end === blocks.length;
      // The headings at the end of a run belong to the text that follows it.
      let last = end;
      while (end < blocks.length && !blocks[end]!.heading && last > start && blocks[last - 1]!.heading) last--;
      const run = blocks.slice(start, last);
      const isEverywhere = (_: Block, at: number): boolean => counts[start + at]! >= NEARLY_ALL * this.pages;
      const isFrame =
        isAtEdge &&
        ownText.length > 0 &&
        !isMarked &&
        plainText(run.map(({ text }) => text).join(' ')).length >= SHORTEST_TEXT;
      const mayBeMenu = isAtEdge || (!isMarked && start < firstOwnText) || run.every(isEverywhere);
      if (!(mayBeMenu && isMenu(run)))
        kept.push(
          ...run.filter(
            (block, at) =>
              !(isFrame && isEverywhere(block, at)) && !(mayBeMenu && isEverywhere(block, at) && isMenu([block])),
          ),
        );
      kept.push(...blocks.slice(last, end));
    }
    return kept;
  }
}
