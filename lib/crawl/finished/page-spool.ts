import { readSync } from 'node:fs';
import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { TemporaryFile } from '../../core/files/temporary-file.js';
import type { Page } from '../../core/records.js';

const v8 = (): typeof import('node:v8') => process.getBuiltinModule('node:v8');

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

  add(page: Pick<Page, 'url' | 'outcome' | 'incomplete'> & StoredFacts): void {
    if (this.failure || this.names.length === 0 || page.outcome !== 'ok') return;
    try {
      // This copies long strings as they are, several times faster than JSON would.
      const bytes = v8().serialize(
        Object.fromEntries([...this.names, 'incomplete' as const].map((name) => [name, page[name]])),
      );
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
    return v8().deserialize(bytes) as Partial<Page>;
  }
}
