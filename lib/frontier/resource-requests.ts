import { bareAnswer, type Subrequest } from '../core/http/messages.js';
import type { CrawlOptions } from '../core/options/options.js';
import type { Resources } from '../core/records.js';
import type { Grant, HostQueues } from './hosts/host-queues.js';
import { subrequestTask } from './hosts/task.js';
import type { StoreClient } from './store-client.js';

/** What pages load while they are rendered. Those pages hold their part of the budget, so this goes on when no page may start. */
export class ResourceRequests implements Resources {
  arePagesPaused = false;
  #open = 0;
  readonly #isOffline: boolean;
  readonly #hosts: HostQueues;
  readonly #store: StoreClient;
  readonly #advance: () => void;

  constructor({ offline = false }: CrawlOptions, hosts: HostQueues, store: StoreClient, advance: () => void) {
    this.#isOffline = offline;
    this.#hosts = hosts;
    this.#store = store;
    this.#advance = advance;
  }

  request(url: string, subrequest: Subrequest): void {
    if (this.#isOffline && !this.#store.isNearScope(url))
      return void subrequest.finish(url, bareAnswer('skipped', 'offline'));
    this.#open++;
    const finish: Subrequest['finish'] = (landing, answer) => {
      this.#open--;
      return subrequest.finish(landing, answer);
    };
    this.#hosts.enqueue(subrequestTask(url, { ...subrequest, finish }));
    this.#advance();
  }

  pausePages(isPaused: boolean): void {
    if (isPaused === this.arePagesPaused) return;
    this.arePagesPaused = isPaused;
    if (!isPaused) this.#hosts.lookAgain();
  }

  /** For when no page may start. */
  next(): Grant | null {
    return this.#open > 0 ? this.#hosts.nextAwaited() : null;
  }
}
