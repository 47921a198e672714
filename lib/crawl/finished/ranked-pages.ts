import { slices } from '../../core/collections/lists.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { barePage, type Page } from '../../core/records.js';
import type { Ranking } from '../../graph/ranking.js';
import type { StateReader } from '../../store/sql/reader.js';
import { trimmed, withKeptFields } from './kept-fields.js';
import { PAGES_AT_ONCE } from './kept-reader.js';

type RankedPage = Page & { pagerank: number | null };

async function* batches(state: StateReader, ranking: Ranking): AsyncGenerator<RankedPage[]> {
  for (const nodes of slices(ranking.order, PAGES_AT_ONCE)) {
    const urls = ranking.graph.names.of(nodes);
    const stored = await state.pagesAt(urls);
    yield nodes.map((node, at) => ({
      ...stored.get(urls[at]!)!,
      pagerank: ranking.hasRank(node) ? Number(ranking.printed(node)) : null,
    }));
  }
  for await (const rows of state.otherRows()) yield rows.map((row) => ({ ...barePage(row, row), pagerank: null }));
}

/** The URLs of `pages.csv`, in its order and with its scores. */
export async function* rankedPages(state: StateReader, ranking: Ranking, options: CrawlOptions): AsyncGenerator<Page> {
  for await (const page of withKeptFields(batches(state, ranking), state, options)) yield trimmed(page, options);
}
