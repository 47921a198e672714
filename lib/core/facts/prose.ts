/** Stands between two passages. No page's text has it. */
export const PASSAGE_END = '\0';
/** In `spans`, for code that is no link. */
export const CODE = -1;

/** What a link may call the page or a place on it: a heading, or with level 0 a term. */
export type PartName = [text: string, level: number, anchor: string];

/** The running text of a page's main content, with what is needed to link words of it. */
export interface Prose {
  /** The passages, with their white space as it is written. */
  text: string;
  /** Three numbers each, in the order of their starts: a start, an end, and `CODE` or a place in `links`. */
  spans: Int32Array;
  /** Two numbers each: a place in the text, and the line that the markup has there. Newlines in the text count on from it. */
  lines: Int32Array;
  /** A line for every URL that the main content links to, with its fragment if the link stands in running text. */
  links: string;
  /** As JSON, its `PartName`s. A list of many small values would cost far more to pass between threads and to the disk. */
  names: string;
  lang: string;
  /** By the page's own markup and headers. */
  isListed: boolean;
  canonical: string;
}

export const NO_PROSE: Prose = {
  text: '',
  spans: new Int32Array(),
  lines: new Int32Array(),
  links: '',
  names: '[]',
  lang: '',
  isListed: false,
  canonical: '',
};
