import { type Answer, bareAnswer, type Subrequest } from '../core/http/messages.js';
import type { CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import type { Folders } from '../core/url/folder.js';
import { originOf, withoutFragment } from '../core/url/names.js';
import { ENDLESS_FAMILY, type Resumption } from '../store/store.js';
import type { Host } from './hosts/host.js';
import type { HostQueues } from './hosts/host-queues.js';
import { subrequestTask, type Task } from './hosts/task.js';
import { RobotsCache } from './robots/cache.js';
import { SitemapDiscovery } from './sitemaps/discovery.js';
import type { StoreClient } from './store-client.js';
import type { TrapDetector } from './traps/detector.js';
import { trapIn } from './traps/limits.js';

/** The checks that come before a request, and the subrequests that they need. */
export class Prechecks {
  readonly sitemaps: SitemapDiscovery | null;
  readonly #robots: RobotsCache | null;
  readonly #folders: Folders;
  readonly #traps: TrapDetector | null;
  readonly #followsActions: boolean;
  /** What an archive holds has been fetched, whatever robots.txt says and however much it looks like a trap. */
  readonly #isImport: boolean;
  /** Origins of earlier runs, whose sitemaps are read once their robots.txt is. */
  readonly #resumed = new Set<string>();

  constructor(
    options: CrawlOptions,
    { archive }: RunContext,
    hosts: HostQueues,
    store: StoreClient,
    traps: TrapDetector | null,
  ) {
    this.#traps = traps;
    this.#followsActions = options.followActions ?? false;
    const request = (url: string, subrequest: Subrequest): void => hosts.enqueue(subrequestTask(url, subrequest));
    this.#folders = store.folders;
    this.#isImport = archive !== undefined;
    this.sitemaps = options.sitemaps && !this.#isImport ? new SitemapDiscovery(options, store, request) : null;
    // Even when its rules are ignored, robots.txt names the sitemaps.
    const readsRobots = (!options.ignoreRobots || options.sitemaps) && !this.#isImport;
    this.#robots = readsRobots
      ? new RobotsCache(options, {
          request,
          mayFollow: (url) => !options.offline || store.isNearScope(url),
          unseen: () => this.sitemaps?.noteFailure(),
          decided: (origin, { robots, refusal }) => {
            const wasResumed = this.#resumed.delete(origin);
            if (refusal) this.sitemaps?.noteFailure();
            else if (wasResumed) this.sitemaps?.openOrigin(origin, robots.sitemaps);
            const host = hosts.directory.hostOf(`${origin}/`);
            host.pace.keepDelay(robots.crawlDelayMs);
            hosts.review(host, true);
          },
        })
      : null;
  }

  /** Whether a sitemap or feed that is known of has yet to be read. */
  get hasUnread(): boolean {
    return this.#resumed.size > 0 || (this.sitemaps?.unread ?? 0) > 0;
  }

  resume({ origins, feeds }: Pick<Resumption, 'origins' | 'feeds'>): void {
    if (this.#isImport) return;
    for (const folder of this.#folders.all) this.sitemaps?.openFolder(folder);
    for (const origin of origins) {
      if (this.#folders.all.some(({ base }) => originOf(base) === origin)) continue;
      const verdict = this.#robots?.verdictOn(origin);
      if (!verdict) this.#resumed.add(origin);
      else if (!verdict.refusal) this.sitemaps?.openOrigin(origin, verdict.robots.sitemaps);
    }
    this.sitemaps?.addFeeds(feeds);
  }

  /** The task's refusal, null if it may be requested, or undefined until its robots.txt has been read. */
  screen({ url: name, requestUrl, depth, subrequest, suspicion }: Task, { pace }: Host): Answer | null | undefined {
    if (subrequest?.signal?.aborted) return bareAnswer('skipped', 'dropped');
    const url = withoutFragment(requestUrl ?? name);
    const trap =
      depth === 0 || this.#isImport || subrequest?.purpose === 'resource' ? null : trapIn(requestUrl ?? name);
    if (trap) return { ...bareAnswer('skipped', 'trap'), detail: trap };
    // A recrawl comes by the URLs that were refused before.
    if (suspicion === 'action' && !this.#followsActions) return bareAnswer('skipped', 'action');
    if (this.#traps && (suspicion === 'doubtful' || suspicion === 'trap')) {
      const detail = this.#traps.refusalOf(name) ?? (suspicion === 'trap' && ENDLESS_FAMILY);
      if (detail) return { ...bareAnswer('skipped', 'trap'), detail };
    }
    // A folder is the user's own, whatever its robots.txt will tell others.
    if (!this.#robots || this.#folders.at(url)) return null;
    const origin = originOf(url);
    const verdict = this.#robots.verdictOn(origin);
    if (!verdict) return undefined;
    // The rules may have outlived the record of their host.
    pace.keepDelay(verdict.robots.crawlDelayMs);
    if (!subrequest && !verdict.refusal) this.sitemaps?.openOrigin(origin, verdict.robots.sitemaps);
    return this.#robots.refusalOf(url, verdict);
  }
}
