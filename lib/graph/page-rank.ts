import { slices } from '../core/collections/lists.js';
import { checkGraphOptions, type RankOptions } from '../core/options/options.js';
import { closable, type Source } from '../core/stream/record-streams.js';
import type { Graph } from './graph.js';
import { measuresIn, type Ranking, rank } from './ranking.js';

export interface Rank {
  node: string;
  score: number;
  /** These are there if `measure` names them. */
  harmonic?: number;
  indegree?: number;
}

export type Ranks = Source<Rank> & {
  /** @internal The same scores by node, for what joins them with other data. */
  ranking(): Promise<Ranking>;
};

/** The nodes of a graph with their scores, best first. The graph is ranked as it is when the stream is first read. */
export function pageRank(graph: Graph, options: RankOptions = {}): Ranks {
  checkGraphOptions(options);
  let ranking: Promise<Ranking> | undefined;
  return ranksOf(() => (ranking ??= rank(graph, options)), options);
}

/** @internal The stream of `pageRank` once more, without ranking again. */
export function ranksOf(ranking: () => Promise<Ranking>, options: RankOptions): Ranks {
  const { precision } = options;
  const rounded = (value: number): number => (precision ? Number(value.toPrecision(precision)) : value);
  async function* batches(): AsyncGenerator<Rank[], void> {
    const { graph, order, rankedCount, scores, measures } = await ranking();
    function rowOf(node: number): Rank {
      const row: Rank = { node: graph.names.at(node), score: rounded(scores[node]!) };
      for (const [name, values] of measures)
        row[name] = values instanceof Uint32Array ? values[node]! : rounded(values[node]!);
      return row;
    }
    for (const nodes of slices(order.subarray(0, rankedCount))) yield nodes.map(rowOf);
  }
  return Object.assign(closable(batches()), { columns: ['node', 'score', ...measuresIn(options)], ranking });
}
