import { type CrawlOptions, sparingWarner } from '../options/options.js';
import type { Crawl } from '../records.js';
import type { Store } from '../store/store.js';
import type { SeedTrust } from '../url/seed-trust.js';
import { ActiveHosts } from './hosts/active-hosts.js';
import { Budget } from './hosts/budget.js';
import { HostQueues } from './hosts/host-queues.js';
import type { Task } from './hosts/task.js';
import type { Timers } from './hosts/timers.js';
import { Outages, type Recall } from './outages.js';
import { Prechecks } from './prechecks.js';
import { RedirectChains } from './redirect-chains.js';
import { StoreClient } from './store-client.js';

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
export interface Scheduler extends Driver, Pick<Crawl, 'needs'> {
  options: CrawlOptions;
  hosts: HostQueues;
  activeHosts: ActiveHosts;
  outages: Outages;
  store: StoreClient;
  budget: Budget;
  chains: RedirectChains;
  prechecks: Prechecks;
  /** Pages that have failed and wait for another attempt. In a state they can wait for the next run, and are not listed. */
  retrying: Set<Task>;
  /** The means to end each request in flight. */
  cancels: Set<() => void>;
  warn(subject: string, message: string): void;
}

export function assembleScheduler(store: Store, options: CrawlOptions, timers: Timers, driver: Driver): Scheduler {
  const chains = new RedirectChains();
  const client = new StoreClient(store, options, {
    onResumed: (waiting) => activeHosts.resume(waiting),
    onQueued: (urls, areSeeds) => activeHosts.count(urls, areSeeds),
    onRaised: (raises) => activeHosts.raise(raises),
    onSeed(seed) {
      if (seed.isNamed) driver.trust.name(seed);
      driver.trust.add(seed);
    },
  });
  const hosts: HostQueues = new HostQueues(options, timers, {
    isShared: store.fleet !== undefined,
    isContended: () => activeHosts.isContended,
    refill: (host) => void driver.holding(async () => hosts.stock(host, await client.take(host.name))),
    screen: (task, host) => {
      if (!task.subrequest) task.requestUrl ??= chains.variantOf(task.url);
      return prechecks.screen(task, host);
    },
  });
  const activeHosts: ActiveHosts = new ActiveHosts(hosts, store.backlog, options, driver.onNewDomain);
  const recall: Recall = (host, wantsOthers, found) =>
    void driver.holding(async () => found(await client.pageOn(host), wantsOthers ? await client.recentPages() : []));
  const prechecks: Prechecks = new Prechecks(options, hosts, client);
  return {
    ...driver,
    options,
    hosts,
    activeHosts,
    outages: new Outages(options, hosts, timers, recall),
    store: client,
    prechecks,
    chains,
    needs: { ...store.keeps, obeyNofollow: options.obeyNofollow ?? false },
    budget: new Budget(options.maxPages),
    retrying: new Set(),
    cancels: new Set(),
    warn: sparingWarner(options),
  };
}

export function cancelRequests({ cancels }: Scheduler): void {
  for (const cancel of cancels) cancel();
}
