import { readSync } from 'node:fs';
import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { TemporaryFile } from '../../core/files/temporary-file.js';
import type { Page } from '../../core/records.js';

/** Holds the text or the content of pages on disk, until the outputs read them. */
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
    if (this.names.length === 0 || page.outcome !== 'ok') return;
    this.put(
      page.url,
      JSON.stringify(Object.fromEntries([...this.names, 'incomplete' as const].map((name) => [name, page[name]]))),
    );
  }

  put(url: string, json: string): void {
    if (this.failure) return;
    try {
      const bytes = Buffer.from(json);
      this.#places.set(url, [(this.#file ??= new TemporaryFile()).append(bytes), bytes.length]);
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
