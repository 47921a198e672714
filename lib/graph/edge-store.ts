import { formatCount } from '../core/format.js';
import type { RankOptions } from '../core/options/options.js';
import type { Rankable } from './graph.js';
import { digraph, type VisitEdge } from './storage/digraph.js';
import { gather } from './storage/gather.js';
import { NameTable } from './storage/name-table.js';
import { Names } from './storage/names.js';
import { doublesOf, Spool } from './storage/spool.js';
import { WordLog } from './storage/word-log.js';

/** Beyond these, a sum or a share could leave the range of a double. */
export function isWeight(value: unknown): value is number {
  return typeof value === 'number' && (value === 0 || (value >= 1e-100 && value <= 1e100));
}

/** Edges between named nodes, as they come. */
export class EdgeStore {
  readonly names = new NameTable();
  readonly #log: WordLog;
  /** The words of an edge: its source, its target, and two for a weight. */
  readonly #stride: number;

  constructor({ memoryBytes }: Pick<RankOptions, 'memoryBytes'>, keepsWeights: boolean) {
    this.#log = new WordLog(new Spool({ memoryBytes }));
    this.#stride = keepsWeights ? 4 : 2;
  }

  get edges(): number {
    return this.#log.length / this.#stride;
  }

  /** Takes the ids of two names. */
  add(source: number, target: number, weight: number): void {
    const log = this.#log;
    const at = log.reserve(this.#stride);
    log.words[at] = source;
    log.words[at + 1] = target;
    if (this.#stride === 4) log.doubles[at / 2 + 1] = weight;
  }

  /** Of the edges so far. */
  rankable({ weighted = false, memoryBytes, onProgress }: RankOptions): Rankable {
    onProgress?.(`Sorting ${formatCount(this.names.length)} names`);
    const [names, edges, stride] = [new Names(this.names), this.edges, this.#stride];
    const walk = (visit: VisitEdge): void => {
      const nodeOf = names.nodesById();
      let left = edges;
      for (const words of this.#log.chunks()) {
        onProgress?.(`Numbering the edges: ${Math.floor(100 * (1 - left / edges))}%`);
        const [doubles, end] = [doublesOf(words), Math.min(words.length, left * stride)];
        const nodes = new Int32Array(end / (stride / 2));
        for (let at = 0; at < nodes.length; at++) nodes[at] = words[(at >> 1) * stride + (at & 1)]!;
        gather(nodeOf, nodes, nodes.length, nodes);
        for (let at = 0; at < nodes.length; at += 2)
          visit(nodes[at]!, nodes[at + 1]!, stride === 4 ? doubles[at + 1]! : 1);
        left -= end / stride;
      }
    };
    const graph = digraph(names, walk, { edges, isWeighted: weighted, memoryBytes, onProgress });
    const nodesNamed = (name: string): number[] => [names.indexOf(name)].filter((node) => node >= 0);
    return { whole: graph, counted: graph, standIns: null, nodesNamed, noun: 'node' };
  }
}
