import { freeMemory } from '../../core/collections/memory.js';
import { InputError } from '../../core/input-error.js';
import { gather } from './gather.js';
import { IdList } from './id-list.js';
import { MAX_NAME_BYTES, NameBatch, PAD } from './name-batch.js';
import { sortByWords } from './sort-by-words.js';

const CHUNK_SHIFT = 20;
const CHUNK_WORDS = 2 ** CHUNK_SHIFT;
const FIRST_CHUNK_WORDS = 2 ** 14;
const MAX_CHUNKS = 2 ** (32 - CHUNK_SHIFT);
const MAX_LOAD = 0.7;
const MAX_SLOTS = 2 ** 30;

/** Bytes in the order in which JavaScript compares strings: the end first, and U+E000 to U+FFFF after the higher planes. */
const SORT_VALUES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte === PAD ? 0 : byte === 0xee || byte === 0xef ? byte + 0x10 : byte + 1,
);

/** Reads both cache lines that a name of ordinary length may lie in. `entry` is that of a slot. */
function touch(chunks: Int32Array[], entry: number): number {
  const words = chunks[entry >>> CHUNK_SHIFT]!;
  return words[entry & (words.length - 1)]! ^ words[(entry + 9) & (words.length - 1)]!;
}

/**
 * Numbers names in the order in which they are first seen, with no string or object for each. A name is kept as its id and
 * its UTF-8 bytes, in chunks that never move. Its position is the number of its chunk and of its word there.
 */
export class NameTable {
  readonly #words = [new Int32Array(FIRST_CHUNK_WORDS)];
  readonly #bytes = [Buffer.from(this.#words[0]!.buffer)];
  #filled = 0;
  readonly #positions = new IdList();
  /** Pairs of a hash and a position plus one, or of zeros. */
  #slots = new Int32Array(2 * 1024);
  readonly #one = new NameBatch(1);
  #text = Buffer.allocUnsafeSlow(1024);
  #textView = new DataView(this.#text.buffer);
  /** Keeps the reads that only warm the cache from being optimised away. */
  warmth = 0;

  get length(): number {
    return this.#positions.length;
  }

  idOf(name: string): number {
    return this.#probe(this.#batchOf(name), 0, true);
  }

  /** -1 for a name that has no id. */
  find(name: string): number {
    return this.#probe(this.#batchOf(name), 0, false);
  }

