import { LRUCache } from 'lru-cache';
import { listAt } from '../core/collections/lists.js';
import { isPermanentRedirect } from '../core/http/evidence.js';
import type { Answer } from '../core/http/messages.js';
import type { CrawlOptions } from '../core/options/options.js';
import { withoutQuery } from '../core/url/names.js';
import type { HostQueues } from './hosts/host-queues.js';
import { subrequestTask, type Task } from './hosts/task.js';
import { exclusions } from './link-rules.js';
import type { StoreClient } from './store-client.js';

const TARGETS_KEPT = 10_000;

/**
 * A site may send a visitor round to get a cookie before it serves a page. A crawl follows that way like any redirect, but a
 * recrawl does not: the hops have their results already. So there a temporary redirect is walked as a subrequest, and its
 * URL is then asked for once more.
 */
export class Detours {
  readonly #hosts: HostQueues;
  readonly #store: StoreClient;
  readonly #whyExcluded: (url: string) => string | null;
  readonly #detoured = new WeakSet<Task>();
  /** A whole site may redirect to one target. So these go by the target less its query: who waits for its walk, and whether one did not help. */
  readonly #waiting = new Map<string, ((afterMs: number) => void)[]>();
  readonly #useless = new LRUCache<string, true>({ maxSize: TARGETS_KEPT, sizeCalculation: () => 1 });

  constructor(options: CrawlOptions, hosts: HostQueues, store: StoreClient) {
    this.#hosts = hosts;
    this.#store = store;
    this.#whyExcluded = exclusions(options);
  }

  /** What to do about a page's redirect to another URL, or null if the redirect stands. */
  after(task: Task, { status, redirectTo }: Answer): (() => void) | null {
    const { naming, phase } = this.#store;
    const target = redirectTo!;
    const key = withoutQuery(target);
    if (phase === 'crawl' || task.wasRedirect || isPermanentRedirect(status)) return null;
    if (this.#detoured.has(task)) this.#useless.set(key, true);
    const mayAsk = (url: string): boolean =>
      !this.#whyExcluded(url) && (task.depth === 0 || this.#store.isInScope(url));
    if (this.#useless.has(key) || !mayAsk(target)) return null;

    const mayFollow = (next: string): boolean => {
      if (next !== task.url && naming.isVariantOf(next, task.url)) task.requestUrl = next;
      return !naming.isNamed(next, task.url) && mayAsk(next);
    };
    const finish = (): void => {
      for (const arrive of this.#waiting.get(key)!) arrive(0);
      this.#waiting.delete(key);
    };
    return () => {
      this.#detoured.add(task);
      if (listAt(this.#waiting, key).push(this.#hosts.defer(task)) === 1)
        this.#hosts.enqueue(subrequestTask(target, { purpose: 'check', mayFollow, finish }));
    };
  }
}
