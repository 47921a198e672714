// What a tool call may open. Its URL may come from a page that the agent has read, so it is not trusted as a user's seed is.
import { realpathSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { InputError } from '../../core/input-error.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { isFolder } from '../../core/url/folder.js';
import { originOf } from '../../core/url/names.js';
import { notASeed, parseSeed } from '../../core/url/seed.js';

export interface Grant {
  /** An absolute URL, or the real path of a folder. */
  seed: string;
  options: CrawlOptions;
}

export class Access {
  readonly #options: CrawlOptions;
  readonly #origins = new Set<string>();
  readonly #folders: string[] = [];

  /** `allowed` are the sites and folders that the command line names. */
  constructor(allowed: readonly string[], options: CrawlOptions) {
    this.#options = options;
    for (const written of allowed) {
      const seed = parseSeed(written);
      if (isFolder(written)) this.#folders.push(realpathSync(written));
      else if (seed) this.#origins.add(originOf(seed.url)).add(originOf(seed.fallbackUrl ?? seed.url));
      else throw new InputError(`--allow: ${quoted(written)} is neither a folder nor a URL`);
    }
    if (this.#origins.size === 0 && (options.header ?? options.cookies) !== undefined)
      throw new InputError('--header and --cookies go only to the sites of --allow, so name one there');
  }

  grant(written: string): Grant {
    const seed = parseSeed(written);
    if (seed)
      return { seed: seed.url + (seed.route ?? ''), options: this.#optionsFor(this.#origins.has(originOf(seed.url))) };
    // The message is the same whether or not the folder is there.
    const path = isAbsolute(written) && isFolder(written) ? realpathSync(written) : null;
    const isInside = (folder: string): boolean =>
      !/^\.\.(?:[/\\]|$)/.test(relative(folder, path!)) && !isAbsolute(relative(folder, path!));
    if (path && this.#folders.some(isInside)) return { seed: path, options: this.#optionsFor(false) };
    throw new InputError(
      `${notASeed(written)}; a folder needs its full path, and a server that was started with --allow FOLDER`,
    );
  }

  #optionsFor(isAllowed: boolean): CrawlOptions {
    const { privateAddresses } = this.#options;
    if (isAllowed) return { ...this.#options, privateAddresses: privateAddresses ?? 'seeds' };
    return {
      ...this.#options,
      header: undefined,
      cookies: undefined,
      privateAddresses: privateAddresses === 'allow' ? 'allow' : 'deny',
    };
  }
}
