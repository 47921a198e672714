import type { Meter } from '../meter.js';
import type { Link } from '../records.js';

export interface WarningOptions {
  /** Receives what does not stop the work, such as a bad seed. The default is `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

type CachedContent = string | Uint8Array | null | undefined;

/** Every crawling stage takes these and uses the ones that concern it. */
export interface CrawlOptions extends WarningOptions {
  /** Exactly this many pages, when that many exist. Failures and redirects do not count. */
  maxPages?: number;
  maxPagesPerDomain?: number;
  /** The most links between a seed and a fetched URL. */
  maxDepth?: number;
  /** No request starts after this time, and the stream ends normally. */
  maxTimeMs?: number;
  /** Which links are fetched, relative to the seeds. Default `domain`. */
  scope?: 'domain' | 'site' | 'prefix' | 'all';
  /** Follow only links in which one of these patterns is found. */
  include?: string | RegExp | readonly (string | RegExp)[];
  /** Follow no link in which one of these patterns is found. */
  exclude?: string | RegExp | readonly (string | RegExp)[];
  /** Treat URLs that differ only in their query as one, and fetch it without the query. */
  ignoreQuery?: boolean;
  /** Names of query and `;` parameters to cut from every URL, beside session ids. `*` is a wildcard, and `none` keeps the ids. */
  ignoreParam?: string | readonly string[];
  /** Asked once about each new URL that passes the patterns. A URL that it refuses stays refused. */
  follow?: (link: Link) => boolean;
  /** `rank` fetches first what the links seen so far make important. Default `breadth`. */
  order?: 'breadth' | 'rank';
  /** Asked once about each new URL that may be fetched. The highest goes first. It takes the place of `order`. */
  priority?: (link: Link) => number;
  /** Neither follow nor rank links marked nofollow, ugc or sponsored, or those of a page marked nofollow. */
  obeyNofollow?: boolean;
  /** Also take URLs from sitemaps and feeds. */
  sitemaps?: boolean;
  ignoreRobots?: boolean;
  /** Once the pages are done, ask for the status of each link's target that is out of scope. */
  checkLinks?: boolean;
  /** Requests in flight. Default 64. */
  concurrency?: number;
  /** Requests in flight to one host. Default 2. */
  hostConcurrency?: number;
  /** The pause between one answer from a host and the next request to it. Default 0. */
  delayMs?: number;
  /** Further attempts after a failure that may pass. Default 2. */
  retries?: number;
  /** How long to wait for a host that has answered and is now away, or for the network. Default 300,000. */
  patienceMs?: number;
  /** Parser threads. The default is one less than the cores, from 1 to 4. */
  threads?: number;
  /** The time for a whole request, body included; 0 for no limit. Default 30,000. */
  timeoutMs?: number;
  /** The largest body, after decompression. Default 10 MiB. */
  maxBodyBytes?: number;
  /** The longest chain of redirects. Default 10. */
  maxRedirects?: number;
  userAgent?: string;
  /** Entries of the form `HOST:PORT:ADDRESS`, as in curl. HOST may be `*`. */
  resolve?: string | readonly string[];
  /** Lines of the form `Name: value`, sent to the seeds' domains only. */
  header?: string | readonly string[];
  /** An http or https proxy, or an empty text for none. The default comes from `HTTP_PROXY` and `HTTPS_PROXY`. */
  proxy?: string;
  /** Accept any TLS certificate. */
  insecure?: boolean;
  /** Which addresses that are not public may be reached. Default `seeds`. */
  privateAddresses?: 'seeds' | 'allow' | 'deny';
  /** An SQLite file or a `postgres://` URL that keeps the crawl. A crawl on an existing one resumes or joins it. */
  state?: string;
  /** On PostgreSQL, how long a worker that has gone silent keeps its hosts. Default 20,000. */
  leaseMs?: number;
  /** Keep the compressed body of each page in the state. */
  keepPages?: boolean;
  /** A folder to write each page to. */
  save?: string;
  /** A folder to save pages to and read them from, or a function that gives the page for a URL if it has it. */
  cache?: string | ((url: string) => CachedContent | Promise<CachedContent>);
  /** A WARC file to add each request and answer to. */
  warc?: string;
  /** What a page carries beyond its title and link targets. */
  keep?: readonly ('anchors' | 'text' | 'html')[];
  /** Destroys the stage with an `AbortError`. */
  signal?: AbortSignal;
  /** @internal */
  meter?: Meter;
  /** @internal How long requests in flight may go on after the time limit. */
  graceMs?: number;
  /** @internal How many domains are kept in memory while others wait in the store. */
  activeDomains?: number;
  /** @internal The seeds that the user named one by one, where they come mixed with a list. */
  namedSeeds?: readonly string[];
}

export interface RankOptions extends WarningOptions {
  /** Default 0.85. */
  damping?: number;
  /** Default 30, or 1,000 with a tolerance. */
  iterations?: number;
  /** Stop once a round changes the scores by less than this in all. */
  tolerance?: number;
}

export interface GroupOptions {
  /** Default `domain`. */
  groupBy?: 'domain' | 'site';
}

export const DEFAULTS = {
  scope: 'domain',
  order: 'breadth',
  concurrency: 64,
  hostConcurrency: 2,
  retries: 2,
  patienceMs: 300_000,
  privateAddresses: 'seeds',
  timeoutMs: 30_000,
  maxBodyBytes: 10 * 2 ** 20,
  maxRedirects: 10,
  leaseMs: 20_000,
  damping: 0.85,
  iterations: 30,
  iterationsWithTolerance: 1000,
  groupBy: 'domain',
} as const;

export function warn({ onWarning }: WarningOptions, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message, 'CrawlrankWarning');
}

/** A flag is named after its option, less the unit. */
export function flagName(option: string): string {
  return option.replace(/(?:Ms|Bytes)$/, '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The values of an option that takes one or several. */
export function listOf<T>(value: T | readonly T[] | undefined): T[] {
  return value === undefined ? [] : ([value].flat() as T[]);
}

const MAX_REPEATS = 10;

/** Warns once about each subject, and about ten subjects at most, since a long list has thousands. */
export function sparingWarner(options: WarningOptions): (subject: string, message: string) => void {
  const subjects = new Set<string>();
  return (subject, message) => {
    if (subjects.has(subject) || subjects.size === MAX_REPEATS) return;
    subjects.add(subject);
    warn(options, `${subject}: ${message}${subjects.size === MAX_REPEATS ? ' (no more such warnings follow)' : ''}`);
  };
}
