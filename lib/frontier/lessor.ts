import { type CrawlOptions, sparingWarner } from '../options.js';
import type { Crawl } from '../records.js';
import type { Store } from '../store/store.js';
import type { Agenda } from '../stream/agenda.js';
import { ActiveHosts } from './active-hosts.js';
import { Budget } from './budget.js';
import { HostQueues } from './host-queues.js';
import { Ledger } from './ledger.js';
import { Outages, type Recall } from './outages/outages.js';
import { RedirectChains } from './redirect-chains.js';
import { Screening } from './screening.js';
import type { SeedTrust } from './seed-trust.js';
import type { Task } from './task.js';

/** What the parts may ask of the stream. */
export interface Driver {
  trust: SeedTrust;
  hold: Crawl['hold'];
  /** Holds the crawl during a store call, whose failure is the stream's. */
  holding: <T>(call: () => Promise<T>) => Promise<T | undefined>;
  isRunning: () => boolean;
  isInterrupted: Crawl['isInterrupted'];
  /** False while the lease on a shared crawl is in doubt. */
  mayRequest: () => boolean;
  onNewDomain: () => void;
  advance: () => void;
  fail: (error: Error) => void;
}

/** The parts of a frontier, which its leases act on. */
export interface Lessor extends Driver, Pick<Crawl, 'needs'> {
  options: CrawlOptions;
  hosts: HostQueues;
  activeHosts: ActiveHosts;
  outages: Outages;
  ledger: Ledger;
  budget: Budget;
  chains: RedirectChains;
  screening: Screening;
  /** Pages that have failed and wait for another attempt. In a state they can wait for the next run, and are not listed. */
  retrying: Set<Task>;
  /** The means to end each request in flight. */
  cancels: Set<() => void>;
  warn(subject: string, message: string): void;
}

export function assembleLessor(store: Store, options: CrawlOptions, agenda: Agenda, driver: Driver): Lessor {
  const chains = new RedirectChains();
  const ledger = new Ledger(store, options, {
    onResumed: (waiting) => activeHosts.resume(waiting),
    onQueued: (urls, areSeeds) => activeHosts.count(urls, areSeeds),
    onRaised: (raises) => activeHosts.raise(raises),
    onSeed(seed) {
      if (seed.isNamed) driver.trust.name(seed);
      driver.trust.add(seed);
    },
  });
  const hosts: HostQueues = new HostQueues(options, agenda, {
    isShared: store.fleet !== undefined,
    isContended: () => activeHosts.isContended,
    refill: (host) => void driver.holding(async () => hosts.stock(host, await ledger.take(host.name))),
    screen: (task, host) => {
      if (!task.errand) task.requestUrl ??= chains.variantOf(task.url);
      return screening.screen(task, host);
    },
  });
  const activeHosts: ActiveHosts = new ActiveHosts(hosts, store.backlog, options, driver.onNewDomain);
  const recall: Recall = (host, wantsOthers, found) =>
    void driver.holding(async () => found(await ledger.pageOn(host), wantsOthers ? await ledger.recentPages() : []));
  const screening: Screening = new Screening(options, hosts, ledger);
  return {
    ...driver,
    options,
    hosts,
    activeHosts,
    outages: new Outages(options, hosts, agenda, recall),
    ledger,
    screening,
    chains,
    needs: { ...store.keeps, obeyNofollow: options.obeyNofollow ?? false },
    budget: new Budget(options.maxPages),
    retrying: new Set(),
    cancels: new Set(),
    warn: sparingWarner(options),
  };
}

export function cancelRequests({ cancels }: Lessor): void {
  for (const cancel of cancels) cancel();
}
