// What the browser gets. Both sides compile this file, so it imports nothing.

/** The best items of a list, and how long the whole list is. */
export interface Excerpt<T> {
  items: T[];
  total: number;
}

export interface PageLink {
  url: string;
  text: string;
}

/** `parent` is a place in the same list; -1 for a root, and -2 for a page outside the tree. */
export type PageItem = [
  url: string,
  title: string,
  depth: number | null,
  inlinks: number,
  outlinks: number,
  score: number,
  parent: number,
];
export type DomainItem = [domain: string, pages: number, outgoingLinks: number, score: number];

export interface FindingItem {
  /** The URL that it is about, if it is about one. */
  url: string | null;
  note: string;
  /** The share of all rank that it touches. */
  stake: number;
  related: Excerpt<PageLink>;
}

/** One kind of finding. */
export interface CheckItem {
  /** Of its groups in `findings`. */
  key: string;
  kind: string;
  heading: string;
  isError: boolean;
  /** Its rows in `findings.csv`, and the rank of their pages. */
  count: number;
  stake: number;
  /** What the crawl lacks, if the check was not made. */
  lacks: string | null;
}

export interface Picture {
  /** Best first. */
  nodes: [name: string, score: number][];
  edges: [source: number, target: number][];
  total: number;
}

export type Bars = [label: string, count: number][];

export interface ReportData {
  seeds: Excerpt<string>;
  outcomes: Record<string, number>;
  charts: { status: Bars; depth: Bars; latency: Bars };
  pages: Excerpt<PageItem>;
  domains: Excerpt<DomainItem>;
  pictures: { pages: Picture; domains: Picture };
  checks: CheckItem[];
  findings: Record<string, Excerpt<FindingItem>>;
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

export interface CrawlForm {
  url: string;
  maxDepth: string;
  maxPages: string;
  followsExternal: boolean;
}

/** The arguments of the command that a form stands for. */
export function formArguments({ url, maxDepth, maxPages, followsExternal }: CrawlForm): string[] {
  const limits = Object.entries({ '--max-depth': maxDepth, '--max-pages': maxPages }).filter(
    ([, value]) => value !== '',
  );
  return [url.trim(), ...limits.flat(), ...(followsExternal ? ['--scope', 'all'] : [])];
}

export interface UiStatus {
  phase: 'empty' | 'running' | 'stopping' | 'done';
  /** It changes when there is new data to fetch. */
  version: number;
  counts: { pages: number; waiting: number; failed: number };
  state: string | null;
  form: CrawlForm | null;
  hasIndex: boolean;
  files: string[];
  error: string | null;
}
