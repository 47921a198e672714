// The suggestions as a file, as a stream, and in a few lines of a summary.
import { listAt } from '../../core/collections/lists.js';
import { counted, gainInWords } from '../../core/format.js';
import { type CrawlOptions, checkOptions, type RankOptions } from '../../core/options/options.js';
import { lazyRows, type Source } from '../../core/stream/record-streams.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { pageRank } from '../../graph/page-rank.js';
import { mapped, type Table } from '../../sinks/table.js';
import { reading } from '../../store/open-state.js';
import { refusal } from '../../store/state-name.js';
import { canSuggest, type Placed, suggestionsOf } from './suggest.js';
import { type Suggestion, SUGGESTION_COLUMNS } from './suggestion.js';

export type SuggestOptions = RankOptions & Pick<CrawlOptions, 'focus' | 'content' | 'drop' | 'threads'>;

export const rowOf = ({ nodes: _nodes, anchorAt: _anchorAt, ...row }: Placed): Suggestion => row;

export async function suggestionsTable(crawl: FinishedCrawl): Promise<Table> {
  return { columns: [...SUGGESTION_COLUMNS], batches: mapped(await suggestionsOf(crawl), (it) => ({ ...rowOf(it) })) };
}

/** @internal Throws unless the state has kept its pages. */
export async function suggestionsIn(crawl: FinishedCrawl): Promise<Placed[]> {
  if (await canSuggest(crawl)) return suggestionsOf(crawl);
  const { sql } = crawl.state!;
  throw refusal(
    sql,
    `links to add need kept pages; crawl with --keep-pages, or run: crawlrank recrawl ${sql.name} --all --write suggestions`,
  );
}

/** The rows of `suggestions.csv`, from a state that has kept its pages. */
export function suggestLinks(state: string, options: SuggestOptions = {}): Source<Suggestion> {
  checkOptions(options);
  return lazyRows(SUGGESTION_COLUMNS, async function* () {
    const found = await reading(state, options, async (opened) =>
      suggestionsIn(await finishedState(opened.store, opened.options)),
    );
    for (const suggestion of found) yield rowOf(suggestion);
  });
}

/** Gains do not add up, so this ranks once more with all the links. */
export async function suggestionsSummary(crawl: FinishedCrawl): Promise<string[]> {
  const { graph, options, pageRanks } = crawl;
  const suggestions = await suggestionsOf(crawl);
  if (suggestions.length === 0) return ['No links to add were found.'];
  const { names } = pageRanks.graph;
  const before = graph.added;
  graph.added = new Map(Array.from(before, ([page, targets]) => [page, [...targets]]));
  for (const { nodes } of suggestions) listAt(graph.added, names.ids[nodes[0]]!).push(names.ids[nodes[1]]!);
  const { scores } = await pageRank(crawl.linkGraph, { ...options, measure: [], onWarning() {} }).ranking();
  graph.added = before;
  const gains = [...new Set(suggestions.map(({ nodes }) => pageRanks.standIns?.[nodes[1]] ?? nodes[1]))]
    .map((node) => ({ node, gain: scores[node]! / pageRanks.scores[node]! - 1 }))
    .filter(({ gain }) => Number.isFinite(gain))
    .sort((a, b) => b.gain - a.gain);
  return [
    `${counted(suggestions.length, 'link')} to add, to ${counted(gains.length, 'page')}. With all of them, these gain most:`,
    ...gains.slice(0, 3).map(({ node, gain }) => `  ${gainInWords(gain).padStart(6)}  ${names.at(node)}`),
  ];
}
