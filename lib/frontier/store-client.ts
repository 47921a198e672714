import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Meter } from '../core/meter.js';
import { DEFAULTS, type CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import type { Page } from '../core/records.js';
import { batched } from '../core/stream/batched.js';
import { Folders } from '../core/url/folder.js';
import type { Seed } from '../core/url/seed.js';
import type { Resource } from '../store/resource.js';
import type {
  Changes,
  Listing,
  Raise,
  Resumption,
  Row,
  Rules,
  Settlement,
  Store,
  StoredSeed,
  Waiting,
} from '../store/store.js';
import { linkRules } from './link-rules.js';
import { Scope } from './scope.js';
import { UrlNaming } from './url-naming.js';

/** How many URLs of a host are fetched from the store at a time. */
const TAKE_SIZE = 16;
/** The same where each call is a round trip. */
const SHARED_TAKE_SIZE = 64;

/** `awaited` is a redirect whose target is still to come. `refused` was not stored, and is another worker's now. */
export type Settled = 'stored' | 'awaited' | 'refused';

export interface StoreClientHooks {
  /** With how many URLs the store's backlog starts. */
  onResumed(waiting: number): void;
  onQueued(urls: string[], areSeeds: boolean): void;
  onRaised(raises: Raise[]): void;
  /** A seed of an earlier run, or of another worker. */
  onSeed(seed: StoredSeed): void;
}

/** The frontier's side of the store: it batches the calls, and keeps the scope in step with what they report. */
export class StoreClient {
  readonly folders: Folders;
  readonly naming: UrlNaming;
  /** Each page is kept until its reader has finished with it. */
  readonly tracksReading: boolean;
  readonly #store: Store;
  readonly #scope: Scope;
  readonly #rules: Rules;
  readonly #meter: Meter | undefined;
  readonly #hooks: StoreClientHooks;
  readonly #read: string[] = [];
  #marking = Promise.resolve();

  constructor(store: Store, options: CrawlOptions, context: RunContext, hooks: StoreClientHooks) {
    this.#store = store;
    this.tracksReading = store.unread !== undefined && !context.hasNoReader;
    this.folders = new Folders(options);
    this.#scope = new Scope(options.scope ?? DEFAULTS.scope, this.folders);
    this.#rules = {
      ...linkRules(this.#scope, options, context.archive),
      // The later runs of a recrawl have the listings of its revisits.
      usesSitemaps: options.sitemaps === true && (store.phase === 'crawl' || store.phase === 'revisit'),
      comparesContent: options.compare === 'content',
      nameOf: (url) => this.naming.nameOf(url),
      learn: (seeds, landings) => this.#scope.widen([...this.#openedBy(seeds), ...landings]),
    };
    this.naming = new UrlNaming(options, this.folders);
    this.#meter = context.meter;
    this.#hooks = hooks;
  }

  readonly take = batched<string, Waiting[]>((hosts) =>
    this.#metered(() => this.#store.take(hosts, this.#store.backlog ? TAKE_SIZE : SHARED_TAKE_SIZE)),
  );

  readonly settle = batched<Settlement, Settled>(
    (settlements) =>
      this.#metered(async () => {
        for (const { page } of settlements) page.redirectTo &&= this.naming.nameOf(page.redirectTo);
        const changes = await this.#store.settle(settlements, this.#rules);
        await this.#apply(changes, false);
        for (const url of changes.wronged ?? []) await this.reopen(url);
        return settlements.map(({ page: { redirectTo } }) =>
          changes.isRefused ? 'refused' : changes.awaited?.includes(redirectTo!) ? 'awaited' : 'stored',
        );
      }),
    { defer: setImmediate },
  );

  async #metered<T>(call: () => Promise<T>): Promise<T> {
    const meter = this.#meter;
    if (!meter) return call();
    meter.running.store++;
    const result = await meter.time('store', call);
    meter.running.store--;
    return result;
  }

  readonly pageOn = batched<string, string | null>(async (hosts) =>
    this.isRevisiting ? hosts.map(() => null) : this.#store.pagesOn(hosts),
  );

  readonly recentPages = batched<void, string[]>(async (calls) => {
    const pages = this.isRevisiting ? [] : await this.#store.recentPages();
    return calls.map(() => pages);
  });

  readonly saveCheck = batched<Row, void>(async (rows) => {
    if (this.tracksReading) await this.#store.unread!.add(rows);
    await this.#store.saveChecks(rows);
  });

  readonly saveResource = batched<Resource, void>((resources) => this.#store.saveResources(resources));

  lastCheckOf(url: string): Promise<Row | undefined> {
    return this.#store.lastCheckOf(url);
  }

  /** Pages are marked a turn of the event loop at a time, since each write is a transaction. */
  async markRead(url: string): Promise<void> {
    if (this.#read.push(url) > 1) return;
    await nextTurn();
    await this.flush();
  }

  flush(): Promise<void> {
    if (this.#read.length > 0)
      this.#marking = Promise.all([this.#marking, this.#store.unread!.remove(this.#read.splice(0))]).then(() => {});
    return this.#marking;
  }

  /** What earlier readers did not finish with. */
  async takeUnread(): Promise<Page[]> {
    return this.tracksReading ? this.#store.unread!.take() : [];
  }

  get phase(): Store['phase'] {
    return this.#store.phase;
  }

  /** Revisits come before the links that they bring, and one that gets no answer loses nothing. */
  get isRevisiting(): boolean {
    return this.#store.phase === 'revisit';
  }

  /** Takes up the scope of earlier runs. */
  async resume(): Promise<Resumption> {
    const resumption = await this.#store.resume(this.#rules);
    this.#hooks.onResumed(resumption.waiting);
    const landings = [...resumption.landings];
    for await (const seeds of this.#store.seeds()) for (const url of this.#openedBy(seeds)) landings.push(url);
    // A kill may have come between a landing and the widening that it called for.
    await this.#apply({ queued: [], landings }, false);
    return resumption;
  }

  /** Returns the URLs that it queued. */
  async addSeeds(written: readonly Seed[], isNamed: (url: string) => boolean): Promise<string[]> {
    const seeds = written.map((seed) => ({
      ...this.naming.seedOf(seed),
      isNamed: isNamed(seed.url),
      hasFallenBack: false,
    }));
    const { queued, raised, landings } = await this.#store.addSeeds(seeds, this.#rules);
    await this.#apply(
      { queued, raised, landings: [...this.#scope.openedAtOnce(seeds.map(({ url }) => url)), ...landings] },
      true,
    );
    return queued;
  }

  async addListed(written: readonly Listing[]): Promise<void> {
    const listings = written.map(({ url, modifiedAt }) => ({ url: this.naming.nameOf(url), modifiedAt }));
    await this.#apply(await this.#store.addListed(listings, this.#rules), false);
  }

  async fallBack(url: string, fallbackUrl: string): Promise<void> {
    const { queued, raised, landings } = await this.#store.fallBack(url, this.#rules);
    await this.#apply({ queued, raised, landings: [...this.#scope.openedAtOnce([fallbackUrl]), ...landings] }, true);
  }

  async reopen(url: string): Promise<void> {
    await this.#apply(await this.#store.reopen(url, this.#rules), false);
  }

  async askAgainForUnanswered(): Promise<void> {
    if (this.#store.phase !== 'crawl') return;
    for await (const changes of this.#store.requeueUnanswered(this.#rules)) await this.#apply(changes, false);
  }

  isInScope(url: string): boolean {
    return this.#scope.has(url);
  }

  /** Whether any part of the URL's domain or site is in scope. */
  isNearScope(url: string): boolean {
    return this.#scope.touches(url);
  }

  has(url: string): Promise<boolean> {
    return this.#store.has(this.naming.nameOf(url));
  }

  #openedBy(stored: readonly StoredSeed[]): string[] {
    for (const seed of stored) this.#hooks.onSeed(seed);
    return this.#scope.openedAtOnce(
      stored.flatMap((seed) => (seed.hasFallenBack ? [seed.url, seed.fallbackUrl!] : seed.url)),
    );
  }

  async #apply({ queued, raised, landings }: Changes, areSeeds: boolean): Promise<void> {
    this.#hooks.onQueued(queued, areSeeds);
    if (raised) this.#hooks.onRaised(raised);
    const keys = this.#scope.widen(landings);
    if (keys.length > 0) await this.#apply(await this.#store.widen(keys, this.#rules), false);
  }
}
