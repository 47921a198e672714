import type { CrawlOptions } from '../core/options/options.js';
import type { Folders } from '../core/url/folder.js';
import { comparable, domainOf, folderOf, hostOf, targetOf, withoutQuery } from '../core/url/names.js';
import { siteOfHost } from '../core/url/site.js';

/** The part of the web that the seeds have opened. It only grows. */
export class Scope {
  readonly #kind: NonNullable<CrawlOptions['scope']>;
  /** The open folders under each key. Only `prefix` opens another than the root. */
  readonly #folders = new Map<string, Set<string>>();
  /** A folder on disk opens what lies under its URL, and no more. */
  readonly #onDisk: Folders;
  #longestFolder = 0;

  constructor(kind: NonNullable<CrawlOptions['scope']>, onDisk: Folders) {
    this.#onDisk = onDisk;
    this.#kind = kind;
  }

  keyOf(url: string): string {
    return this.#kind === 'site' ? siteOfHost(hostOf(url)) : domainOf(url);
  }

  touches(url: string): boolean {
    return this.#kind === 'all' || this.#folders.has(this.keyOf(url)) || this.#onDisk.at(url) !== undefined;
  }

  has(url: string): boolean {
    if (this.#kind === 'all' || this.#onDisk.at(url)) return true;
    const folders = this.#folders.get(this.keyOf(url));
    if (!folders || folders.has('/')) return folders !== undefined;
    // No longer folder is open, and a link may have thousands of segments.
    const path = prefixOf(url).slice(0, this.#longestFolder);
    for (let end = path.indexOf('/', 1); end >= 0; end = path.indexOf('/', end + 1)) {
      if (folders.has(path.slice(0, end + 1))) return true;
    }
    return false;
  }

  /** A seed such as `/docs` may prove to be the folder `/docs/`, so its prefix waits for where it lands. */
  openedAtOnce(seeds: string[]): string[] {
    return this.#kind === 'prefix' ? seeds.filter((url) => !/\/[^/.]+$/.test(withoutQuery(targetOf(url)))) : seeds;
  }

  /** Opens the surroundings of each URL, and returns the keys under which something opened. */
  widen(urls: readonly string[]): string[] {
    const keys = new Set<string>();
    for (const url of urls) {
      if (this.has(url)) continue;
      const key = this.keyOf(url);
      const isPrefix = this.#kind === 'prefix';
      this.#folders.set(key, isPrefix ? (this.#folders.get(key) ?? new Set()).add(prefixOf(url)) : ROOT);
      if (isPrefix) this.#longestFolder = Math.max(this.#longestFolder, prefixOf(url).length);
      keys.add(key);
    }
    return [...keys];
  }
}

function prefixOf(url: string): string {
  return comparable(folderOf(targetOf(url)));
}

const ROOT = new Set(['/']);