  /** Sets the ids of a batch. Its slots, and then its names, are read ahead, so that their cache misses overlap. */
  number(batch: NameBatch): void {
    const { hashes, ids, count } = batch;
    const mask = (this.#slots.length >>> 1) - 1;
    for (let at = 0; at < count; at++) ids[at] = 2 * (hashes[at]! & mask) + 1;
    gather(this.#slots, ids, count, ids);
    const chunks = this.#words;
    let warmth = 0;
    for (let at = 0; at + 8 <= count; at += 8) {
      const half =
        touch(chunks, ids[at]!) ^
        touch(chunks, ids[at + 1]!) ^
        touch(chunks, ids[at + 2]!) ^
        touch(chunks, ids[at + 3]!);
      warmth ^=
        half ^
        touch(chunks, ids[at + 4]!) ^
        touch(chunks, ids[at + 5]!) ^
        touch(chunks, ids[at + 6]!) ^
        touch(chunks, ids[at + 7]!);
    }
    this.warmth = warmth;
    for (let at = 0; at < count; at++) ids[at] = this.#probe(batch, at, true);
  }

  nameOf(id: number): string {
    const position = this.#positions.at(id);
    const bytes = this.#bytes[position >>> CHUNK_SHIFT]!;
    const start = 4 * (position & (CHUNK_WORDS - 1)) + 4;
    let end = start;
    while (bytes[end + 3] !== PAD) end += 4;
    while (bytes[end] !== PAD) end++;
    return bytes.toString('utf8', start, end);
  }

  /** These ids, or else all, in the order of their names. */
  sorted(ids?: Uint32Array): Uint32Array {
    const positions = this.#positions.view();
    const order = sortByWords(ids?.length ?? this.length, {
      wordOf: (item, depth) => {
        const position = positions[ids ? ids[item]! : item]!;
        const bytes = this.#bytes[position >>> CHUNK_SHIFT]!;
        const at = 4 * ((position & (CHUNK_WORDS - 1)) + 1 + depth);
        const first = (SORT_VALUES[bytes[at]!]! << 8) | SORT_VALUES[bytes[at + 1]!]!;
        return (first << 16) | (SORT_VALUES[bytes[at + 2]!]! << 8) | SORT_VALUES[bytes[at + 3]!]!;
      },
      isLast: (word) => (word & 0xff) === 0,
    });
    if (ids) for (let at = 0; at < order.length; at++) order[at] = ids[order[at]!]!;
    return order;
  }

  /** Frees what finds a name's id. Afterwards only names can be read. */
  seal(): void {
    freeMemory([this.#slots]);
  }

  #batchOf(name: string): NameBatch {
    if (3 * name.length + 4 > this.#text.length) {
      this.#text = Buffer.allocUnsafeSlow(3 * name.length + 4);
      this.#textView = new DataView(this.#text.buffer);
    }
    this.#one.count = 0;
    this.#one.push(this.#textView, 0, this.#text.write(name));
    return this.#one;
  }

  #probe({ words, starts, hashes }: NameBatch, at: number, adds: boolean): number {
    const start = starts[at]!;
    const end = starts[at + 1]!;
    const hash = hashes[at]!;
    const slots = this.#slots;
    const mask = (slots.length >>> 1) - 1;
    let slot = hash & mask;
    for (let entry; (entry = slots[2 * slot + 1]!) !== 0; slot = (slot + 1) & mask) {
      if (slots[2 * slot] !== hash) continue;
      const kept = this.#words[(entry - 1) >>> CHUNK_SHIFT]!;
      const place = (entry - 1) & (CHUNK_WORDS - 1);
      let word = start;
      // Only a last word has padding, so a shorter name differs before it ends.
      while (word < end && kept[place + 1 + word - start] === words[word]) word++;
      if (word === end) return kept[place]!;
    }
    if (!adds) return -1;
    slots[2 * slot + 1] = this.#keep(words, start, end) + 1;
    slots[2 * slot] = hash;
    if (this.length > MAX_LOAD * (mask + 1)) this.#grow();
    return this.length - 1;
  }

  /** Returns its position. */
  #keep(words: Int32Array, start: number, end: number): number {
    const size = 1 + end - start;
    if (4 * size > MAX_NAME_BYTES) throw new InputError('a name is longer than the limit of 2MB');
    let chunk = this.#words[this.#words.length - 1]!;
    if (this.#filled + size >= chunk.length) {
      if (this.#words.length === MAX_CHUNKS) throw new InputError('the names take more than the limit of 16GB');
      chunk = new Int32Array(CHUNK_WORDS);
      this.#words.push(chunk);
      this.#bytes.push(Buffer.from(chunk.buffer));
      this.#filled = 0;
    }
    const place = this.#filled;
    chunk[place] = this.length;
    for (let word = start; word < end; word++) chunk[place + 1 + word - start] = words[word]!;
    this.#filled += size;
    const position = (this.#words.length - 1) * CHUNK_WORDS + place;
    this.#positions.push(position);
    return position;
  }

  #grow(): void {
    const old = this.#slots;
    if (old.length / 2 === MAX_SLOTS) throw new InputError('there are more than the limit of 750 million names');
    const slots = (this.#slots = new Int32Array(2 * old.length));
    const mask = old.length - 1;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      let slot = old[at]! & mask;
      while (slots[2 * slot + 1] !== 0) slot = (slot + 1) & mask;
      slots[2 * slot] = old[at]!;
      slots[2 * slot + 1] = old[at + 1]!;
    }
    freeMemory([old]);
  }
}
