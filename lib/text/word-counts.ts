import { detached } from '../collections/detached.js';

export interface WordCount {
  word: string;
  count: number;
}

/** Counts runs between white space, in lower case and less all but letters, marks and digits. */
export class WordCounts {
  readonly #counts = new Map<string, number>();

  add(text: string): void {
    for (const word of text
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{Nd}\s]|\ufeff/gu, '')
      .split(/\s+/)) {
      const count = this.#counts.get(word);
      this.#counts.set(count === undefined ? detached(word) : word, (count ?? 0) + 1);
    }
  }

  /** By count, then the longer word, then the alphabet. A word that one of the patterns is found in is left out. */
  ranked(ignored: readonly RegExp[] = []): WordCount[] {
    const words = [...this.#counts].filter(
      ([word]) => word !== '' && !ignored.some((pattern) => word.search(pattern) >= 0),
    );
    words.sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || b.length - a.length || (a < b ? -1 : 1));
    return words.map(([word, count]) => ({ word, count }));
  }
}
