import { readSync } from 'node:fs';
import { totalmem } from 'node:os';
import { freeMemory } from '../../core/collections/memory.js';
import { TemporaryFile } from '../../core/files/temporary-file.js';

/** A graph has up to four spools at a time, and its nodes need the other half of the memory. */
const SHARE_OF_MEMORY = 1 / 8;

/** Words in memory or in a file. It is plain data, which another thread can read. */
export interface Chunk {
  length: number;
  words: Uint32Array | null;
  descriptor: number;
  position: number;
}

export interface SpoolSettings {
  /** For all of ranking. The default is half of what the machine, or its container, has. */
  memoryBytes?: number;
  /** How much it will hold at most, if that is known. */
  expectedBytes?: number;
  /** Other threads are to read it. */
  isShared?: boolean;
}

/** Keeps chunks in memory while they fit its share, and from then on all of them in a temporary file. */
export class Spool {
  readonly #limit: number;
  readonly #isShared: boolean;
  #inMemory: Chunk[] = [];
  #bytes = 0;
  #file: TemporaryFile | null = null;

  constructor({ memoryBytes, expectedBytes = 0, isShared = false }: SpoolSettings) {
    memoryBytes ??= Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
    this.#limit = memoryBytes * SHARE_OF_MEMORY;
    this.#isShared = isShared;
    if (expectedBytes > this.#limit) this.#file = new TemporaryFile(expectedBytes);
  }

  /** Keeps a copy. */
  add(words: Uint32Array): Chunk {
    const chunk: Chunk = { length: words.length, words: null, descriptor: -1, position: 0 };
    this.#bytes += words.byteLength;
    if (!this.#file && this.#bytes > this.#limit) {
      this.#file = new TemporaryFile(this.#bytes);
      for (const kept of this.#inMemory) this.#write(kept, kept.words!);
      this.#freeMemory();
    }
    if (this.#file) return this.#write(chunk, words);
    chunk.words = new Uint32Array(new (this.#isShared ? SharedArrayBuffer : ArrayBuffer)(words.byteLength));
    chunk.words.set(words);
    this.#inMemory.push(chunk);
    return chunk;
  }

  /** Without this, its memory and its file go when it is collected. So whoever holds its chunks has to hold it too. */
  discard(): void {
    this.#freeMemory();
    this.#file?.close();
  }

  #write(chunk: Chunk, words: Uint32Array): Chunk {
    chunk.position = this.#file!.append(words);
    chunk.descriptor = this.#file!.descriptor;
    return chunk;
  }

  #freeMemory(): void {
    for (const chunk of this.#inMemory) {
      if (!this.#isShared) freeMemory([chunk.words!]);
      chunk.words = null;
    }
    this.#inMemory = [];
  }
}

/** Reads chunks. What it has returned holds until its next read. */
export class ChunkReader {
  #buffer = new Uint32Array(0);

  read(chunk: Chunk, start = 0, end = chunk.length): Uint32Array {
    if (chunk.words) return chunk.words.subarray(start, end);
    if (this.#buffer.length < end - start) this.#buffer = new Uint32Array(Math.ceil(1.25 * (end - start)));
    const words = this.#buffer.subarray(0, end - start);
    for (let done = 0, count; done < words.byteLength; done += count) {
      count = readSync(chunk.descriptor, words, done, words.byteLength - done, chunk.position + 4 * start + done);
      if (count === 0) throw new Error('the temporary file of edges has lost its end');
    }
    return words;
  }
}

/** The same memory as numbers of two words each. The words have to start at an even place of their buffer. */
export function doublesOf({ buffer, byteOffset, length }: Uint32Array): Float64Array {
  return new Float64Array(buffer, byteOffset, length >>> 1);
}
