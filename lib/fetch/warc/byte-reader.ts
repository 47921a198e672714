const LINE_FEED = 0x0a;

/** Reads lines and counted blocks from a stream of chunks. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** With its line feed. It is empty only at the end. */
  async line(maxBytes: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (
      let left = maxBytes, part;
      left > 0 && parts.at(-1)?.at(-1) !== LINE_FEED && (await this.#hasMore());
      left -= part.length
    )
      parts.push((part = this.#take(Math.min(this.#rest.indexOf(LINE_FEED) + 1 || left, left))));
    return Buffer.concat(parts);
  }

  /** Passes `length` bytes and keeps the first `maxBytes` of them. Null if the stream ends first. */
  async block(length: number, maxBytes: number): Promise<Buffer | null> {
    const parts: Buffer[] = [];
    for (let read = 0, part; read < length; read += part.length) {
      if (!(await this.#hasMore())) return null;
      part = this.#take(length - read);
      if (read < maxBytes) parts.push(part);
    }
    return Buffer.concat(parts, Math.min(length, maxBytes));
  }

  async #hasMore(): Promise<boolean> {
    while (this.#rest.length === 0) {
      const { done, value } = await this.#chunks.next();
      if (done) return false;
      this.#rest = value;
    }
    return true;
  }

  #take(maxBytes: number): Buffer {
    const taken = this.#rest.subarray(0, maxBytes);
    this.#rest = this.#rest.subarray(taken.length);
    return taken;
  }
}
