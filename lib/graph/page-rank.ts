import { checkOptions, DEFAULTS, type RankOptions, warn } from '../options/options.js';
import type { Source } from '../stream/typed.js';
import type { Digraph } from './digraph.js';
import { lazyRows } from './lazy-rows.js';
import type { Graph } from './link-graph.js';

const ROUNDS = 30;
const ROUNDS_WITH_TOLERANCE = 1000;

export interface Rank {
  node: string;
  score: number;
}

export interface Ranking {
  graph: Digraph;
  scores: Float64Array;
  /** The nodes by printed score, best first, then by name. */
  order: number[];
  /** Six, or more if the lowest score needs them for three digits. */
  decimals: number;
  printed(node: number): string;
}

/** The nodes of a graph with their scores, best first. The graph is ranked as it is when the stream is first read. */
export function pageRank(graph: Graph, options: RankOptions = {}): Source<Rank> {
  checkOptions(options);
  return lazyRows<Rank>(['node', 'score'], function* () {
    const ranking = rank(graph.digraph(), options);
    for (const node of ranking.order) yield { node: ranking.graph.names[node]!, score: ranking.scores[node]! };
  });
}

/** @internal */
export function rank(graph: Digraph, options: RankOptions): Ranking {
  const scores = iterate(graph, options);
  const lowest = scores.reduce((least, score) => (score > 0 && score < least ? score : least), 1);
  let decimals = 6;
  while (decimals < 20 && Math.round(lowest * 10 ** decimals) < 100) decimals++;
  const printed = (node: number): string => scores[node]!.toFixed(decimals);
  const rounded = scores.map((_, node) => Number(printed(node)));
  const order = Array.from(scores.keys()).sort((a, b) => rounded[b]! - rounded[a]! || a - b);
  return { graph, scores, order, decimals, printed };
}

function iterate({ names, offsets, targets }: Digraph, options: RankOptions): Float64Array {
  const { damping = DEFAULTS.damping, tolerance } = options;
  const rounds = options.iterations ?? (tolerance ? ROUNDS_WITH_TOLERANCE : ROUNDS);
  const count = names.length;
  let scores = new Float64Array(count).fill(1 / count);
  let next = new Float64Array(count);
  let change = 0;
  for (let round = 0; round < rounds; round++) {
    const dangling = spread(offsets, targets, scores, next.fill(0));
    const floor = (1 - damping + damping * dangling) / count;
    change = damp(next, damping, floor, scores);
    [scores, next] = [next, scores];
    if (tolerance && change < tolerance) return scores;
  }
  if (tolerance) {
    const miss = `the last of ${rounds} rounds changed the scores by ${change.toPrecision(2)}`;
    warn(options, `PageRank did not meet the tolerance of ${tolerance}: ${miss}`);
  }
  return scores;
}

/** Shares each node's score among its targets, and returns the sum held by nodes that have none. */
function spread(offsets: Uint32Array, targets: Uint32Array, scores: Float64Array, received: Float64Array): number {
  let dangling = 0;
  for (let node = 0; node < scores.length; node++) {
    const start = offsets[node]!;
    const end = offsets[node + 1]!;
    if (start === end) dangling += scores[node]!;
    const share = scores[node]! / (end - start);
    for (let at = start; at < end; at++) received[targets[at]!]! += share;
  }
  return dangling;
}

/** Turns what each node received into its score, and returns how far that is from the scores before. */
function damp(received: Float64Array, damping: number, floor: number, before: Float64Array): number {
  let change = 0;
  for (let node = 0; node < received.length; node++) {
    received[node] = floor + damping * received[node]!;
    change += Math.abs(received[node]! - before[node]!);
  }
  return change;
}
