import type { Folders } from './folder.js';
import { comparable, writtenRoute } from './names.js';

/** Finds what is known of a URL under any of its spellings. For a folder it needs no disk, which may be gone by now. */
export class UrlIndex<Value extends { status: number | null }> {
  readonly #values = new Map<string, Value>();
  readonly #folders: Folders;

  constructor(folders: Folders) {
    this.#folders = folders;
  }

  set(url: string, value: Value): void {
    this.#values.set(this.#keyOf(url), value);
  }

  get(url: string): Value | undefined {
    const key = this.#keyOf(url);
    const value = this.#values.get(key);
    if (value || !this.#folders.at(url)?.servesBareNames) return value;
    const withExtension = this.#values.get(`${key}.html`);
    return withExtension?.status === 404 ? undefined : withExtension;
  }

  #keyOf(url: string): string {
    const folder = this.#folders.at(url);
    return folder ? folder.base + folder.pathOf(url) + writtenRoute(url) : comparable(url);
  }
}
