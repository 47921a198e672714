// What the views of a crawl read. This folder runs in the browser for the report, and in the server for the local page,
// so it uses nothing of Node.
import type { ScoreFormat } from '../../../graph/score-format.js';
import type { Suggestion } from '../../links/suggestion.js';

/** The best items of a list, and how long the whole list is. */
export interface Excerpt<T> {
  items: T[];
  total: number;
}

export type Severity = 'error' | 'warning' | 'notice';

export type Bars = [label: string, count: number][];

export interface Picture {
  /** Best first. */
  nodes: [name: string, score: number][];
  edges: [source: number, target: number][];
  total: number;
}

/** One kind of finding. */
export interface CheckItem {
  kind: string;
  heading: string;
  advice: string;
  severity: Severity;
  /** Its rows in `findings.csv`, and the rank of their pages. */
  count: number;
  stake: number;
  /** What the crawl lacks, if the check was not made. */
  lacks: string | null;
}

/** Says how the results are partial. A link leads to a list in the view of other URLs. */
export interface Notice {
  text: string;
  links: [label: string, filter: Record<string, string>][];
}

/** What is small at any size of crawl. */
export interface Summary {
  seeds: Excerpt<string>;
  /** The day of the crawl, in words. */
  date: string;
  /** A few sentences on what matters most. */
  lead: string[];
  outcomes: Record<string, number>;
  charts: { indexing: Bars; status: Bars; depth: Bars; latency: Bars };
  pictures: { pages: Picture; domains: Picture };
  checks: CheckItem[];
  notices: Notice[];
  /** The option that kept links to other sites from being checked, if there are such links. */
  outsideUnchecked: string | null;
  /** Those of the scores in the CSV files. */
  formats: { pages: ScoreFormat; domains: ScoreFormat };
  /** The flags that changed how the scores were computed. */
  rankedWith: string;
  crawledDomains: number;
  /** Those of the facts that the table of pages can show. */
  factColumns: string[];
  groupsBySite: boolean;
  /** The other URLs, by the code of their reason. */
  codes: Bars;
  /** What is lacking for links to add, if anything is. */
  whyNoSuggestions: string | null;
  /** Those with the most findings. */
  folders: string[];
}

/** In columns and in the order of their URLs, which compresses best. A page's place here is its number. */
export interface Pages {
  urls: string[];
  titles: string[];
  depths: (number | null)[];
  inlinks: number[];
  outlinks: number[];
  /** -1 for a page that has no rank. */
  scores: number[];
  /** The number of the page above it in the tree; -1 for a root, and -2 for a page outside the tree. */
  parents: number[];
  total: number;
}

export interface Links {
  /** For each page the numbers of its targets, sorted, each as its gap to the one before. Null where they were cut. */
  gaps: (number[] | null)[];
  /** The targets that are not among the pages. Their numbers follow those of the pages. */
  urls: string[];
  /** For each of those, the number of the URL where its redirects end. */
  redirectTargets: number[];
  /** Where not all links carry rank: for each page, the pages that it links to without giving them any. */
  uncounted: number[][] | null;
}

export type DomainRow = [domain: string, pages: number, outgoingLinks: number, score: number];

/** Beside those of `pages.csv`, the outcome can be `asset`, or `unchecked`, by a limit, or `left out`, by the options. */
export type OtherRow = [
  url: string,
  outcome: string,
  status: number | null,
  code: string,
  redirectTo: string | null,
  bytes?: number,
];

export type FindingRow = [
  page: string,
  target: string,
  href: string | null,
  cause: string,
  code: string,
  file: string,
  line: number | null,
  anchorText: string,
  stake: number,
];

/** The findings that one edit is likely to mend. */
export interface Group extends Excerpt<FindingRow> {
  kind: string;
  severity: Severity;
  subject: string;
  stake: number;
  /** What the target of its first finding was likely meant to be. */
  guess?: string;
}

export interface Findings {
  /** In the order of `findings.csv`. */
  groups: Group[];
  /** For each kind that has any: its severity, and how many groups and findings the crawl has. */
  totals: { kind: string; severity: Severity; groups: number; findings: number }[];
  /** For a further URL of a file, the one under which its findings stand. */
  aliases: [alias: string, url: string][];
}

/** The cells of `facts.csv` after the URL. */
export interface Facts {
  columns: string[];
  /** By the numbers of the pages. Null where they were cut. */
  rows: (string[] | null)[];
}

export type SuggestionItem = Suggestion & { anchorAt: number };

export interface Parts {
  pages: Pages;
  seeds: Excerpt<string>;
  domains: Excerpt<DomainRow>;
  others: Excerpt<OtherRow>;
  findings: Findings;
  links: Links;
  /** Null without an audit. */
  facts: Facts | null;
  suggestions: Excerpt<SuggestionItem>;
}

/** The lists of a crawl. Each is made, or unpacked, when it is first asked for. In a report they may be cut. */
export type Catalog = { [Name in keyof Parts]: () => Promise<Parts[Name]> };

/** What a report carries. A part that is a string is JSON in gzip in base64. */
export interface Packed extends Summary {
  parts: { [Name in keyof Parts]: Parts[Name] | string };
}

/** The filters of a list, with the `start` and `count` of the items that are wanted. */
export type Query = Partial<Record<string, string>>;

/** `total` counts the items that match and can be shown. `missing` are those that may match, but were cut. */
export interface Slice<T> extends Excerpt<T> {
  missing: number | 'some';
  /** The place of the item that a reader is looking for. */
  sought?: number;
}
