import { slices } from '../../core/collections/lists.js';
import type { StoredFacts } from '../../core/facts/names.js';
import { REFRESHES } from '../../core/http/evidence.js';
import type { PageSummary } from '../../core/http/messages.js';
import type { AnyOptions } from '../../core/options/options.js';
import { comparable } from '../../core/url/names.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { SoftNotFound } from '../../crawl/finished/soft-not-found.js';
import { templateOf } from '../../crawl/finished/template.js';
import type { Resource } from '../../store/resource.js';
import type { StateReader } from '../../store/sql/reader.js';
import { readMoves } from '../../store/sql/resources.js';
import type { Opened } from '../../store/stored-options.js';

export type State = Opened<StateReader, AnyOptions>;

/** A page as one crawl saw it. Without an audit it has no facts, and its fingerprint is empty. */
export interface Version extends Pick<StoredFacts, 'facts'>, Pick<PageSummary, 'title' | 'hash' | 'fingerprint'> {
  url: string;
  pagerank: string;
}

/** One of the two finished crawls, with what a comparison looks up in it. Its pages go by their numbers in the ranking. */
export class Side {
  readonly crawl: FinishedCrawl;
  readonly name: string;
  template: ReadonlySet<number> = new Set();
  soft = new SoftNotFound([]);
  /** What `--verify` got, by URL. */
  moves = new Map<string, Resource>();
  /** True once `--verify` has run in this process, and `moves` then override the crawl. Stored moves may be older than the crawl, so they count only for URLs that it lacks. */
  areMovesNewer = false;
  /** The pages that stand in for a redirect, with their targets, and those that answer for a missing page. */
  readonly refreshes = new Map<number, string>();
  readonly softPages = new Set<number>();
  /** The few pages whose comparable form is another than their URL. */
  readonly #spellings = new Map<string, number>();

  /** Ranks a state with the options of `model`, in place of its own. Those that name pages or merge them fit only one side. */
  static async of({ store }: State, model: AnyOptions, exclude: AnyOptions['exclude']): Promise<Side> {
    const { damping, iterations, tolerance, links, memoryBytes, onWarning } = model;
    const side = new Side(
      await finishedState(store, { damping, iterations, tolerance, links, memoryBytes, onWarning }, { exclude }),
    );
    side.template = await templateOf(side.crawl);
    side.soft = new SoftNotFound(await store.resources());
    side.moves = new Map((await readMoves(store.sql)).map((move) => [move.url, move]));
    for (const pages of slices(side.crawl.pageRanks.scores.keys(), 1024)) await side.#sortOut(pages);
    return side;
  }

  private constructor(crawl: FinishedCrawl) {
    this.crawl = crawl;
    this.name = crawl.state!.sql.name;
  }

  get count(): number {
    return this.crawl.pageRanks.scores.length;
  }

  /** False for one that is left out, or only answers for a missing page. */
  isCompared(page: number): boolean {
    return this.crawl.pageRanks.hasRank(page) && !this.softPages.has(page);
  }

  urlOf(page: number): string {
    return this.crawl.pageRanks.graph.names.at(page);
  }

  /** The page at a URL, in any spelling, or -1. */
  pageAt(url: string): number {
    const { names } = this.crawl.pageRanks.graph;
    const page = names.indexOf(url);
    return page >= 0 ? page : (this.#spellings.get(comparable(url)) ?? names.indexOf(comparable(url)));
  }

  async versionsOf(pages: readonly number[]): Promise<Version[]> {
    const { store, pageRanks } = this.crawl;
    const urls = pages.map((page) => this.urlOf(page));
    const [figures, stored] = [await store.figures(urls), await store.facts(urls)];
    return figures.map(({ title, hash }, at) => {
      const { facts, fingerprint = '' } = stored[at]!;
      return { url: urls[at]!, title, hash, pagerank: pageRanks.printed(pages[at]!), facts, fingerprint };
    });
  }

  async #sortOut(pages: number[]): Promise<void> {
    const { store } = this.crawl;
    const urls = pages.map((page) => this.urlOf(page));
    for (const [at, { detail }] of (await store.figures(urls)).entries()) {
      const [url, page] = [urls[at]!, pages[at]!];
      if (comparable(url) !== url) this.#spellings.set(comparable(url), page);
      const [target] = detail === REFRESHES ? (await store.links([url]))[0]! : [];
      if (target && target.url !== url) this.refreshes.set(page, target.url);
    }
    for (const [at, version] of (this.soft.isNeeded ? await this.versionsOf(pages) : []).entries())
      if (this.soft.ofPage(version) === 'missing') this.softPages.add(pages[at]!);
  }
}
