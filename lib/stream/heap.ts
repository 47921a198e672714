/** A binary heap that gives the item with the least key first. */
export class Heap<T> {
  readonly #nodes: { key: number; item: T }[] = [];

  /** Infinity when empty. */
  get leastKey(): number {
    return this.#nodes[0]?.key ?? Infinity;
  }

  push(key: number, item: T): void {
    const nodes = this.#nodes;
    let at = nodes.length;
    for (; at > 0 && nodes[(at - 1) >> 1]!.key > key; at = (at - 1) >> 1) nodes[at] = nodes[(at - 1) >> 1]!;
    nodes[at] = { key, item };
  }

  pop(): T | undefined {
    const nodes = this.#nodes;
    const least = nodes[0];
    const last = nodes.pop();
    if (!last || last === least) return least?.item;
    let at = 0;
    for (let child = 1; child < nodes.length; at = child, child = 2 * at + 1) {
      if (child + 1 < nodes.length && nodes[child + 1]!.key < nodes[child]!.key) child++;
      if (nodes[child]!.key >= last.key) break;
      nodes[at] = nodes[child]!;
    }
    nodes[at] = last;
    return least!.item;
  }
}
