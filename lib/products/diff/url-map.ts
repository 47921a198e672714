import { originOf, targetOf } from '../../core/url/names.js';
import { resolveLink } from '../../core/url/resolve-link.js';

export type Prefixes = [old: string, replacement: string];

/** Reads `OLD=NEW`. A query may hold a `=` too, so the one before a scheme divides them. */
export function parsePrefixes(text: string): Prefixes | null {
  const written = /^(https?:\/\/\S+?)=(https?:\/\/\S+)$/i.exec(text.trim())?.slice(1) ?? [];
  const [old, replacement] = written.map((url) => resolveLink(url));
  if (!old || !replacement) return null;
  // A bare host gains a slash as it is parsed, so the other side needs one too.
  const hasRoot = [old, replacement].some((url) => targetOf(url) === '/');
  return hasRoot ? [old.replace(/\/?$/, '/'), replacement.replace(/\/?$/, '/')] : [old, replacement];
}

/** What the URLs of the old crawl are called in the new one. */
export class UrlMap {
  readonly #prefixes: Prefixes[];
  readonly #used = new Set<string>();

  constructor(prefixes: readonly Prefixes[]) {
    this.#prefixes = prefixes.toSorted(([a], [b]) => b.length - a.length);
  }

  /** The longest prefix that fits is replaced, once. */
  apply(url: string): string {
    const match = this.#prefixes.find(([old]) => url.startsWith(old));
    if (!match) return url;
    this.#used.add(match[0]);
    return match[1] + url.slice(match[0].length);
  }

  /** For a URL that the new crawl names. A staging site often spells out the live host where it means itself. */
  applyAcrossHosts(url: string): string {
    const mapped = this.apply(url);
    return originOf(mapped) === originOf(url) ? url : mapped;
  }

  /** The old prefixes that no URL has had so far. */
  get unused(): string[] {
    return this.#prefixes.map(([old]) => old).filter((old) => !this.#used.has(old));
  }
}
