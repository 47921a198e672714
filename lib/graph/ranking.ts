import type { RankOptions } from '../core/options/options.js';
import { listOf } from '../core/options/rules.js';
import type { MeasureName } from '../core/options/table.js';
import { teleportsOf } from './edge-lists/teleports.js';
import type { Rankable } from './graph.js';
import { jumpsIn } from './jumps.js';
import { harmonic, type Measure } from './measures/harmonic.js';
import { pageRankScores } from './measures/page-rank.js';
import { decimalsFor, printedScore, roundingFor, type ScoreFormat } from './score-format.js';
import { type Digraph, reversed, targetsOf, inDegrees } from './storage/digraph.js';
import { largestFirst } from './storage/sort-by-words.js';

/** In the order of their columns. */
const MEASURES: Record<MeasureName, Measure> = { harmonic, indegree: inDegrees };

export interface Ranking extends Pick<Rankable, 'counted' | 'standIns' | 'visits'> {
  /** With every edge. */
  graph: Digraph;
  /** `counted`, or its reverse. */
  ranked: Digraph;
  scores: Float64Array;
  /** The nodes by printed score, best first, then by name. Those without a rank come last. */
  order: Uint32Array;
  /** How many nodes have a rank. */
  rankedCount: number;
  format: ScoreFormat;
  /** The further measures that were asked for, in the order of their columns. */
  measures: Map<MeasureName, Float64Array | Uint32Array>;
  /** False for a node that is left out, or merged into another. */
  hasRank(node: number): boolean;
  /** Empty for a node that has no rank. */
  printed(node: number): string;
}

export function measuresIn({ measure }: RankOptions): MeasureName[] {
  return (Object.keys(MEASURES) as MeasureName[]).filter((name) => listOf(measure).includes(name));
}

/** The work of the `pageRank` stage. */
export async function rank(
  source: { rankable(options: RankOptions): Rankable },
  options: RankOptions,
): Promise<Ranking> {
  const teleports = await teleportsOf(options);
  const graph = source.rankable(options);
  const { whole, counted, standIns, visits } = graph;
  const { precision, onProgress } = options;
  const ranked = options.reverse ? reversed(counted) : counted;
  const jumps = jumpsIn(graph, teleports, options);
  const measures = new Map(measuresIn(options).map((name) => [name, MEASURES[name](ranked, options)]));
  const scores = await pageRankScores(ranked, jumps, options);

  const format = precision ? { precision } : { decimals: decimalsFor(scores) };
  const hasRank = (node: number): boolean => !standIns || standIns[node] === node;
  const rounded = roundingFor(format);
  onProgress?.('Sorting the scores');
  // A score that prints as zero still comes before none.
  const order = largestFirst(scores.length, (node) => (hasRank(node) ? rounded(scores[node]!) || Number.MIN_VALUE : 0));
  return {
    graph: whole,
    counted,
    ranked,
    standIns,
    visits,
    scores,
    order,
    rankedCount: standIns?.filter((standIn, node) => standIn === node).length ?? order.length,
    format,
    measures,
    hasRank,
    printed: (node) => (hasRank(node) ? printedScore(scores[node]!, format) : ''),
  };
}

/** The nodes that a node has edges to, without those edges carrying rank. */
export function uncountedTargets({ graph, counted, standIns }: Ranking, node: number): number[] {
  const source = standIns?.[node] ?? node;
  const kept = new Set(source < 0 ? [] : targetsOf(counted, source));
  return [...targetsOf(graph, node)].filter((target) => !kept.has(standIns?.[target] ?? target));
}
