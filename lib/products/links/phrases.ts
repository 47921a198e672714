// The phrases that may mean a page, and finding them in text.
import type { Words } from './words.js';

const MOST_WORDS = 16;
const MARK_MASK = 2 ** 22 - 1;

/** Why a phrase may mean a page although no link says so, from the weakest reason up. */
export const NAMINGS = [
  'none',
  'heading',
  'words of title',
  'part of title',
  'term',
  'number',
  'title',
  'address',
] as const;
export type Naming = (typeof NAMINGS)[number];

/** A page that a phrase may mean. */
export interface Meaning {
  target: number;
  fragment: string;
  naming: Naming;
  /** The pages that link the phrase to it. */
  linkers: number;
  lastLinker: number;
}

export interface Phrase {
  id: number;
  /** A second hash of its words. The first alone would match another phrase now and then. */
  check: number;
  /** The hashes of its first word, of its first two, and so on. */
  keys: number[];
  words: number;
  meanings: Meaning[];
}

const longer = (key: number, hash: number): number => (Math.imul(key ^ (key >>> 13), 0x85ebca6b) + hash) >> 2;

function checkOf({ hashes }: Words, first: number, end: number): number {
  let check = 0;
  for (let word = first; word < end; word++) check = (Math.imul(check, 31) + hashes[word]!) | 0;
  return check;
}

export class Phrases {
  readonly all: Phrase[] = [];
  readonly #byKey = new Map<number, Phrase>();
  /** Says for a key whether a phrase may start so. Most words start none, and this is quicker to ask than a map. */
  readonly #marks = new Uint8Array(MARK_MASK + 1);

  /** Returns nothing for words that cannot be a phrase. */
  meaningOf(words: Words, first: number, end: number, target: number): [Phrase, Meaning] | [] {
    if (end === first || end - first > MOST_WORDS * (words.isUnspaced(first) ? 2 : 1)) return [];
    const keys: number[] = [];
    let key = 1;
    for (let word = first; word < end; word++) keys.push((key = longer(key, words.hashes[word]!)));
    const check = checkOf(words, first, end);
    const phrase =
      this.#byKey.get(key) ??
      this.all[this.all.push({ id: this.all.length, check, keys, words: end - first, meanings: [] }) - 1]!;
    this.#byKey.set(key, phrase);
    const { meanings } = phrase;
    // Words that mean this many pages mean none.
    if (phrase.check !== check || (meanings.length > 64 && !meanings.some((it) => it.target === target))) return [];
    const meaning =
      meanings.find((it) => it.target === target) ??
      meanings[meanings.push({ target, fragment: '', naming: 'none', linkers: 0, lastLinker: -1 }) - 1]!;
    return [phrase, meaning];
  }

  /** Leaves out of `find` the phrases that have no meaning left. */
  reindex(): void {
    this.#marks.fill(0);
    for (const { meanings, keys } of this.all)
      if (meanings.length > 0) for (const key of keys) this.#marks[key & MARK_MASK] = 1;
  }

  /** Reports the longest phrase at each place, and goes on behind it. `mayJoin` says whether two words can be in one. */
  find(
    words: Words,
    mayJoin: (word: number) => boolean,
    found: (phrase: Phrase, first: number, end: number) => boolean,
  ): void {
    const { hashes, count } = words;
    for (let first = 0; first < count; first++) {
      let best: Phrase | undefined;
      for (let word = first, key = 1; word < count; word++) {
        key = longer(key, hashes[word]!);
        if (this.#marks[key & MARK_MASK] === 0 || (word > first && !mayJoin(word))) break;
        const phrase = this.#byKey.get(key);
        if (
          phrase &&
          phrase.meanings.length > 0 &&
          phrase.check === checkOf(words, first, word + 1) &&
          !words.isInsideNoun(word + 1)
        )
          best = phrase;
      }
      if (best && !words.isInsideNoun(first) && found(best, first, first + best.words)) first += best.words - 1;
    }
  }
}
