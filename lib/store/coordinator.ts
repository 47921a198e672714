// What a store that several workers share offers beyond `Store`. A host is leased together with its `www.` twin, as a
// domain: the two share a page budget, and most redirects, of robots.txt too, run between them.
import type { Raise, Resumption, Store, Target } from './store.js';

export interface GivenUp {
  reason: 'rate-limited' | 'host-failing' | 'network-down' | 'shut-out' | 'bot-challenge';
  why: string;
  /** It did not come back, so its URLs' own failures say nothing about them. */
  isAway?: boolean;
}

/** What the next holder of a domain has to respect. */
export interface Rest {
  /** No request may start for this long. */
  waitMs: number;
  /** By host. */
  givenUp: Record<string, GivenUp>;
}

export interface RestNote extends Rest {
  domain: string;
  /** The pause after a request, which has to follow the lease if this worker dies. */
  gapMs: number;
  isGivenBack: boolean;
}

export interface HeldDomain extends Rest {
  domain: string;
  pages: number;
  /** That of its best URL. */
  priority: number | null;
  /** Another worker has a subrequest there. */
  isWanted: boolean;
  /** The URLs that have not been taken. */
  waitingByHost: [string, number][];
}

export interface Report {
  /** It may yet add URLs. */
  isBusy: boolean;
  /** It is there for pages, and counts when domains are shared out. */
  takesDomains: boolean;
  /** It has sitemaps or feeds to read, which another worker has to take up if it dies. */
  hasUnread: boolean;
  /** Domains for which it has subrequests. */
  needed: string[];
}

export interface FleetCounts {
  workers: number;
  pages: number;
  failed: number;
  /** URLs that are done, however they ended. */
  done: number;
  waiting: number;
}

/** The crawl at one moment. It says everything anew, so one that is lost does no harm. */
export interface FleetView extends FleetCounts {
  /** This worker's domains that have URLs waiting, or that it or another needs. */
  held: HeldDomain[];
  /** How many domains have URLs waiting, counted only as far as the workers could hold them. */
  openDomains: number;
  /** How many of those each of the other workers holds. */
  otherLoads: number[];
  /** Where URLs have priorities: the best of each held host, and the best priority of a domain that nobody holds. */
  raised: Raise[];
  bestFree: number | null;
  isAnyBusy: boolean;
  hasDead: boolean;
  hasChecks: boolean;
}

/** No worker holds more domains with URLs waiting. */
export const MAX_LOAD = 1000;

/** One worker's part in a shared crawl. Its calls run one at a time, in turn with those of its store. */
export interface Fleet {
  readonly leaseMs: number;
  /** By this machine's clock the lease may have run out, or soon will. */
  readonly hasLapsed: boolean;
  /** The lease holds and the database is there. */
  readonly mayRequest: boolean;
  /** Extends the lease. Null means that the worker was taken for dead: it holds nothing, and its writes are refused. */
  renew(report: Report): Promise<FleetView | null>;
  /** Starts afresh after that. Nothing that was taken before may be open. */
  rejoin(): Promise<void>;
  /** Leases up to this many free domains with URLs waiting, the best first, and says how many it got. */
  claim(count: number): Promise<number>;
  /** Leases those of the domains that are free, and asks their holders for the rest. */
  ask(domains: readonly string[]): Promise<void>;
  /** A domain that is given back may have no request or write open. What was taken from it waits again. */
  noteRests(notes: readonly RestNote[]): Promise<void>;
  /** Frees what dead workers held, and returns what they may have left unread. */
  reap(): Promise<Pick<Resumption, 'origins' | 'feeds'>>;
  /** Sets this worker's share of the page budget to at most `pages`, and returns it. Each page stored uses up one. */
  reserve(pages: number, maxPages: number): Promise<number>;
  /** Lists the links to check, once the scope is final. */
  queueChecks(): Promise<void>;
  /** Some of them. Call it only when the last lot is done. */
  claimChecks(): Promise<Target[]>;
  /** From now on a database that is away is waited for only a moment. */
  losePatience(): void;
  /** Says that no sitemap or feed is left unread by this worker. */
  noteAllRead(): Promise<void>;
}

/** With a `fleet`, a host may be asked and settled only under its lease. */
export type CrawlStore = Store & { readonly fleet?: Fleet };
