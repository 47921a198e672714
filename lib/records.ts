// The records that flow between the stages: Visit → Fetched → Page.

export type Outcome = 'ok' | 'redirect' | 'failed' | 'skipped' | 'checked';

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
  /** The fewest links from a seed that were known when the URL was done; null if only a sitemap led to it. */
  depth: number | null;
  title: string;
  /** Each target once, in document order. */
  links: Link[];
  /** It was read from the cache, and not fetched. */
  cached: boolean;
  /** The name of its file, for a page that was saved or cached. */
  hash?: string;
  /** With `keep: ['text']`. */
  text?: string;
  /** With `keep: ['html']`. */
  html?: string;
}

/** Takes a body as it arrives. */
export interface ByteSink {
  write(chunk: Buffer): void;
  end(): void;
  destroy?(): void;
}

/** @internal A request that the frontier makes for itself. Its answer goes no further than the fetcher. */
export interface Subrequest {
  purpose: 'robots' | 'sitemap' | 'check';
  method?: 'HEAD' | 'GET';
  /** It asks whether a host is there: first, once, and for a URL that was allowed before. */
  isProbe?: boolean;
  /** The body is cut off here. */
  maxBytes: number;
  mayFollow(redirectTo: string): boolean;
  /** Called for each attempt that gets a 2xx. */
  open(url: string): ByteSink;
  /** Called once, with the answer at the end of all redirects and retries. */
  finish(url: string, answer: Answer): Promise<void> | void;
  /** For a subrequest that may be dropped before it starts. */
  cancel?(): void;
}

/** @internal What the seeds entitle a URL to. Links and redirects never add to it. */
export interface Trust {
  readonly firstSeed: string;
  /** Whether the user named this URL's host, or opened the address range. */
  allowsPrivate(url: string, isLoopback: boolean): boolean;
  allowsHeaders(url: string): boolean;
  allowsSecrets(url: string): boolean;
  /** The `Authorization` value for the credentials that a seed of this origin had. */
  credentialsFor(url: string): string | undefined;
}

/** @internal What the frontier and its store need from the extractor, whatever the extractor's own options. */
export interface Needs {
  anchors: boolean;
  hashes: boolean;
  bodies: boolean;
  obeyNofollow: boolean;
}

/** @internal What lets a server answer "not modified". */
export interface Validators {
  etag: string | null;
  lastModified: string | null;
}

/** @internal What the stages may ask of the crawl as a whole. */
export interface Crawl {
  trust: Trust;
  needs: Needs;
  /** Keeps the crawl from ending until the returned function is called. */
  hold(): () => void;
  /** The user wants it to end now. */
  isInterrupted: () => boolean;
}

/** @internal What is known of a URL beyond its `Page`. */
export interface Details extends Partial<Validators> {
  feeds?: string[];
  contentHash?: Uint8Array;
  body?: { contentType: string; gzip: Uint8Array };
  latencyMs?: number;
  /** The very rule behind its reason. */
  detail?: string;
  /** It failed, but says nothing of whether the page is still there. */
  isRetryable?: boolean;
}

/** The frontier's claim on a URL. The crawl cannot end while one is open. */
export interface Lease {
  /** Closes the lease of a record that a stage drops before the extractor. */
  skip(reason?: string): Promise<void>;
  /** @internal */
  readonly crawl: Crawl;
  /** @internal The answer that stands in for a request that must not be made. */
  readonly refusal: Answer | null;
  /** @internal */
  readonly subrequest: Subrequest | null;
  /** @internal The host has sent something that is not quite HTTP. */
  readonly needsRepair: boolean;
  /** @internal A kept connection has failed it already. */
  readonly needsFreshConnection: boolean;
  /** @internal Stands in the request for the visit's URL, which redirected to this other spelling of itself. */
  readonly requestUrl: string | null;
  /** @internal */
  readonly validators: Validators | null;
  /** @internal False once no more may be sent. Connecting takes time, so it is asked again just before sending. */
  readonly isValid: boolean;
  /** @internal Asks to start the request. False means that the frontier took the URL back and closed the lease. */
  begin(cancel: () => void): boolean;
  /** @internal Frees the host. False means that the frontier kept the answer and closed the lease. */
  release(answer: Answer): boolean;
  /** @internal Closes the lease, and leaves the URL waiting. */
  putBack(): Promise<void>;
  /** @internal Stores the page with its links, closes the lease, and returns the pages that are now final. */
  settle(page: Page, details?: Details): Promise<Page[]>;
}

/** A URL that may be requested now. */
export interface Visit {
  url: string;
  depth: number | null;
  /** Only a visit for a `page` gives a record after the fetcher. */
  purpose: 'page' | 'robots' | 'sitemap' | 'check';
  lease: Lease;
}

export type Headers = Record<string, string | string[] | undefined>;

/** @internal What the frontier needs to know of a failure, beyond its reason. */
export interface Fault {
  /** The same request may well succeed later. */
  isRetryable?: boolean;
  /** Nothing there took the connection, or spoke TLS. */
  isUnreached?: boolean;
  /** A connection that had been idle was closed before any answer, as servers do without notice. */
  isStale?: boolean;
  /** A lenient reading might understand the answer. */
  isMalformed?: boolean;
  /** The server sent its own certificate only. Browsers find the missing one themselves. */
  lacksIntermediate?: boolean;
  /** This machine has run out of sockets or memory, so the request was never sent. */
  isShortage?: boolean;
}

export interface Answer extends Result {
  /** The response headers, with names in lower case. */
  headers: Headers;
  /** The decompressed body of a page; null for every other outcome. */
  body: Buffer | null;
  cached?: boolean;
  hash?: string;
  /** @internal The very rule behind the reason. */
  detail?: string;
  /** @internal */
  fault?: Fault;
  /** @internal The body went on past a subrequest's limit. */
  isCut?: boolean;
}

export interface Fetched extends Visit, Answer {}

/** An answer that has no body. */
export function bareAnswer(outcome: Outcome, reason: string | null, status: number | null = null): Answer {
  return { outcome, status, reason, redirectTo: null, headers: {}, body: null };
}

const NO_NEEDS: Needs = { anchors: false, hashes: false, bodies: false, obeyNofollow: false };
const NO_TRUST: Trust = {
  firstSeed: '',
  allowsPrivate: () => false,
  allowsHeaders: () => false,
  allowsSecrets: () => false,
  credentialsFor: () => undefined,
};

/** @internal A lease for a record that no frontier waits for. */
export function freeLease(refusal: Answer | null = null): Lease {
  return {
    crawl: { trust: NO_TRUST, needs: NO_NEEDS, hold: () => () => {}, isInterrupted: () => false },
    refusal,
    subrequest: null,
    needsRepair: false,
    needsFreshConnection: false,
    requestUrl: null,
    validators: null,
    isValid: true,
    begin: () => true,
    release: () => true,
    settle: async (page) => [page],
    skip: async () => {},
    putBack: async () => {},
  };
}

/** @internal A page that was kept on disk, as the extractor takes it. */
export function fetchedFromDisk(url: string, contentType: string, body: Buffer): Fetched {
  const answer = { ...bareAnswer('ok', null, 200), headers: { 'content-type': contentType }, body, cached: true };
  return { ...answer, url, depth: null, purpose: 'page', lease: freeLease() };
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

/** Why a request gave nothing, in a few words. */
export function causeOf({ status, reason, redirectTo }: Result): string {
  return reason === 'http-status' ? `status ${status}` : (reason ?? `redirects to ${redirectTo}`);
}
