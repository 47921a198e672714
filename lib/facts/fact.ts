/** Words by attribute. A tag matches if one of those attributes holds one of its words, in any letter case. */
export type TagFilter = Record<string, readonly string[]>;

export interface Tag {
  name: string;
  attribute(name: string): string | undefined;
  isInNoscript: boolean;
}

/** Reads one page. Nothing inside a `template` reaches it. */
export interface Collector<Value> {
  /** While this holds it hears all tags and text, and the fast path is off. Otherwise it hears only what it declared. */
  isListening?: boolean;
  startTag?(tag: Tag): void;
  /** The trimmed content of a declared `title`, `script` or `style`, which holds no markup. */
  rawText?(text: string, tag: Tag): void;
  /**
   * These two are called only while it is listening. Blocks begin and end with a line break, so collapse white space.
   * Tags come as they are written: an end tag that the page leaves out is not implied.
   */
  text?(text: string, isInNoscript: boolean): void;
  endTag?(name: string): void;
  value(page: PageContext): Value;
}

export interface PageContext {
  /** The absolute URL for an href, or null if that is not http or https. */
  resolve(href: string): string | null;
  html(): string;
}

/** Something that is read from one page. Its value has to survive JSON. */
export interface Fact<Value> {
  /** The start tags that it reads, in lower case. The fast path stops at these, and may pass over any other. */
  tags: Record<string, true | TagFilter>;
  /** Its value on a record that is no page. */
  empty: Value;
  /** Set for a value as large as the page. A store keeps the page instead, with `keepPages`. */
  isTooLargeToStore?: boolean;
  collector(): Collector<Value>;
}
