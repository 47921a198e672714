import { Adjacency, type Block, blockShiftFor } from './adjacency.js';
import { ChunkReader, doublesOf, Spool } from './spool.js';
import { WordLog } from './word-log.js';

/** Each block has a buffer of this size while the edges are dealt out. */
const DEALING_WORDS = 2 ** 14;
/** A row up to this long is sorted sooner in place than by a call. */
const SHORT_ROW = 24;

export interface BuildSettings {
  nodes: number;
  /** At most. */
  edges: number;
  isWeighted: boolean;
  memoryBytes?: number;
  onProgress?: (text: string) => void;
}

function sortRow(words: Uint32Array, start: number, end: number): void {
  let next = start + 1;
  while (next < end && words[next - 1]! <= words[next]!) next++;
  if (next < end && end - start > SHORT_ROW) return void words.subarray(start, end).sort();
  for (; next < end; next++) {
    const word = words[next]!;
    let at = next;
    for (; at > start && words[at - 1]! > word; at--) words[at] = words[at - 1]!;
    words[at] = word;
  }
}

/** Repeats keep their order, so their weights add up to the same bits however the edges were stored. */
function sortWeightedRow(words: Uint32Array, weights: Float64Array, start: number, end: number): void {
  if (end - start < 2) return;
  const [neighbours, own] = [words.slice(start, end), weights.slice(start, end)];
  const order = Array.from(neighbours.keys()).sort((a, b) => neighbours[a]! - neighbours[b]!);
  order.forEach((place, at) => {
    words[start + at] = neighbours[place]!;
    weights[start + at] = own[place]!;
  });
}

/** Deals edges out to blocks by their nodes, and then sorts one block at a time. So only one has to fit in memory. */
export class AdjacencyBuilder {
  readonly #settings: BuildSettings;
  readonly #shift: number;
  /** The words of an edge: its node, its neighbour, and two for a weight. */
  readonly #stride: number;
  readonly #dealt: Spool;
  readonly #logs: WordLog[];
  readonly #reader = new ChunkReader();
  #words = new Uint32Array(0);
  #weights = new Float64Array(0);

  constructor(settings: BuildSettings) {
    const { nodes, edges, isWeighted, memoryBytes } = (this.#settings = settings);
    this.#shift = blockShiftFor(nodes, edges);
    this.#stride = isWeighted ? 4 : 2;
    this.#dealt = new Spool({ memoryBytes, expectedBytes: 4 * this.#stride * edges });
    const length = Math.ceil(nodes / 2 ** this.#shift);
    this.#logs = Array.from({ length }, () => new WordLog(this.#dealt, DEALING_WORDS));
  }

  add(node: number, neighbour: number, weight: number): void {
    if (node === neighbour) return;
    const log = this.#logs[node >>> this.#shift]!;
    const at = log.reserve(this.#stride);
    log.words[at] = node;
    log.words[at + 1] = neighbour;
    if (this.#stride === 4) log.doubles[at / 2 + 1] = weight;
  }

  finish(): Adjacency {
    const { nodes, memoryBytes, onProgress } = this.#settings;
    const edges = this.#logs.reduce((sum, log) => sum + log.length / this.#stride, 0);
    const spool = new Spool({ memoryBytes, expectedBytes: 4 * (nodes + (this.#stride - 1) * edges) });
    const blocks = this.#logs.map((log, at) => {
      onProgress?.(`Sorting the edges: ${Math.floor((100 * at) / this.#logs.length)}%`);
      const firstNode = at * 2 ** this.#shift;
      return this.#blockOf(log, firstNode, Math.min(2 ** this.#shift, nodes - firstNode), spool);
    });
    this.#dealt.discard();
    return new Adjacency(blocks, this.#shift, spool);
  }

  #blockOf(log: WordLog, firstNode: number, nodes: number, spool: Spool): Block {
    const { isWeighted } = this.#settings;
    const length = nodes + 2 + (log.length / this.#stride) * (this.#stride - 1);
    if (this.#words.length < length) this.#words = new Uint32Array(length);
    if (isWeighted && this.#weights.length < length) this.#weights = new Float64Array(length);
    this.#fillRows(log, firstNode, nodes);
    const end = this.#joinRepeats(nodes);
    const edges = end - nodes - 1;
    const words = this.#words.subarray(0, isWeighted && edges > 0 ? end + (end & 1) + 2 * edges : end);
    if (words.length > end) doublesOf(words.subarray(end + (end & 1))).set(this.#weights.subarray(nodes + 1, end));
    return { firstNode, nodes, edges, chunk: spool.add(words) };
  }

  /** A counting sort. Each row's place moves from its start to its end, which is the start of the next. */
  #fillRows(log: WordLog, firstNode: number, nodes: number): void {
    const words = this.#words.fill(0, 0, nodes + 1);
    for (const edges of log.chunks(this.#reader)) this.#count(edges, firstNode);
    for (let row = 1, start = (words[0] = nodes + 1); row <= nodes; row++) {
      const count = words[row]!;
      words[row] = start;
      start += count;
    }
    for (const edges of log.chunks(this.#reader)) this.#place(edges, firstNode);
  }

  #count(edges: Uint32Array, firstNode: number): void {
    const words = this.#words;
    for (let at = 0; at < edges.length; at += this.#stride) words[edges[at]! - firstNode + 1]!++;
  }

  #place(edges: Uint32Array, firstNode: number): void {
    const words = this.#words;
    const doubles = doublesOf(edges);
    for (let at = 0; at < edges.length; at += this.#stride) {
      const place = words[edges[at]! - firstNode + 1]!++;
      words[place] = edges[at + 1]!;
      if (this.#stride === 4) this.#weights[place] = doubles[at / 2 + 1]!;
    }
  }

  /** Sorts each row, and moves it up over the repeats. Returns where the last ends. */
  #joinRepeats(nodes: number): number {
    const [words, weights, { isWeighted }] = [this.#words, this.#weights, this.#settings];
    let filled = nodes + 1;
    for (let row = 1, start = filled; row <= nodes; row++) {
      const end = words[row]!;
      if (isWeighted) sortWeightedRow(words, weights, start, end);
      else sortRow(words, start, end);
      for (let at = start, previous = -1; at < end; at++) {
        const neighbour = words[at]!;
        if (isWeighted && neighbour === previous) weights[filled - 1]! += weights[at]!;
        else if (isWeighted) weights[filled] = weights[at]!;
        if (neighbour !== previous) words[filled++] = previous = neighbour;
      }
      words[row] = filled;
      start = end;
    }
    return filled;
  }
}
