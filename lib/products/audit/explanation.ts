// The browser compiles this file too, so it imports nothing.

export interface PageLink {
  url: string;
  text: string;
}

export interface Explanation {
  url: string;
  title: string;
  verdict: string;
  chain: PageLink[];
  /** The pages that give it most, each with its share of this page's score. */
  sources: { url: string; share: number }[];
  linksIn: PageLink[];
  linksOut: PageLink[];
}
