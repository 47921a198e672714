import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { comparable, withoutQuery } from './names.js';
import { resolveLink } from './resolve-link.js';

/** A folder, by its absolute path, and the URL at which it is published. That ends with a slash. */
export interface FolderSeed {
  path: string;
  base: string;
}

/** `outside` is a symbolic link that leads out of the folder. */
type Kind = 'file' | 'folder' | 'missing' | 'outside' | 'unreadable';

/** What a static host has for a URL. `path` is relative to the folder, with slashes. */
export interface Found {
  kind: Kind;
  path: string;
}

const PAGE_TYPES = new Map([
  ['html', 'text/html'],
  ['htm', 'text/html'],
  ['xhtml', 'application/xhtml+xml'],
]);

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Undefined for a file that is no page. */
export function pageTypeOf(path: string): string | undefined {
  return PAGE_TYPES.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase());
}

/** Maps URLs to files as a static host does. Names are looked up in listings, so letter case matters on every system. */
export class Folder {
  readonly path: string;
  readonly base: string;
  /** Null for a folder that cannot be listed. */
  readonly #listings = new Map<string, Map<string, Kind | 'link'> | null>();
  readonly #fileUrls = new Map<string, string>();

  constructor({ path, base }: FolderSeed) {
    this.path = path;
    this.base = comparable(base);
  }

  has(url: string): boolean {
    const plain = comparable(url);
    return plain.startsWith(this.base) || `${withoutQuery(plain)}/` === this.base;
  }

  /** The path that a URL spells, whether or not there is such a file. */
  pathOf(url: string): string {
    const written = withoutQuery(comparable(url));
    if (written.length < this.base.length) return '.';
    const spelt = written.slice(this.base.length - 1);
    const path =
      spelt.includes('%') || spelt.includes('//') ? unescape(spelt).replace(/\/+/g, '/').slice(1) : spelt.slice(1);
    return path === '' || path.endsWith('/') ? `${path}index.html` : path;
  }

  /** The one URL of a file. */
  urlOf(path: string): string {
    const escaped = path.replace(/(?<=^|\/)index\.html$/, '').replace(/[\0- #%?\\]/g, encodeURIComponent);
    return resolveLink(`./${escaped}`, this.base)!;
  }

  find(url: string): Found {
    const path = this.pathOf(url);
    if (path === '.') return { kind: 'folder', path: '' };
    const kind = this.#kindOf(path);
    const isBare = (kind === 'missing' || kind === 'folder') && this.#kindOf(`${path}.html`) === 'file';
    return isBare ? { kind: 'file', path: `${path}.html` } : { kind, path };
  }

  /** The one URL of the file that a URL names. Undefined if it names none. */
  fileUrlOf(url: string): string | undefined {
    if (!this.#fileUrls.has(url)) {
      const { kind, path } = this.find(url);
      if (kind !== 'file') return undefined;
      this.#fileUrls.set(url, this.urlOf(path));
    }
    return this.#fileUrls.get(url);
  }

  /** The paths of all files. A folder that cannot be listed stands for its index, so that it is reported. */
  *files(folder = ''): Generator<string> {
    const listing = this.#listing(folder);
    if (!listing) yield `${folder}index.html`;
    for (const [name, kind] of listing ?? []) {
      // A link to a folder leads to files that are listed under their own names.
      if (kind === 'folder') yield* this.files(`${folder}${name}/`);
      else if (['file', 'outside'].includes(this.#kindOf(folder + name))) yield folder + name;
    }
  }

  #kindOf(path: string): Kind {
    let folder = '';
    let kind: Kind = 'folder';
    for (const name of path.split('/')) {
      if (kind !== 'folder') return kind === 'file' ? 'missing' : kind;
      const listing = this.#listing(folder);
      const listed = listing ? (listing.get(name) ?? 'missing') : 'unreadable';
      kind = listed === 'link' ? this.#followed(folder + name) : listed;
      folder += `${name}/`;
    }
    return kind;
  }

  #listing(folder: string): Map<string, Kind | 'link'> | null {
    let listing = this.#listings.get(folder);
    if (listing !== undefined) return listing;
    try {
      const entries = readdirSync(join(this.path, folder), { withFileTypes: true });
      listing = new Map(entries.map((entry) => [entry.name, entry.isSymbolicLink() ? 'link' : kindOf(entry)]));
    } catch {
      listing = null;
    }
    this.#listings.set(folder, listing);
    return listing;
  }

  #followed(link: string): Kind {
    try {
      const target = realpathSync(join(this.path, link));
      return (target + sep).startsWith(join(realpathSync(this.path), sep)) ? kindOf(statSync(target)) : 'outside';
    } catch {
      return 'missing';
    }
  }
}

/** A pipe or a device is nothing that a host would serve. */
function kindOf(entry: Pick<Dirent, 'isFile' | 'isDirectory'>): Kind {
  return entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'missing';
}

/** The folders of a crawl. Each run makes its own, since they remember what they have listed. */
export class Folders {
  readonly all: readonly Folder[];

  constructor(seeds: readonly FolderSeed[] = []) {
    this.all = seeds.map((seed) => new Folder(seed));
  }

  at(url: string): Folder | undefined {
    return this.all.length === 0 ? undefined : this.all.find((folder) => folder.has(url));
  }
}
