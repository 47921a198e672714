import type { RankOptions } from '../../core/options/options.js';
import { RowCursor } from '../storage/adjacency.js';
import type { Digraph } from '../storage/digraph.js';
import { estimatedHarmonic } from './hyper-ball.js';

/** Gives each node a number. A `Uint32Array` is printed as whole numbers. */
export type Measure = (graph: Digraph, options: RankOptions) => Float64Array | Uint32Array;

const MOST_EXACT = 20_000;

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Searches breadth first from 32 nodes at once, with a bit for each. */
export function exactHarmonic(graph: Digraph): Float64Array {
  const count = graph.names.length;
  const rows = new RowCursor(graph.targets());
  const sums = new Float64Array(count);
  const [seen, arrived, arriving] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
  for (let first = 0; first < count; first += 32) {
    seen.fill(0);
    let level = Uint32Array.from({ length: Math.min(32, count - first) }, (_, bit) => first + bit);
    for (const node of level) seen[node] = arrived[node] = 1 << (node - first);
    for (let distance = 1; level.length > 0; distance++) {
      const reached: number[] = [];
      for (const node of level) {
        rows.seek(node);
        const { words, end } = rows;
        for (let at = rows.start; at < end; at++) {
          const target = words[at]!;
          const fresh = arrived[node]! & ~seen[target]!;
          if (fresh === 0) continue;
          if (arriving[target] === 0) reached.push(target);
          arriving[target]! |= fresh;
          seen[target]! |= fresh;
        }
      }
      for (const node of reached) {
        sums[node]! += bitsIn((arrived[node] = arriving[node]!)) / distance;
        arriving[node] = 0;
      }
      level = new Uint32Array(reached).sort();
    }
  }
  return sums;
}

/** The sum of 1/distance from every other node. A distance counts edges, whatever they weigh. */
export const harmonic: Measure = (graph, options) =>
  graph.names.length <= MOST_EXACT ? exactHarmonic(graph) : estimatedHarmonic(graph, options);
