// The inner loop of PageRank. Threads run this file too.
import { ChunkReader } from '../storage/spool.js';
import { edgesIn, type Run, type RunEdges } from './edge-runs.js';

export interface Round {
  runs: readonly Run[];
  shares: Float64Array;
  sums: Float64Array;
  /** The next run that no thread has taken. */
  next: Int32Array;
}

/** It reads eight shares before it writes any, for the reason that `gather` gives. */
function sum({ sources, rows }: RunEdges, shares: Float64Array, sums: Float64Array): void {
  let at = 0;
  for (; at + 8 <= sources.length; at += 8) {
    const a = shares[sources[at]!]!;
    const b = shares[sources[at + 1]!]!;
    const c = shares[sources[at + 2]!]!;
    const d = shares[sources[at + 3]!]!;
    const e = shares[sources[at + 4]!]!;
    const f = shares[sources[at + 5]!]!;
    const g = shares[sources[at + 6]!]!;
    const h = shares[sources[at + 7]!]!;
    sums[rows[at]!]! += a;
    sums[rows[at + 1]!]! += b;
    sums[rows[at + 2]!]! += c;
    sums[rows[at + 3]!]! += d;
    sums[rows[at + 4]!]! += e;
    sums[rows[at + 5]!]! += f;
    sums[rows[at + 6]!]! += g;
    sums[rows[at + 7]!]! += h;
  }
  for (; at < sources.length; at++) sums[rows[at]!]! += shares[sources[at]!]!;
}

function sumWeighted({ sources, rows, weights }: RunEdges, shares: Float64Array, sums: Float64Array): void {
  for (let at = 0; at < sources.length; at++) sums[rows[at]!]! += shares[sources[at]!]! * weights[at]!;
}

const reader = new ChunkReader();

/** Gives each node the sum of its sources' shares. They are added up in one order, so no bit depends on the threads. */
export default function sumRuns({ runs, shares, sums, next }: Round): void {
  for (let run; (run = runs[Atomics.add(next, 0, 1)]); ) {
    const own = sums.subarray(run.firstNode, run.firstNode + run.nodes).fill(0);
    for (const [count, chunk] of run.pieces) {
      const edges = edgesIn(reader.read(chunk), count);
      (edges.weights.length > 0 ? sumWeighted : sum)(edges, shares, own);
    }
  }
}
