import { checkOptions, type RankOptions } from '../core/options/options.js';
import { lazyRows, type Source } from '../core/stream/record-streams.js';
import { teleportsOf } from './edge-lists/teleports.js';
import type { Graph } from './graph.js';
import { measuresIn, rank } from './ranking.js';

export interface Rank {
  node: string;
  score: number;
  /** These are there if `measure` names them. */
  harmonic?: number;
  indegree?: number;
}

/** The nodes of a graph with their scores, best first. The graph is ranked as it is when the stream is first read. */
export function pageRank(graph: Graph, options: RankOptions = {}): Source<Rank> {
  checkOptions(options);
  const { precision } = options;
  const rounded = (value: number): number => (precision ? Number(value.toPrecision(precision)) : value);
  return lazyRows<Rank>(['node', 'score', ...measuresIn(options)], async function* () {
    const teleports = await teleportsOf(options);
    const ranking = await rank(graph.rankable(options), teleports, options);
    for (const node of ranking.order) {
      if (!ranking.hasRank(node)) return;
      const row: Rank = { node: ranking.graph.names.at(node), score: rounded(ranking.scores[node]!) };
      for (const [name, values] of ranking.measures)
        row[name] = values instanceof Uint32Array ? values[node]! : rounded(values[node]!);
      yield row;
    }
  });
}
