import type { PackedLinks } from '../core/anchors.js';
import type { FactName, StoredFacts } from '../core/facts/names.js';
import type { Ending } from '../core/http/evidence.js';
import type { Validators } from '../core/http/messages.js';
import type { Details, Link, Needs, Page } from '../core/records.js';
import type { Seed } from '../core/url/seed.js';
import type { HostBacklog } from './host-backlog.js';
import type { Resource } from './resource.js';

/** What the rules made of a URL when it was first seen. */
export type Standing =
  | 'admitted'
  /** Out of scope, until the scope widens or a seed redirects to it. */
  | 'outside'
  /** Matches no `include`, until a seed redirects to it. */
  | 'unlisted'
  /** Kept out by an option such as `exclude`, until it is given as a seed. */
  | 'excluded'
  /** Refused by `follow`, for good. */
  | 'refused';

/**
 * `action`: every link to the URL is an action, so it is not queued. `doubtful`: every other link is from a barren page, so it
 * may be refused as part of a trap. `trap`: it was. Any other URL that has a result is under no suspicion.
 */
export type Suspicion = 'action' | 'doubtful' | 'trap';

/** How the detail starts for a URL that was refused with the rest of its family. */
export const ENDLESS_FAMILY = 'its family goes on without new content';

/** The frontier's rules. The store applies them inside its own atomic steps. */
export interface Rules {
  maxDepth: number;
  maxRedirects: number;
  maxPagesPerDomain?: number;
  usesSitemaps: boolean;
  followsActions?: boolean;
  followsTraps?: boolean;
  /** A revisit finds a change only in the title or the main content. */
  comparesContent?: boolean;
  /** Where priorities come from: the cash that pages pass along their links, or a function. Without it they are all 0. */
  order?: 'cash' | ((link: Link) => number);
  /** A link's target less what the crawl ignores in URLs. */
  nameOf?: (url: string) => string;
  /** Called once for each URL that is new to the store, seeds excepted. */
  judge(link: Link, isSeedRedirect: boolean): Standing;
  isInScope(url: string): boolean;
  /** URLs that one seed can bring into scope share a key. */
  scopeKey(url: string): string;
  /** Takes in what other workers have added to the scope, and returns the keys under which something opened. */
  learn?(seeds: readonly StoredSeed[], landings: readonly string[]): string[];
}

export type Raise = [url: string, priority: number];

/** What a write asks of the frontier. */
export interface Changes {
  /** The URLs that joined their host's queue. */
  queued: string[];
  /** URLs where a seed's redirects turned out to end. */
  landings: string[];
  /** Targets of the step's redirects that are waiting or in flight. */
  awaited?: string[];
  /** URLs that are waiting or in flight, and whose priority is new. */
  raised?: Raise[];
  /** URLs that were refused as a trap, and have to be reopened. */
  wronged?: string[];
  /** Nothing was stored, because the worker had lost its lease. */
  isRefused?: boolean;
}

export interface Waiting {
  url: string;
  depth: number | null;
  priority: number;
  fallbackUrl: string | null;
  validators: Validators | null;
  /** It is a revisit of a URL that is stored as a redirect. */
  wasRedirect?: boolean;
  suspicion?: Suspicion;
}

/**
 * A recrawl's `revisit` gets only stored URLs, and stages the answers that differ. If those look implausible, a `trial`
 * fetches what they newly link, with nothing replaced yet. The `follow-up` comes once the round is judged, and traces afresh.
 */
export type Phase = 'crawl' | 'revisit' | 'trial' | 'follow-up';

export function isUnjudged(phase: Phase): boolean {
  return phase === 'revisit' || phase === 'trial';
}

export type Target = Pick<Waiting, 'url' | 'depth' | 'suspicion'>;

export interface StoredSeed extends Pick<Seed, 'url' | 'fallbackUrl'> {
  /** It was given as an argument or in an array. */
  isNamed: boolean;
  hasFallenBack: boolean;
}

/** A URL in a sitemap or feed, with the time of change given there. */
export interface Listing {
  url: string;
  modifiedAt: number | null;
}

export interface Settlement {
  page: Page;
  details: Details;
}

/** What earlier runs left for this one. */
export interface Resumption {
  /** The URLs of the hosts in the backlog. */
  waiting: number;
  pages: number;
  landings: string[];
  /** Whose sitemaps, and which feeds, may not have been read to the end. */
  origins: string[];
  feeds: string[];
}

/** A page less what the graph already holds. */
export type Row = Pick<Page, 'url' | 'outcome' | 'status' | 'reason' | 'depth' | 'redirectTo' | 'title'> & {
  /** Of a URL that was skipped for robots.txt: the rule, or why the file could not be read. Of a page: one of `PAGE_DETAILS`. */
  detail?: string;
};

export interface PageFigures extends Pick<Row, 'title' | 'depth' | 'status' | 'detail'> {
  hash: string;
  latencyMs: number | null;
}

