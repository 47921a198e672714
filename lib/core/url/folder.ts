import { statSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { type Kind, Listings } from '../files/listings.js';
import { type Hosting, isFolderPath } from '../hosting/hosting.js';
import { type HostingName, hostingOf } from '../hosting/list.js';
import { RuleIndex } from '../hosting/rule-index.js';
import { comparable, withoutQuery, folderOf, originOf, targetOf } from './names.js';
import { resolveLink } from './resolve-link.js';

/** A folder, by its absolute path, and the URL at which it is published. That ends with a slash. */
export interface FolderSeed {
  path: string;
  base: string;
}

/** What a static host has for a URL. `path` is relative to the folder, with slashes. */
export type Found =
  | { kind: Exclude<Kind, 'folder'>; path: string }
  /** Status 200 is a rewrite. */
  | { kind: 'redirect'; status: number; to: string }
  /** Only the host can tell. */
  | { kind: 'hosted' };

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

/** Maps URLs to files as a static host does. */
export class Folder {
  readonly path: string;
  readonly base: string;
  readonly listings: Listings;
  /** Without its last slash. */
  readonly #bareBase: string;
  readonly #hostingName: HostingName | undefined;
  #hosting: Hosting | undefined;
  #rules: RuleIndex | undefined;
  readonly #fileUrls = new Map<string, string>();

  constructor({ path, base }: FolderSeed, hosting?: HostingName) {
    this.path = path;
    this.base = comparable(base);
    this.#bareBase = this.base.slice(0, -1);
    this.listings = new Listings(path);
    this.#hostingName = hosting;
  }

  get hosting(): Hosting {
    return (this.#hosting ??= hostingOf(this.path, this.#hostingName));
  }

  /** Whether `/a` may be `a.html`. */
  get servesBareNames(): boolean {
    return this.#hostingName === undefined || !this.hosting.needsExtension;
  }

  has(url: string): boolean {
    const plain = comparable(url);
    return plain.startsWith(this.#bareBase) && '/?#'.includes(plain.charAt(this.#bareBase.length));
  }

  /** The file that a URL spells, whether or not there is one. */
  pathOf(url: string): string {
    const path = this.#speltPath(url);
    return path === null ? '.' : isFolderPath(path) ? `${path}index.html` : path;
  }

  /** The one URL of a file. */
  urlOf(file: string): string {
    return this.#urlAt(this.hosting.pathOf(file));
  }

  find(url: string): Found {
    const path = this.#speltPath(url);
    if (path === null) return { kind: 'redirect', status: 301, to: this.base };
    const { rules, ownPaths } = this.hosting;
    const found = this.#onDisk(path);
    const isShadowed =
      found.kind === 'redirect'
        ? this.#onDisk(this.#speltPath(found.to)!).kind !== 'missing'
        : found.kind !== 'missing';
    if (!isShadowed && ownPaths.some((own) => `/${path}`.startsWith(own))) return { kind: 'hosted' };
    return (rules.length > 0 && this.#byRule(url, path, isShadowed, found)) || found;
  }

  /** The one URL of the file that a URL names. Undefined if it names none. */
  fileUrlOf(url: string): string | undefined {
    if (!this.#fileUrls.has(url)) {
      const found = this.find(url);
      if (found.kind !== 'file') return undefined;
      const own = this.urlOf(found.path);
      // From another folder, the page's relative links lead elsewhere.
      const isSame = this.#speltPath(folderOf(own)) === this.#speltPath(folderOf(url));
      this.#fileUrls.set(url, isSame ? own : url);
    }
    return this.#fileUrls.get(url);
  }

  /** Where a rule's target leads. Under a base with a path, a rule may be written with that path or without. */
  ruleTarget(written: string): string | null {
    const isRebased = /^\/(?!\/)/.test(written) && !`${written}/`.startsWith(targetOf(this.base));
    return resolveLink(isRebased ? `.${written}` : written, this.base);
  }

  /** Null for the base without its slash. */
  #speltPath(url: string): string | null {
    const written = withoutQuery(comparable(url));
    if (written.length < this.base.length) return null;
    const spelt = written.slice(this.base.length - 1);
    return spelt.includes('%') || spelt.includes('//') ? unescape(spelt).replace(/\/+/g, '/').slice(1) : spelt.slice(1);
  }

  #urlAt(path: string): string {
    return resolveLink(`./${path.replace(/[\0- #%?\\]/g, encodeURIComponent)}`, this.base)!;
  }

  readonly #has = (path: string): boolean => {
    const kind = this.listings.kindOf(path.replace(/\/$/, ''));
    return path.endsWith('/') ? kind === 'folder' : kind !== 'folder' && kind !== 'missing';
  };

  #onDisk(path: string): Found {
    const { hosting, listings } = this;
    const route = hosting.route(path, this.#has);
    if ('to' in route) return { kind: 'redirect', status: route.status, to: this.#urlAt(route.to) };
    const kind = listings.kindOf(route.file);
    if (kind !== 'missing' && kind !== 'folder') return { kind, path: route.file };
    const forms = hosting.ignoresCase ? [route.file, `${path}.html`, `${path}/index.html`] : [];
    const other = forms.map((form) => listings.likeNamed(form)).find(Boolean);
    return other ? { kind: 'redirect', status: 200, to: this.urlOf(other) } : { kind: 'missing', path: route.file };
  }

  #byRule(url: string, path: string, isShadowed: boolean, onDisk: Found): Found | null {
    const rules = (this.#rules ??= new RuleIndex(this.hosting));
    const query = new URL(url).searchParams;
    const whole = unescape(targetOf(this.base)) + path;
    const forms = new Set([whole, originOf(url) + whole, `/${path}`]);
    const [rule, target] = [...forms].map((form) => rules.find(form, query, isShadowed)).find(Boolean) ?? [];
    if (!rule) return null;
    if (rule.isConditional) return { kind: 'hosted' };
    const to = this.ruleTarget(target!);
    if (rule.status >= 400 || to === null) return { kind: 'missing', path };
    if (rule.status !== 200) return { kind: 'redirect', status: rule.status, to };
    // A rewrite is not rewritten again.
    const file = this.has(to) && this.pathOf(to);
    if (file && 'path' in onDisk && onDisk.path === file) return null;
    return { kind: 'redirect', status: 200, to: file && this.#has(file) ? this.urlOf(file) : to };
  }
}

/** The folders of a crawl. Each run makes its own, since they remember what they have listed. */
export class Folders {
  readonly all: readonly Folder[];

  constructor({ folders = [], hosting }: { folders?: readonly FolderSeed[]; hosting?: HostingName }) {
    this.all = folders.map((seed) => new Folder(seed, hosting));
  }

  at(url: string): Folder | undefined {
    for (const folder of this.all) if (folder.has(url)) return folder;
    return undefined;
  }
}
