import { endianness } from 'node:os';

/** No UTF-8 text has this byte. At least one ends each name, and fills its last word. */
export const PAD = 0xff;
export const MAX_NAME_BYTES = 2 ** 21;
const IS_LITTLE_ENDIAN = endianness() === 'LE';

/** Names on their way to a `NameTable`: as padded words, each with its hash. */
export class NameBatch {
  words = new Int32Array(1024);
  /** Name `n` has the words from `starts[n]` up to `starts[n + 1]`. */
  readonly starts: Int32Array;
  readonly hashes: Int32Array;
  /** What the table has answered. */
  readonly ids: Int32Array;
  count = 0;

  constructor(capacity: number) {
    this.starts = new Int32Array(capacity + 1);
    this.hashes = new Int32Array(capacity);
    this.ids = new Int32Array(capacity);
  }

  /** The view has to go on for four bytes after the name. */
  push(view: DataView, start: number, end: number): void {
    let filled = this.starts[this.count]!;
    if (filled + ((end - start) >> 2) >= this.words.length) {
      const larger = new Int32Array(2 * (filled + ((end - start) >> 2) + 1));
      larger.set(this.words);
      this.words = larger;
    }
    const { words } = this;
    let hash = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, IS_LITTLE_ENDIAN);
      words[filled++] = word;
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const bits = 8 * (end - at);
    const last = view.getInt32(at, IS_LITTLE_ENDIAN) | (IS_LITTLE_ENDIAN ? -1 << bits : -1 >>> bits);
    words[filled++] = last;
    hash = Math.imul(hash ^ last, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    this.hashes[this.count] = hash ^ (hash >>> 13);
    this.starts[++this.count] = filled;
  }
}
