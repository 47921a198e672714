import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

/** `outside` is a symbolic link that leads out of the folder. */
export type Kind = 'file' | 'folder' | 'missing' | 'outside' | 'unreadable';

/** The files under a folder. Names are looked up in listings, so letter case matters on every system. */
export class Listings {
  readonly path: string;
  /** Null for a folder that cannot be listed. */
  readonly #listings = new Map<string, Map<string, Kind | 'link'> | null>();
  #byLowerCase: Map<string, string> | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** The file whose path differs from this one in letter case at most. */
  likeNamed(path: string): string | undefined {
    this.#byLowerCase ??= new Map(Array.from(this.files(), (file) => [file.toLowerCase(), file]));
    return this.#byLowerCase.get(path.toLowerCase());
  }

  /** The paths of all files. A folder that cannot be listed stands for its index, so that it is reported. */
  *files(folder = ''): Generator<string> {
    const listing = this.#listing(folder);
    if (!listing) yield `${folder}index.html`;
    for (const [name, kind] of listing ?? []) {
      // A link to a folder leads to files that are listed under their own names.
      if (kind === 'folder') yield* this.files(`${folder}${name}/`);
      else if (['file', 'outside'].includes(this.kindOf(folder + name))) yield folder + name;
    }
  }

  kindOf(path: string): Kind {
    const parent = path.slice(0, path.lastIndexOf('/') + 1);
    // Only a folder that was found has a listing.
    let folder = this.#listings.has(parent) ? parent : '';
    let kind: Kind = 'folder';
    for (const name of path.slice(folder.length).split('/')) {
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
