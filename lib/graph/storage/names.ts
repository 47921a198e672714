import type { NameTable } from './name-table.js';
import { SMALL_SORT } from './sort-by-words.js';

/** The names of a graph's nodes, sorted. In a large graph, each becomes a string only when it is asked for. */
export class Names {
  readonly length: number;
  /** For each node its id in the table. */
  readonly ids: Uint32Array;
  readonly #table: NameTable;
  #all: string[] | undefined;

  /** Of these ids, or else of all. */
  constructor(table: NameTable, ids?: Uint32Array) {
    this.#table = table;
    this.length = ids?.length ?? table.length;
    if (this.length > SMALL_SORT) {
      this.ids = table.sorted(ids);
      return;
    }
    const names = Array.from({ length: this.length }, (_, at) => table.nameOf(ids ? ids[at]! : at));
    const order = [...names.keys()].sort((a, b) => (names[a]! < names[b]! ? -1 : 1));
    this.ids = new Uint32Array(ids ? order.map((at) => ids[at]!) : order);
    this.#all = order.map((at) => names[at]!);
  }

  /** For what holds a string for each page anyway. */
  get all(): readonly string[] {
    return (this.#all ??= Array.from(this.ids, (id) => this.#table.nameOf(id)));
  }

  at(node: number): string {
    return this.#all?.[node] ?? this.#table.nameOf(this.ids[node]!);
  }

  of(nodes: ArrayLike<number>): string[] {
    return Array.from(nodes, (node) => this.at(node));
  }

  /** The first node whose name is not before this one. */
  from(name: string): number {
    let low = 0;
    for (let high = this.length; low < high; ) {
      const middle = Math.floor((low + high) / 2);
      if (this.at(middle) < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** -1 for a name that no node has. */
  indexOf(name: string): number {
    const node = this.from(name);
    return node < this.length && this.at(node) === name ? node : -1;
  }

  *slices(size = 256): Generator<string[]> {
    for (let start = 0; start < this.length; start += size)
      yield Array.from({ length: Math.min(size, this.length - start) }, (_, at) => this.at(start + at));
  }

  /** For each id of the table its node, or -1. */
  nodesById(): Int32Array {
    const nodes = new Int32Array(this.#table.length).fill(-1);
    for (let node = 0; node < this.length; node++) nodes[this.ids[node]!] = node;
    return nodes;
  }
}
