import { readSync } from 'node:fs';
import { TemporaryFile } from '../temporary-file.js';

/** Holds the Markdown of a crawl's pages on disk until their ranks are known. */
export class MarkdownSpool {
  readonly #file = new TemporaryFile();
  readonly #places = new Map<string, [start: number, length: number]>();

  add(url: string, markdown: string): void {
    const bytes = Buffer.from(markdown);
    this.#places.set(url, [this.#file.append(bytes), bytes.length]);
  }

  *[Symbol.iterator](): Generator<{ url: string; markdown: string }> {
    for (const [url, [start, length]] of this.#places) {
      const bytes = Buffer.alloc(length);
      readSync(this.#file.descriptor, bytes, 0, length, start);
      yield { url, markdown: bytes.toString() };
    }
  }
}
