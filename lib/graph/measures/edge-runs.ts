import { type Adjacency, blockShiftFor, weightsOf } from '../storage/adjacency.js';
import { type Chunk, ChunkReader, doublesOf, Spool } from '../storage/spool.js';

const PIECE_EDGES = 2 ** 13;

/**
 * The edges into one block of nodes, in the order of their sources. So a round reads the scores from front to back, and writes
 * where the cache holds.
 */
export interface Run {
  firstNode: number;
  nodes: number;
  pieces: [edges: number, chunk: Chunk][];
}

export interface RunEdges {
  weights: Float64Array;
  sources: Uint32Array;
  /** Each target, less the block's first node. */
  rows: Uint16Array;
}

const wordsFor = (edges: number, isWeighted: boolean): number => (isWeighted ? 3 : 1) * edges + Math.ceil(edges / 2);

/** The parts of a piece's words. Without weights, `weights` is empty. */
export function edgesIn(words: Uint32Array, edges: number): RunEdges {
  const start = words.length - wordsFor(edges, false);
  return {
    weights: doublesOf(words.subarray(0, start)),
    sources: words.subarray(start, start + edges),
    rows: new Uint16Array(words.buffer, words.byteOffset + 4 * (start + edges), edges),
  };
}

/** Deals the edges out by their targets. `totals` has what the edges of each source weigh together. */
export function runsOf(
  targets: Adjacency,
  count: number,
  isWeighted: boolean,
  memoryBytes?: number,
): { runs: Run[]; totals: Uint32Array | Float64Array; spool: Spool } {
  const spool = new Spool({ memoryBytes, expectedBytes: 4 * wordsFor(targets.edges, isWeighted), isShared: true });
  const shift = blockShiftFor(count, targets.edges);
  const runs = Array.from({ length: Math.ceil(count / 2 ** shift) }, (_, at): Run => {
    return { firstNode: at * 2 ** shift, nodes: Math.min(2 ** shift, count - at * 2 ** shift), pieces: [] };
  });
  const [sources, rows] = [new Uint32Array(runs.length * PIECE_EDGES), new Uint16Array(runs.length * PIECE_EDGES)];
  const weights = new Float64Array(isWeighted ? sources.length : 0);
  const filled = new Uint32Array(runs.length);
  const totals = isWeighted ? new Float64Array(count) : targets.degrees;

  function keep(run: number): void {
    const [start, edges] = [run * PIECE_EDGES, filled[run]!];
    const words = new Uint32Array(wordsFor(edges, isWeighted));
    const piece = edgesIn(words, edges);
    piece.sources.set(sources.subarray(start, start + edges));
    piece.rows.set(rows.subarray(start, start + edges));
    if (isWeighted) piece.weights.set(weights.subarray(start, start + edges));
    runs[run]!.pieces.push([edges, spool.add(words)]);
    filled[run] = 0;
  }

  const reader = new ChunkReader();
  for (const block of targets.blocks) {
    const { firstNode, nodes } = block;
    const words = reader.read(block.chunk);
    const given = weightsOf(block, words);
    for (let row = 0, at = nodes + 1; row < nodes; row++) {
      for (const end = words[row + 1]!; at < end; at++) {
        const run = words[at]! >>> shift;
        const place = run * PIECE_EDGES + filled[run]!++;
        sources[place] = firstNode + row;
        rows[place] = words[at]! - (run << shift);
        if (given) totals[firstNode + row]! += weights[place] = given[at - nodes - 1]!;
        if (filled[run] === PIECE_EDGES) keep(run);
      }
    }
  }
  for (const run of runs.keys()) keep(run);
  return { runs, totals, spool };
}
