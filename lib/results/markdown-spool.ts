import { readSync } from 'node:fs';
import type { Page } from '../records.js';
import { TemporaryFile } from '../temporary-file.js';

export type PageMarkdown = Pick<Page, 'url' | 'markdown' | 'incomplete'>;

/** Holds the Markdown of a crawl's pages on disk until their ranks are known. */
export class MarkdownSpool {
  /** Why the disk took no more. The crawl goes on, since its other files do not need the spool. */
  failure: Error | undefined;
  #file: TemporaryFile | undefined;
  readonly #places = new Map<string, [start: number, length: number, incomplete: Page['incomplete']]>();

  add({ url, markdown = '', incomplete }: PageMarkdown): void {
    if (this.failure) return;
    try {
      const bytes = Buffer.from(markdown);
      this.#places.set(url, [(this.#file ??= new TemporaryFile()).append(bytes), bytes.length, incomplete]);
    } catch (error) {
      this.failure = error as Error;
      // Ranking may need the room.
      this.#file?.close();
    }
  }

  *[Symbol.iterator](): Generator<PageMarkdown> {
    for (const [url, [start, length, incomplete]] of this.#places) {
      const bytes = Buffer.alloc(length);
      readSync(this.#file!.descriptor, bytes, 0, length, start);
      yield { url, markdown: bytes.toString(), incomplete };
    }
  }
}
