import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { FileList } from '../../core/files/spilling-list.js';
import type { Page } from '../../core/records.js';

/** Holds the text or the content of pages on disk, until the outputs read them. */
export class PageSpool {
  readonly names: readonly FactName[];
  /** Why the disk took no more. The crawl goes on, since only some outputs need the spool. */
  failure: Error | undefined;
  readonly #file = new FileList<Partial<Page>>();
  readonly #places = new Map<string, number>();

  constructor(names: readonly FactName[]) {
    this.names = names;
  }

  add(page: Pick<Page, 'url' | 'outcome' | 'incomplete'> & StoredFacts): void {
    if (this.failure || this.names.length === 0 || page.outcome !== 'ok') return;
    try {
      const fields = [...this.names, 'incomplete' as const].map((name) => [name, page[name]] as const);
      this.#places.set(page.url, this.#file.push(Object.fromEntries(fields)));
    } catch (error) {
      this.failure = error as Error;
      // Ranking may need the room.
      this.#file.close();
    }
  }

  read(url: string): Partial<Page> {
    if (this.failure) throw this.failure;
    return this.#file.at(this.#places.get(url)!);
  }
}
