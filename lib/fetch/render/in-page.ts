// What runs inside a page, as both sides see it. The browser's code compiles this file too, so it imports nothing.

export interface Snapshot {
  /** Null if it is longer than the limit. */
  html: string | null;
  /** Where the document now says that it is. */
  url: string;
  /** XHTML that the browser has read only up to its first error. */
  isMalformed: boolean;
  isEmpty: boolean;
}

export interface InPage {
  /** Throws for a selector that is not valid. */
  has(selector: string): boolean;
  snapshot(loadedAs: string, maxLength: number): Snapshot;
  /** Whether the scripts have changed the title, the links or much of the text that this markup has. */
  differsFrom(html: string, loadedAs: string): boolean;
  /** Drops what the next page in the tab could find of this one. */
  leave(): void;
}

/** The method of a request by which the page says that a list has loaded a further block. It is never sent on. */
export const BLOCK_LOADED = 'BLOCK';
/** A list that loads more whenever its end is in view is followed this far. */
export const MAX_BLOCKS = 25;
