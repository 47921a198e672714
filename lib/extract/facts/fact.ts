import type { FactOptions } from '../../core/facts/content.js';
import type { Tree } from '../parse/tree-builder.js';

/**
 * Words by attribute. A tag matches if one of those attributes holds one of its words, in any letter case. For `true` it
 * only has to be there.
 */
export type TagFilter = Record<string, true | readonly string[]>;

/** Stands for every name, and needs a filter. */
export const ANY_TAG = '*';

/** Stands in the text where a block begins or ends. It is white space, but not one that pages are written with. */
export const BLOCK_EDGE = '\v';

export interface Tag {
  name: string;
  attribute(name: string): string | undefined;
  isInNoscript: boolean;
  /** It ends in `/>`, which closes an element only in SVG and MathML. */
  isSelfClosing: boolean;
  /** Where it starts, from 1, for a fact that `readsLines`. */
  line: number;
}

/** Reads one page. Nothing inside a `template` reaches it. */
export interface Collector<Value> {
  /** While this holds it hears all tags and text, and the fast path is off. Otherwise it hears only what it declared. */
  isListening?: boolean;
  startTag?(tag: Tag): void;
  /** Tags come as they are written: an end tag that the page leaves out is not implied. */
  endTag?(name: string): void;
  /** The content of a declared `title`, `script` or `style`, which holds no markup. */
  rawText?: (text: string, tag: Tag) => void;
  /** The pieces may be cut anywhere. Blocks begin and end with `BLOCK_EDGE`, so collapse white space. */
  text?(text: string, isInNoscript: boolean): void;
  /** For a fact with `unscannedTags`: the id of a tag that it does not hear. */
  scannedId?(id: string): void;
  /** The same for a whole `a` with an href. It has heard the text already, as part of the page's. */
  scannedLink?(href: string, line: number, text: string): void;
  value(page: PageContext): Value;
}

export interface PageContext {
  url: string;
  /** What relative links start from. */
  base: string;
  /** The absolute URL for an href, or null if that is not http or https. */
  resolve(href: string): string | null;
  html(): string;
  body: Uint8Array;
  title: string;
  options: FactOptions;
  /** For a fact that `readsTree`. */
  tree: Tree;
  /** A declared header, with commas between its values. */
  header(name: string): string;
  /** It was read from a folder, where several URLs name one file. */
  isFile: boolean;
  /** A browser wrote its markup, so its lines are those of no file. */
  isRendered: boolean;
  /** `resolve` keeps a fragment that is a route. */
  hasRoutes: boolean;
}

/** Something that is read from one page. Its value is copied between threads, and has to survive JSON if a state stores it. */
export interface Fact<Value> {
  /** The tags that it reads, in lower case, and `/name` for an end tag. The fast path may pass over any other. */
  tags: Record<string, true | TagFilter>;
  /** What it still has to hear where the scanner reports ids and links by itself, which is several times as fast. */
  unscannedTags?: Record<string, true | TagFilter>;
  headers?: readonly string[];
  /** It hears all visible text, even while it is not listening. */
  readsText?: boolean;
  readsLines?: boolean;
  readsTree?: boolean;
  /** It works on the page's whole tree, which takes many times as long as reading its tags. */
  isSlow?: boolean;
  /** A page that fails only in this is read without it, and keeps its links. */
  isDispensable?: boolean;
  /** Loads its libraries. That is done before a page's deadline starts. */
  load?(): unknown;
  collector(): Collector<Value>;
}
