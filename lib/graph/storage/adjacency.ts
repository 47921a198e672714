import { type Chunk, ChunkReader, doublesOf, type Spool } from './spool.js';

/**
 * The rows of a run of nodes. Its words are `nodes + 1` places, between which each row lies among those same words. Then come
 * the neighbours, and then the weights of a weighted graph, as doubles from an even place on.
 */
export interface Block {
  firstNode: number;
  nodes: number;
  edges: number;
  chunk: Chunk;
}

/** A block of about this many edges is worked on within the processor's cache. */
const BLOCK_EDGES = 2 ** 19;
/** PageRank keeps a node's place in its block in 16 bits. */
const MAX_BLOCK_SHIFT = 16;

/** A block has two to the power of this many nodes. */
export function blockShiftFor(nodes: number, edges: number): number {
  const width = (BLOCK_EDGES * nodes) / Math.max(edges, 1);
  return Math.min(Math.max(Math.ceil(Math.log2(width)), 0), MAX_BLOCK_SHIFT);
}

/** Null without weights. The weight of the neighbour at place `at` of the words is at `at - nodes - 1`. */
export function weightsOf({ nodes, edges }: Block, words: Uint32Array): Float64Array | null {
  const end = nodes + 1 + edges;
  return words.length > end ? doublesOf(words.subarray(end + (end & 1))) : null;
}

/** For each node its neighbours on one side: distinct, sorted, and without itself. */
export class Adjacency {
  readonly blocks: readonly Block[];
  readonly edges: number;
  /** Its file closes when it is collected. */
  readonly spool: Spool;
  readonly #blockShift: number;
  #degrees: Uint32Array | undefined;
  #mentions: Uint32Array | undefined;

  constructor(blocks: Block[], blockShift: number, spool: Spool) {
    this.blocks = blocks;
    this.edges = blocks.reduce((sum, block) => sum + block.edges, 0);
    this.#blockShift = blockShift;
    this.spool = spool;
  }

  get degrees(): Uint32Array {
    if (this.#degrees) return this.#degrees;
    const degrees = new Uint32Array(this.blocks.reduce((sum, { nodes }) => sum + nodes, 0));
    const reader = new ChunkReader();
    for (const { chunk, firstNode, nodes } of this.blocks) {
      const places = reader.read(chunk, 0, nodes + 1);
      for (let at = 0; at < nodes; at++) degrees[firstNode + at] = places[at + 1]! - places[at]!;
    }
    return (this.#degrees = degrees);
  }

  /** For each node, how many rows have it: its degree on the other side. */
  get mentions(): Uint32Array {
    if (this.#mentions) return this.#mentions;
    const mentions = new Uint32Array(this.degrees.length);
    const reader = new ChunkReader();
    for (const { chunk, nodes, edges } of this.blocks) {
      const neighbours = reader.read(chunk, nodes + 1, nodes + 1 + edges);
      for (let at = 0; at < edges; at++) mentions[neighbours[at]!]!++;
    }
    return (this.#mentions = mentions);
  }

  blockOf(node: number): Block {
    return this.blocks[node >>> this.#blockShift]!;
  }

  rowOf(node: number): Uint32Array {
    const { chunk, firstNode } = this.blockOf(node);
    const [start, end] = new ChunkReader().read(chunk, node - firstNode, node - firstNode + 2);
    return new ChunkReader().read(chunk, start, end);
  }

  eachEdge(visit: (node: number, neighbour: number, weight: number) => void): void {
    const reader = new ChunkReader();
    for (const block of this.blocks) {
      const { firstNode, nodes } = block;
      const words = reader.read(block.chunk);
      const weights = weightsOf(block, words);
      for (let row = 0; row < nodes; row++)
        for (let at = words[row]!; at < words[row + 1]!; at++)
          visit(firstNode + row, words[at]!, weights ? weights[at - nodes - 1]! : 1);
    }
  }
}

/** Finds rows with no array for each. Going up through the nodes, it reads each block once. */
export class RowCursor {
  words: Uint32Array = new Uint32Array(0);
  start = 0;
  end = 0;
  readonly #adjacency: Adjacency;
  readonly #reader = new ChunkReader();
  #block: Block | undefined;

  constructor(adjacency: Adjacency) {
    this.#adjacency = adjacency;
  }

  seek(node: number): void {
    const block = this.#adjacency.blockOf(node);
    if (block !== this.#block) this.words = this.#reader.read((this.#block = block).chunk);
    this.start = this.words[node - block.firstNode]!;
    this.end = this.words[node - block.firstNode + 1]!;
  }
}
