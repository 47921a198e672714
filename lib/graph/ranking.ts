import type { RankOptions } from '../core/options/options.js';
import { listOf } from '../core/options/rules.js';
import type { MeasureName } from '../core/options/table.js';
import type { Rankable } from './graph.js';
import { jumpsIn, type Teleports } from './jumps.js';
import { harmonic, type Measure } from './measures/harmonic.js';
import { pageRankScores } from './measures/page-rank.js';
import { decimalsFor, printedScore, roundingFor, type ScoreFormat } from './score-format.js';
import { type Digraph, reversed, targetsOf, inDegrees } from './storage/digraph.js';
import { largestFirst } from './storage/sort-by-words.js';

/** In the order of their columns. */
const MEASURES: Record<MeasureName, Measure> = { harmonic, indegree: inDegrees };

const MEASURE_DECIMALS = 6;

export interface Ranking extends Pick<Rankable, 'counted' | 'standIns'> {
  /** With every edge. */
  graph: Digraph;
  /** `counted`, or its reverse. */
  ranked: Digraph;
  scores: Float64Array;
  /** The nodes by printed score, best first, then by name. Those without a rank come last. */
  order: Uint32Array;
  format: ScoreFormat;
  /** The further measures that were asked for, in the order of their columns. */
  measures: Map<MeasureName, Float64Array | Uint32Array>;
  /** False for a node that is left out, or merged into another. */
  hasRank(node: number): boolean;
  /** Empty for a node that has no rank. */
  printed(node: number): string;
  printedMeasures(node: number): Record<string, string | number | null>;
}

export function measuresIn({ measure }: RankOptions): MeasureName[] {
  return (Object.keys(MEASURES) as MeasureName[]).filter((name) => listOf(measure).includes(name));
}

export async function rank(graph: Rankable, teleports: Teleports | null, options: RankOptions): Promise<Ranking> {
  const { whole, counted, standIns } = graph;
  const { precision, onProgress } = options;
  const ranked = options.reverse ? reversed(counted) : counted;
  const jumps = jumpsIn(graph, teleports, options);
  const measures = new Map(measuresIn(options).map((name) => [name, MEASURES[name](ranked, options)]));
  const scores = await pageRankScores(ranked, jumps, options);

  const format = precision ? { precision } : { decimals: decimalsFor(scores) };
  const measureFormat = precision ? format : { decimals: MEASURE_DECIMALS };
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
    scores,
    order,
    format,
    measures,
    hasRank,
    printed: (node) => (hasRank(node) ? printedScore(scores[node]!, format) : ''),
    printedMeasures(node) {
      const cells: ReturnType<Ranking['printedMeasures']> = {};
      for (const [name, values] of measures) {
        const value = values instanceof Uint32Array ? values[node]! : printedScore(values[node]!, measureFormat);
        cells[name] = hasRank(node) ? value : null;
      }
      return cells;
    },
  };
}

/** The nodes that a node has edges to, without those edges carrying rank. */
export function uncountedTargets({ graph, counted, standIns }: Ranking, node: number): number[] {
  const source = standIns?.[node] ?? node;
  const kept = new Set(source < 0 ? [] : targetsOf(counted, source));
  return [...targetsOf(graph, node)].filter((target) => !kept.has(standIns?.[target] ?? target));
}
