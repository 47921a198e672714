// The inner loop of PageRank. Threads run this file too.
import { type Block, weightsOf } from '../storage/adjacency.js';
import { ChunkReader } from '../storage/spool.js';

export interface Round {
  blocks: readonly Block[];
  shares: Float64Array;
  sums: Float64Array;
  /** The next block that no thread has taken. */
  next: Int32Array;
}

const reader = new ChunkReader();

function sumBlock({ firstNode, nodes }: Block, words: Uint32Array, shares: Float64Array, sums: Float64Array): void {
  for (let row = 0, at = nodes + 1; row < nodes; row++) {
    let sum = 0;
    for (const end = words[row + 1]!; at < end; at++) sum += shares[words[at]!]!;
    sums[firstNode + row] = sum;
  }
}

function sumWeighted(block: Block, words: Uint32Array, weights: Float64Array, { shares, sums }: Round): void {
  const { firstNode, nodes } = block;
  for (let row = 0, at = nodes + 1; row < nodes; row++) {
    let sum = 0;
    for (const end = words[row + 1]!; at < end; at++) sum += shares[words[at]!]! * weights[at - nodes - 1]!;
    sums[firstNode + row] = sum;
  }
}

/** Gives each node the sum of its sources' shares. A row is added up in one order, so no bit depends on the threads. */
export default function sumRows(round: Round): void {
  for (let block; (block = round.blocks[Atomics.add(round.next, 0, 1)]); ) {
    const words = reader.read(block.chunk);
    const weights = weightsOf(block, words);
    if (weights) sumWeighted(block, words, weights, round);
    else sumBlock(block, words, round.shares, round.sums);
  }
}
