import { availableParallelism } from 'node:os';

import { freeMemory } from '../../core/collections/memory.js';
import { libFile } from '../../core/files/package-files.js';
import { DEFAULTS, type RankOptions, warn } from '../../core/options/options.js';
import type { Digraph } from '../storage/digraph.js';
import { type Run, runsOf } from './edge-runs.js';
import sumRuns from './sum-runs.js';

const ROUNDS = 30;
const ROUNDS_WITH_TOLERANCE = 1000;
/** Fewer are summed sooner than a thread starts. */
const EDGES_A_THREAD = 2 ** 20;

interface Summer {
  sum(shares: Float64Array, sums: Float64Array): Promise<void>;
  close(): Promise<void>;
}

/** This thread and the others take runs until none is left. */
async function summer(runs: readonly Run[], edges: number): Promise<Summer> {
  const others = Math.min(availableParallelism() - 1, Math.floor(edges / EDGES_A_THREAD));
  const filename = libFile('graph/measures/sum-runs.js').href;
  const settings = { filename, minThreads: others, maxThreads: others, execArgv: [] };
  const pool = others > 0 ? new (await import('tinypool')).Tinypool(settings) : null;
  return {
    async sum(shares, sums) {
      const round = { runs, shares, sums, next: new Int32Array(new SharedArrayBuffer(4)) };
      const helping = Array.from({ length: others }, () => pool!.run(round));
      await Promise.all([...helping, Promise.resolve(round).then(sumRuns)]);
    },
    close: async () => pool?.destroy(),
  };
}

/** Turns each score into what one unit of weight carries, and returns the sum held by nodes that hand nothing on. */
function share(scores: Float64Array, weights: ArrayLike<number>): number {
  let dangling = 0;
  for (let node = 0; node < scores.length; node++) {
    if (weights[node] === 0) dangling += scores[node]!;
    else scores[node]! /= weights[node]!;
  }
  return dangling;
}

/** Turns what each node received into its score. `loose` is the rank that jumps. */
function damp(received: Float64Array, damping: number, loose: number, jumps: Float64Array | null): void {
  const floor = loose / received.length;
  for (let node = 0; node < received.length; node++)
    received[node] = (jumps ? loose * jumps[node]! : floor) + damping * received[node]!;
}

function distance(scores: Float64Array, before: Float64Array): number {
  let sum = 0;
  for (let node = 0; node < scores.length; node++) sum += Math.abs(scores[node]! - before[node]!);
  return sum;
}

/** `jumps` has each node's part of the random jumps, unless all have the same. The scores start from it. */
export async function pageRankScores(
  graph: Digraph,
  jumps: Float64Array | null,
  options: RankOptions,
): Promise<Float64Array> {
  const { damping = DEFAULTS.damping, tolerance, onProgress } = options;
  const rounds = options.iterations ?? (tolerance ? ROUNDS_WITH_TOLERANCE : ROUNDS);
  const count = graph.names.length;
  const { runs, totals, spool } = runsOf(graph.targets(), count, graph.isWeighted, options.memoryBytes);

  const vector = (): Float64Array => new Float64Array(new SharedArrayBuffer(8 * count));
  let [scores, next] = [vector().fill(1 / count), vector()];
  if (jumps) scores.set(jumps);
  const before = new Float64Array(tolerance ? count : 0);
  let change = Infinity;
  const summing = await summer(runs, graph.targets().edges);
  try {
    for (let round = 0; round < rounds && !(change < tolerance!); round++) {
      onProgress?.(`PageRank: round ${round + 1}${tolerance ? '' : ` of ${rounds}`}`);
      if (tolerance) before.set(scores);
      const dangling = share(scores, totals);
      await summing.sum(scores, next);
      damp(next, damping, 1 - damping + damping * dangling, jumps);
      [scores, next] = [next, scores];
      if (tolerance) change = distance(scores, before);
    }
  } finally {
    await summing.close();
    spool.discard();
  }
  if (change >= tolerance!) {
    const miss = `the last of ${rounds} rounds changed the scores by ${change.toPrecision(2)}`;
    warn(options, `PageRank did not meet the tolerance of ${tolerance}: ${miss}`);
  }
  freeMemory([before]);
  return scores;
}
