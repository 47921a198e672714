import type { Clock } from '../core/clock.js';
import { LinkedList } from '../core/collections/linked-list.js';
import { factOptionsOf } from '../core/facts/content.js';
import type { Answer, Cancellation } from '../core/http/messages.js';
import { isRendering, sparingWarner, type CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import type { Crawl, Page } from '../core/records.js';
import type { Watched } from '../core/stream/watched.js';
import type { Folders } from '../core/url/folder.js';
import type { SeedTrust } from '../core/url/seed-trust.js';
import type { FleetCounts } from '../store/coordinator.js';
import type { Row, Store } from '../store/store.js';
import { hasCredentials } from './actions.js';
import { LinkCache } from './checks/link-cache.js';
import { Detours } from './detours.js';
import { ActiveHosts } from './hosts/active-hosts.js';
import { Budget } from './hosts/budget.js';
import { HostQueues } from './hosts/host-queues.js';
import type { Task } from './hosts/task.js';
import type { Timers } from './hosts/timers.js';
import { Outages, type Recall } from './outages.js';
import { Prechecks } from './prechecks.js';
import { RedirectChains } from './redirect-chains.js';
import { ResourceRequests } from './resource-requests.js';
import { ShutOuts } from './shut-outs.js';
import { StoreClient } from './store-client.js';
import { TrapDetector } from './traps/detector.js';
import type { Watchdog } from './watchdog.js';

const BACKLOG = 128;

/** What the stream does for the scheduler. */
export interface Driver extends Pick<Crawl, 'ref' | 'stopping' | 'isInterrupted' | 'noteExtractor'> {
  context: RunContext;
  trust: SeedTrust;
  /** Holds the crawl during a store call, whose failure is the stream's. */
  holding: <T>(call: () => Promise<T>) => Promise<T | undefined>;
  isRunning: () => boolean;
  /** Whether anything waits or is in flight. */
  isBusy: () => boolean;
  mayRequest: () => boolean;
  onOtherDomain: () => void;
  onAnswer: (answer: Answer, elapsedMs: number) => void;
  onStored: (row: Row, isAwaited: boolean) => void;
  /** Passes on pages that are stored already. */
  emit: (pages: readonly Page[]) => void;
  advance: () => void;
  fail: (error: Error) => void;
  progress: Progress;
  watchdog: Watchdog;
}

export interface Progress {
  /** Pages that earlier runs fetched. */
  pagesBefore: number;
  fleet: FleetCounts | null;
}

/** The state of a frontier, which its leases and plug-ins act on. */
export interface Scheduler extends Driver, Crawl {
  trust: SeedTrust;
  options: CrawlOptions;
  clock: Clock;
  folders: Folders;
  hosts: HostQueues;
  activeHosts: ActiveHosts;
  outages: Outages;
  shutOuts: ShutOuts;
  detours: Detours;
  traps: TrapDetector | null;
  linkCache: LinkCache | null;
  store: StoreClient;
  budget: Budget;
  chains: RedirectChains;
  prechecks: Prechecks;
  resources: ResourceRequests;
  /** Pages that have failed and wait for another attempt. In a state they can wait for the next run, and are not listed. */
  retrying: Set<Task>;
  inFlight: LinkedList<Cancellation>;
  /** Our own fetcher, once it has had a visit. */
  fetcher: Watched | null;
  warn(subject: string, message: string): void;
  warnOfWall(subject: string, message: string): void;
}

export function assembleScheduler(store: Store, options: CrawlOptions, timers: Timers, driver: Driver): Scheduler {
  const { context } = driver;
  const chains = new RedirectChains();
  const client: StoreClient = new StoreClient(store, options, context, {
    onResumed: (waiting) => activeHosts.resume(waiting),
    onQueued: (urls, areSeeds) => activeHosts.count(urls, areSeeds),
    onRaised: (raises) => activeHosts.raise(raises),
    onSeed(seed) {
      if (seed.isNamed) driver.trust.name(seed);
      driver.trust.add(seed, client.folders.at(seed.url) !== undefined);
    },
  });
  const hosts: HostQueues = new HostQueues(options, timers, {
    isShared: !store.backlog,
    isContended: () => activeHosts.isContended,
    refill: (host) => void driver.holding(async () => hosts.stock(host, await client.take(host.name))),
    screen: (task, host) => {
      if (!task.subrequest) task.requestUrl ??= chains.variantOf(task.url);
      return prechecks.screen(task, host);
    },
  });
  const activeHosts: ActiveHosts = new ActiveHosts(
    hosts,
    store.backlog,
    options,
    driver.onOtherDomain,
    context.activeDomains,
  );
  const recall: Recall = (host, wantsOthers, found) =>
    void driver.holding(async () => found(await client.pageOn(host), wantsOthers ? await client.recentPages() : []));
  const traps = options.followTraps || context.archive ? null : new TrapDetector(options, store, driver.holding);
  const prechecks: Prechecks = new Prechecks(options, context, hosts, client, traps);
  const budget = new Budget(options.maxPages);
  const isOldestFirst = options.order !== 'rank' && !options.priority;
  return {
    ...driver,
    options,
    clock: timers.clock,
    folders: client.folders,
    hosts,
    activeHosts,
    outages: new Outages(options, hosts, timers, recall),
    shutOuts: new ShutOuts(hosts, timers, recall, () => hasCredentials(options, driver.trust)),
    detours: new Detours(options, hosts, client),
    store: client,
    prechecks,
    traps,
    linkCache: options.linkCache === undefined ? null : new LinkCache(options.linkCache),
    resources: new ResourceRequests(options, hosts, client, driver.advance),
    chains,
    needs: {
      ...store.keeps,
      // Behind a login, a link's words tell whether it logs out. A seed with a password may come at any time.
      get anchors() {
        return store.keeps.anchors || (!options.followActions && hasCredentials(options, driver.trust));
      },
      obeyNofollow: options.obeyNofollow ?? false,
      routes: isRendering(options),
      options: factOptionsOf(options),
    },
    budget,
    hasBacklog: () => isOldestFirst && hosts.size > BACKLOG && budget.left > BACKLOG,
    retrying: new Set(),
    inFlight: new LinkedList(),
    fetcher: null,
    noteRead: (page) => client.tracksReading && void driver.holding(() => client.markRead(page.url)),
    warn: sparingWarner(options),
    warnOfWall: sparingWarner(options),
  };
}

export function cancelRequests({ inFlight }: Pick<Scheduler, 'inFlight'>): void {
  for (const control of inFlight.values()) {
    control.maySend = () => false;
    control.cancel?.();
  }
}
