import { type Adjacency, weightsOf } from '../storage/adjacency.js';
import { type Chunk, ChunkReader, doublesOf, Spool } from '../storage/spool.js';

/** The sources are split into at most this many ranges. */
const RANGE_BITS = 12;

/**
 * The edges into one block, by ranges of their sources. So a round reads the scores from front to back, and writes where the cache
 * holds. In the order of the rows, nearly every edge of a large graph would miss the cache.
 */
export interface Run {
  firstNode: number;
  nodes: number;
  edges: number;
  chunk: Chunk;
}

export interface RunEdges {
  weights: Float64Array;
  sources: Uint32Array;
  /** Each target, less the block's first node. */
  rows: Uint16Array;
}

/** The parts of a run's words. Without weights, `weights` is empty. */
export function edgesIn(words: Uint32Array, edges: number): RunEdges {
  const start = words.length - edges - Math.ceil(edges / 2);
  return {
    weights: doublesOf(words.subarray(0, start)),
    sources: words.subarray(start, start + edges),
    rows: new Uint16Array(words.buffer, words.byteOffset + 4 * (start + edges), edges),
  };
}

/** A counting sort, which keeps each row's sources in their order. */
function deal(words: Uint32Array, nodes: number, given: Float64Array | null, shift: number, into: RunEdges): void {
  const { weights, sources, rows } = into;
  const places = new Uint32Array(2 ** RANGE_BITS + 1);
  for (let at = nodes + 1, end = words[nodes]!; at < end; at++) places[(words[at]! >>> shift) + 1]!++;
  for (let range = 1; range < places.length; range++) places[range]! += places[range - 1]!;
  for (let row = 0, at = nodes + 1; row < nodes; row++) {
    for (const end = words[row + 1]!; at < end; at++) {
      const place = places[words[at]! >>> shift]!++;
      sources[place] = words[at]!;
      rows[place] = row;
      if (given) weights[place] = given[at - nodes - 1]!;
    }
  }
}

export function runsOf(
  sources: Adjacency,
  count: number,
  isWeighted: boolean,
  memoryBytes?: number,
): { runs: Run[]; spool: Spool } {
  const wordsFor = (edges: number): number => (isWeighted ? 3 : 1) * edges + Math.ceil(edges / 2);
  const spool = new Spool({ memoryBytes, expectedBytes: 4 * wordsFor(sources.edges), isShared: true });
  const shift = Math.max(32 - Math.clz32(count) - RANGE_BITS, RANGE_BITS);
  const reader = new ChunkReader();
  const buffer = new Uint32Array(sources.blocks.reduce((most, { edges }) => Math.max(most, wordsFor(edges)), 0));
  const runs = sources.blocks.map((block) => {
    const [given, words] = [reader.read(block.chunk), buffer.subarray(0, wordsFor(block.edges))];
    deal(given, block.nodes, weightsOf(block, given), shift, edgesIn(words, block.edges));
    return { ...block, chunk: spool.add(words) };
  });
  return { runs, spool };
}
