import { type Chunk, ChunkReader, doublesOf, type Spool } from './spool.js';

const FIRST_WORDS = 256;

/** Records of words, in the order in which they were written. No record is split between chunks. */
export class WordLog {
  /** Where the newest records are written, as words or as doubles. */
  words = new Uint32Array(FIRST_WORDS);
  doubles = doublesOf(this.words);
  length = 0;
  readonly #spool: Spool;
  readonly #chunkWords: number;
  readonly #chunks: Chunk[] = [];
  #filled = 0;

  constructor(spool: Spool, chunkWords = 2 ** 18) {
    this.#spool = spool;
    this.#chunkWords = chunkWords;
  }

  /** Makes room for a record, and returns its place in `words`, which may be another array afterwards. */
  reserve(count: number): number {
    if (this.#filled + count > this.words.length) this.#makeRoom(count);
    this.length += count;
    return (this.#filled += count) - count;
  }

  *chunks(reader = new ChunkReader()): Generator<Uint32Array, void> {
    for (const chunk of this.#chunks) yield reader.read(chunk);
    yield this.words.subarray(0, this.#filled);
  }

  #makeRoom(count: number): void {
    if (this.#filled > 0) this.#chunks.push(this.#spool.add(this.words.subarray(0, this.#filled)));
    this.#filled = 0;
    const length = Math.max(Math.min(4 * this.words.length, this.#chunkWords), count);
    if (length <= this.words.length) return;
    this.words = new Uint32Array(length);
    this.doubles = doublesOf(this.words);
  }
}
