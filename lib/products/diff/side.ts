import type { AnyOptions } from '../../core/options/options.js';
import { comparable } from '../../core/url/names.js';
import { pageRanksOf } from '../../crawl/finished/finished-crawl.js';
import type { Ranking } from '../../graph/ranking.js';
import type { StateReader } from '../../store/sql/reader.js';
import type { Row } from '../../store/store.js';
import type { Opened } from '../../store/stored-options.js';

export type State = Opened<StateReader, AnyOptions>;

/** One of the two crawls, ranked. Its pages go by their numbers in the ranking. */
export class Side {
  readonly store: StateReader;
  readonly ranking: Ranking;
  /** The few pages whose comparable form is another than their URL. */
  readonly #spellings = new Map<string, number>();

  /** Ranks a state with the options of `model`, in place of its own. Those that name pages or merge them fit only one side. */
  static async of({ store }: State, model: AnyOptions): Promise<Side> {
    const { damping, iterations, tolerance, links, memoryBytes, onWarning } = model;
    const options = { damping, iterations, tolerance, links, memoryBytes, onWarning };
    return new Side(store, await pageRanksOf(store, options));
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
    return this.ranking.graph.names.at(page);
  }

  /** The page at a URL, in any spelling, or -1. */
  pageAt(url: string): number {
    const { names } = this.ranking.graph;
    const page = names.indexOf(url);
    return page >= 0 ? page : (this.#spellings.get(comparable(url)) ?? names.indexOf(comparable(url)));
  }

  /** Those of the URLs that have a result. */
  async rowsAt(urls: readonly string[]): Promise<Map<string, Row>> {
    return new Map(urls.length === 0 ? [] : (await this.store.rows(urls)).map((row) => [row.url, row]));
  }
}
