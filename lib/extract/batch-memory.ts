import { copyInto } from '../core/collections/memory.js';

/** One task takes this many bytes of pages, or one page that is larger. */
export const BATCH_BYTES = 2 ** 21;
const BODIES = Int32Array.BYTES_PER_ELEMENT;

/**
 * What the main thread shares with the parser of one batch: the bodies, and a mark on the page that is being read. Both
 * outlive the parser's thread, so after its death the page to blame is known, and the others can be read elsewhere.
 */
export class BatchMemory {
  readonly buffer: SharedArrayBuffer;
  readonly #mark: Int32Array;

  constructor(buffer: SharedArrayBuffer) {
    this.buffer = buffer;
    this.#mark = new Int32Array(buffer, 0, 1);
  }

  static holding(bytes: number): BatchMemory {
    return new BatchMemory(new SharedArrayBuffer(BODIES + bytes));
  }

  /** The place in the batch of the page that is being read, or -1. */
  get current(): number {
    return Atomics.load(this.#mark, 0);
  }

  set current(place: number) {
    Atomics.store(this.#mark, 0, place);
  }

  /** Lays the bodies end to end, and returns where each ends. */
  fill(bodies: readonly Buffer[][]): number[] {
    this.current = -1;
    const bytes = Buffer.from(this.buffer, BODIES);
    let end = 0;
    return bodies.map((parts) => {
      for (const part of parts) end = copyInto(bytes, end, part);
      return end;
    });
  }

  body(ends: readonly number[], place: number): Buffer {
    const start = ends[place - 1] ?? 0;
    return Buffer.from(this.buffer, BODIES + start, ends[place]! - start);
  }
}
