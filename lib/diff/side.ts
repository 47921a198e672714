import type { Ranking } from '../graph/page-rank.js';
import type { AnyOptions } from '../options/options.js';
import { RANK_OPTIONS } from '../options/table.js';
import { nodeOf } from '../results/link-tree.js';
import { rankCrawl, storedGraph } from '../results/ranked-crawl.js';
import type { StateReader } from '../store/sql/reader.js';
import type { Row } from '../store/store.js';
import type { Opened } from '../store/stored-options.js';
import { comparable } from '../url/names.js';

export type State = Opened<StateReader, AnyOptions>;

/** One of the two crawls, ranked. Its pages go by their numbers in the ranking. */
export class Side {
  readonly store: StateReader;
  readonly ranking: Ranking;
  /** The few pages whose comparable form is another than their URL. */
  readonly #spellings = new Map<string, number>();

  /** Ranks a state with the ranking options of `model`, in place of its own. */
  static async of({ store, options: own }: State, model: AnyOptions): Promise<Side> {
    const shared = Object.keys(RANK_OPTIONS).map((name) => [name, model[name as keyof AnyOptions]]);
    const options = { ...own, ...(Object.fromEntries(shared) as AnyOptions) };
    return new Side(store, (await rankCrawl(await storedGraph(store), store, options)).pages);
  }

  private constructor(store: StateReader, ranking: Ranking) {
    this.store = store;
    this.ranking = ranking;
    for (let page = 0; page < this.count; page++) {
      const url = this.urlOf(page);
      if (comparable(url) !== url) this.#spellings.set(comparable(url), page);
    }
  }

  get count(): number {
    return this.ranking.graph.names.length;
  }

  urlOf(page: number): string {
    return this.ranking.graph.names.at(page)!;
  }

  /** The page at a URL, in any spelling, or -1. */
  pageAt(url: string): number {
    const { names } = this.ranking.graph;
    const page = nodeOf(names, url);
    return page >= 0 ? page : (this.#spellings.get(comparable(url)) ?? nodeOf(names, comparable(url)));
  }

  /** Those of the URLs that have a result. */
  async rowsAt(urls: readonly string[]): Promise<Map<string, Row>> {
    return new Map(urls.length === 0 ? [] : (await this.store.rows(urls)).map((row) => [row.url, row]));
  }
}
