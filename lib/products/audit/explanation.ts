// The browser compiles this file too, so it imports nothing.

export interface PageLink {
  url: string;
  text: string;
}

export interface Explanation {
  url: string;
  title: string;
  verdict: string;
  /** Null for a URL that has no rank. The best page has place 1. */
  score: number | null;
  place: number | null;
  depth: number | null;
  chain: PageLink[];
  /** The pages that give it most, each with its share of this page's score. */
  sources: { url: string; share: number }[];
  linksIn: PageLink[];
  linksOut: PageLink[];
}

export interface DomainExplanation extends Pick<Explanation, 'verdict' | 'score' | 'place'> {
  domain: string;
  sources: { domain: string; share: number }[];
}
