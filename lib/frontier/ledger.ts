import type { Meter } from '../meter.js';
import { type CrawlOptions, DEFAULTS } from '../options.js';
import type { Page } from '../records.js';
import type { Changes, Rules, Store, Waiting } from '../store/store.js';
import { batched } from '../stream/batched.js';
import { withoutQuery } from '../url/names.js';
import { linkRules } from './link-rules.js';
import { Scope } from './scope.js';

/** How many URLs of a host are fetched from the store at a time. */
export const TAKE_SIZE = 16;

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

  readonly settle = batched<Page, void>(async (pages) => {
    const start = performance.now();
    if (this.#ignoresQuery) pages.forEach(dropQueries);
    await this.#apply(await this.#store.settle(pages, this.#rules), false);
    if (this.#meter) this.#meter.stageMs.store += performance.now() - start;
  });

  /** Returns the URLs that it queued. */
  async addSeeds(written: readonly string[]): Promise<string[]> {
    const urls = written.map((url) => this.nameOf(url));
    const changes = await this.#store.addSeeds(urls, this.#rules);
    await this.#apply({ queued: changes.queued, landings: [...urls, ...changes.landings] }, true);
    return changes.queued;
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
