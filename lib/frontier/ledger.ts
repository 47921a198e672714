import type { Meter } from '../meter.js';
import { type CrawlOptions, DEFAULTS } from '../options.js';
import type { Page } from '../records.js';
import type { Changes, Rules, Store, StoredSeed, Waiting } from '../store/store.js';
import { batched } from '../stream/batched.js';
import { withoutQuery } from '../url/names.js';
import { linkRules } from './link-rules.js';
import { Scope } from './scope.js';

/** How many URLs of a host are fetched from the store at a time. */
const TAKE_SIZE = 16;

/** The frontier's side of the store: it batches the calls, and keeps the scope in step with what they report. */
export class Ledger {
  readonly #store: Store;
  readonly #scope: Scope;
  readonly #rules: Rules;
  readonly #ignoresQuery: boolean;
  readonly #meter: Meter | undefined;
  readonly #onQueued: (urls: string[], areSeeds: boolean) => void;

  constructor(store: Store, options: CrawlOptions, onQueued: (urls: string[], areSeeds: boolean) => void) {
    this.#store = store;
    this.#scope = new Scope(options.scope ?? DEFAULTS.scope);
    this.#rules = linkRules(this.#scope, options);
    this.#ignoresQuery = options.ignoreQuery ?? false;
    this.#meter = options.meter;
    this.#onQueued = onQueued;
  }

  readonly take = batched<string, Waiting[]>((hosts) => this.#store.take(hosts, TAKE_SIZE));

  /** Resolves to whether the page is a redirect that put its target in the queue. */
  readonly settle = batched<Page, boolean>(async (pages) => {
    const start = performance.now();
    if (this.#ignoresQuery) pages.forEach(dropQueries);
    const changes = await this.#store.settle(pages, this.#rules);
    await this.#apply(changes, false);
    if (this.#meter) this.#meter.stageMs.store += performance.now() - start;
    return pages.map(({ redirectTo }) => redirectTo !== null && changes.queued.includes(redirectTo));
  });

  /** Returns the URLs that it queued. */
  async addSeeds(written: readonly StoredSeed[]): Promise<string[]> {
    const seeds = written.map(({ url, fallbackUrl }) => ({
      url: this.nameOf(url),
      fallbackUrl: fallbackUrl && this.nameOf(fallbackUrl),
    }));
    const { queued, landings } = await this.#store.addSeeds(seeds, this.#rules);
    await this.#apply({ queued, landings: [...seeds.map(({ url }) => url), ...landings] }, true);
    return queued;
  }

  async addListed(urls: readonly string[]): Promise<void> {
    const names = urls.map((url) => this.nameOf(url));
    await this.#apply(await this.#store.addListed(names, this.#rules), false);
  }

  async fallBack(url: string, fallbackUrl: string): Promise<void> {
    const { queued, landings } = await this.#store.fallBack(url, this.#rules);
    await this.#apply({ queued, landings: [fallbackUrl, ...landings] }, true);
  }

  async reopen(url: string): Promise<void> {
    await this.#apply(await this.#store.reopen(url, this.#rules), false);
  }

  /** Whether any part of the URL's domain or site is in scope. */
  isNearScope(url: string): boolean {
    return this.#scope.touches(url);
  }

  has(url: string): Promise<boolean> {
    return this.#store.has(this.nameOf(url));
  }

  /** The name under which a URL is stored. */
  nameOf(url: string): string {
    return this.#ignoresQuery ? withoutQuery(url) : url;
  }

  async #apply({ queued, landings }: Changes, areSeeds: boolean): Promise<void> {
    this.#onQueued(queued, areSeeds);
    const keys = this.#scope.widen(landings);
    if (keys.length > 0) await this.#apply(await this.#store.widen(keys, this.#rules), false);
  }
}

function dropQueries(page: Page): void {
  if (page.redirectTo !== null) page.redirectTo = withoutQuery(page.redirectTo);
  const seen = new Set<string>();
  for (const link of page.links) link.url = withoutQuery(link.url);
  page.links = page.links.filter(({ url }) => !seen.has(url) && seen.add(url));
}