export interface EndingCount extends Ending {
  isCheck: boolean;
  count: number;
}

/** The pages that were stored, and that no reader has finished with. `settle` adds those whose details say so. */
export interface UnreadPages {
  add(checks: readonly Row[]): Promise<void>;
  remove(urls: readonly string[]): Promise<void>;
  /** Those of runs and workers that have ended. */
  take(): Promise<Page[]>;
}

/** What the outputs read. */
export interface StoredResults {
  seeds(): AsyncIterable<StoredSeed[]>;
  /** The final rows of settled URLs, in the order asked. */
  rows(urls: readonly string[]): Promise<Row[]>;
  /** The final rows of the settled URLs that are not pages, in batches, by URL. */
  otherRows(): AsyncIterable<Row[]>;
  /** The links of settled URLs, in the order asked. */
  links(urls: readonly string[]): Promise<Link[][]>;
  packedLinks(urls: readonly string[]): Promise<PackedLinks>;
  readonly storedFacts: FactName[];
  /** What the report needs of pages, in the order asked. The hash is empty where none was kept. */
  figures(urls: readonly string[]): Promise<PageFigures[]>;
  /** The facts that are kept of pages, in the order asked. */
  facts(urls: readonly string[]): Promise<StoredFacts[]>;
  pageUrls(): Promise<string[]>;
  /** What an audit has asked for beside the crawl, in no order. */
  resources(): Promise<Resource[]>;
  /** The final results and checks, counted by how they ended. */
  endings(): Promise<EndingCount[]>;
  /** How many URLs are in the queues, taken or not. */
  waitingCount(): Promise<number>;
  close(): Promise<void>;
}

/**
 * The memory of a crawl: every URL seen, the queues, and the results. Each call is one atomic step.
 *
 * A URL is queued once, at the moment when it is admitted and within the depth and redirect limits. Its depth and its
 * count of redirects only fall, and a fall is passed on through stored links. So the set of queued URLs, and their
 * final depths, do not depend on the order in which pages were settled.
 */
export interface Store extends StoredResults {
  readonly keeps: Omit<Needs, 'obeyNofollow' | 'routes' | 'options'>;
  phase: Phase;
  /** Present where the store outlives its run. */
  readonly unread?: UnreadPages;
  /** Absent where other workers share the store. Their leases bound the hosts that each keeps. */
  readonly backlog?: HostBacklog;
  /** Called before any other write. What was taken and never settled is waiting again. */
  resume(rules: Rules): Promise<Resumption>;
  addSeeds(seeds: readonly StoredSeed[], rules: Rules): Promise<Changes>;
  /** Adds URLs from a sitemap or feed. They have no depth, and no depth limit holds them back. */
  addListed(listings: readonly Listing[], rules: Rules): Promise<Changes>;
  /** Puts its fallback in the place of a seed that was taken. The seed gets no row. */
  fallBack(url: string, rules: Rules): Promise<Changes>;
  /** Forgets the result of a redirect or of a trap, and queues its URL again. */
  reopen(url: string, rules: Rules): Promise<Changes>;
  /** The same for the results and checks that earlier runs got no answer for, in several steps. */
  requeueUnanswered(rules: Rules): AsyncIterable<Changes>;
  /** For each host, a page that it has served, if it is worth waiting for on that account. */
  pagesOn(hosts: readonly string[]): Promise<(string | null)[]>;
  /** The same for a few hosts of the store's choice, to learn whether the network is there. */
  recentPages(): Promise<string[]>;
  /** Admits the URLs under these scope keys that have come into scope. */
  widen(scopeKeys: readonly string[], rules: Rules): Promise<Changes>;
  /** Hands out up to `limit` URLs of each host: by priority, then redirect targets, then oldest first. A state keeps them queued until they are settled. */
  take(hosts: readonly string[], limit: number): Promise<Waiting[][]>;
  /** Stores pages that were taken, with their links. Updates each page's depth, and its outcome if it ends a loop. */
  settle(settlements: readonly Settlement[], rules: Rules): Promise<Changes>;
  /** The URLs in scope that only actions link to, and that have no result yet. `settle` takes them without their being taken. */
  actions(): Promise<Target[]>;
  /** What the search for traps has learnt of each host, as JSON. */
  trapNotes(): Promise<[host: string, json: string][]>;
  saveTrapNote(host: string, json: string): Promise<void>;
  /** The targets out of scope that have no check yet. */
  unchecked(): Promise<Target[]>;
  /** These rows count for as long as their URLs stay out of scope. */
  saveChecks(rows: readonly Row[]): Promise<void>;
  saveResources(resources: readonly Resource[]): Promise<void>;
  /** The resources that a recrawl has yet to ask for again, by `resourceKey`. */
  dueResourceKeys(): Promise<Set<string>>;
  /** What the last check of a link found. */
  lastCheckOf(url: string): Promise<Row | undefined>;
  /** Whether the URL was ever queued. */
  has(url: string): Promise<boolean>;
}
