/** Stands between two passages. No page's text has it. */
export const PASSAGE_END = '\0';
/** In `spans`, for code that is no link. */
export const CODE = -1;

/** The running text of a page's main content, with what is needed to link words of it. */
export interface Prose {
  /** The passages, with their white space as it is written. */
  text: string;
  /** Three numbers each, in the order of their starts: a start, an end, and `CODE` or a place in `links`. */
  spans: number[];
  /** Two numbers each: a place in the text, and the line that the markup has there. Newlines in the text count on from it. */
  lines: number[];
  /** Every URL that the main content links to, also outside running text, with its fragment. */
  links: string[];
  /** What a link may call the page or a place on it. A term has level 0. */
  names: [text: string, level: number, anchor: string][];
  lang: string;
  /** By the page's own markup and headers. */
  isListed: boolean;
  canonical: string;
}

export const NO_PROSE: Prose = {
  text: '',
  spans: [],
  lines: [],
  links: [],
  names: [],
  lang: '',
  isListed: false,
  canonical: '',
};
