// The records that flow between the stages: Visit → Fetched → Page.

export type Outcome = 'ok' | 'redirect' | 'failed' | 'skipped';

export interface Link {
  url: string;
  /** The anchor's text, with `keep: ['anchors']`. */
  text?: string;
  /** The anchor's `rel` attribute, with `keep: ['anchors']`. */
  rel?: string;
}

/** How the request for a URL ended. */
export interface Result {
  outcome: Outcome;
  /** The HTTP status, or null when no answer came. */
  status: number | null;
  /** A stable code that says why a URL failed or was skipped. */
  reason: string | null;
  redirectTo: string | null;
}

/** A URL that is done. It is plain data: later stages may drop, batch or delay it. */
export interface Page extends Result {
  url: string;
  /** The fewest links from a seed that were known when the URL was done. */
  depth: number | null;
  title: string;
  /** Each target once, in document order. */
  links: Link[];
  cached: boolean;
  /** With `keep: ['text']`. */
  text?: string;
  /** With `keep: ['html']`. */
  html?: string;
}

/** The frontier's claim on a URL. The crawl cannot end while one is open. */
export interface Lease {
  /** Closes the lease of a record that a stage drops before the extractor. */
  skip(reason?: string): Promise<void>;
  /** @internal Asks to start the request. False means that the crawl has stopped and the lease is closed. */
  begin(cancel: () => void): boolean;
  /** @internal Frees the host. False means that the frontier took the URL back and the lease is closed. */
  release(answer: Answer): boolean;
  /** @internal Stores the page with its links, brings it up to date with the store, and closes the lease. */
  settle(page: Page): Promise<void>;
  /** @internal Keeps the crawl from ending until the returned function is called. */
  holdCrawl(): () => void;
}

/** A URL that may be requested now. */
export interface Visit {
  url: string;
  depth: number | null;
  lease: Lease;
}

export type Headers = Record<string, string | string[] | undefined>;

export interface Answer extends Result {
  /** The response headers, with names in lower case. */
  headers: Headers;
  /** The decompressed body of a page; null for every other outcome. */
  body: Buffer | null;
}

export interface Fetched extends Visit, Answer {}

/** An answer that has no body. */
export function bareAnswer(outcome: Outcome, reason: string | null, status: number | null = null): Answer {
  return { outcome, status, reason, redirectTo: null, headers: {}, body: null };
}

/** A page that has no title or links yet. */
export function barePage({ url, depth }: Pick<Visit, 'url' | 'depth'>, result: Result): Page {
  const { outcome, status, reason, redirectTo } = result;
  return { url, outcome, status, reason, depth, redirectTo, title: '', links: [], cached: false };
}

/** The first value of a header that the server may have repeated. */
export function firstHeader(headers: Headers, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}
