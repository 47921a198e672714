import { readSync } from 'node:fs';
import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { TemporaryFile } from '../../core/files/temporary-file.js';
import type { Page } from '../../core/records.js';

/** For a crawl without a state: holds the text, HTML or Markdown of its pages on disk, until the outputs read them. */
export class PageSpool {
  readonly names: readonly FactName[];
  /** Why the disk took no more. The crawl goes on, since only some outputs need the spool. */
  failure: Error | undefined;
  #file: TemporaryFile | undefined;
  readonly #places = new Map<string, [start: number, length: number]>();

  constructor(names: readonly FactName[]) {
    this.names = names;
  }

  add(page: Page & StoredFacts): void {
    if (this.failure || this.names.length === 0 || page.outcome !== 'ok') return;
    try {
      const bytes = Buffer.from(JSON.stringify(page, [...this.names, 'incomplete']));
      this.#places.set(page.url, [(this.#file ??= new TemporaryFile()).append(bytes), bytes.length]);
    } catch (error) {
      this.failure = error as Error;
      // Ranking may need the room.
      this.#file?.close();
    }
  }

  read(url: string): Partial<Page> {
    if (this.failure) throw this.failure;
    const [start, length] = this.#places.get(url)!;
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#file!.descriptor, bytes, 0, length, start);
    return JSON.parse(bytes.toString()) as Partial<Page>;
  }
}
