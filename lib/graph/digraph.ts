/**
 * A graph in one canonical form: nodes numbered by name, and each node's targets distinct, sorted and without itself.
 * Equal graphs therefore rank to the same bits, in whatever order their edges were found.
 */
export interface Digraph {
  names: string[];
  /** The targets of node `n` are those from `offsets[n]` up to `offsets[n + 1]`. */
  offsets: Uint32Array;
  targets: Uint32Array;
}

export type EdgeWalk = (visit: (source: number, target: number) => void) => void;

/** Builds the graph of `names`, which must be distinct. `walk` is run twice, and gives edges as places in `names`. */
export function digraph(names: readonly string[], walk: EdgeWalk): Digraph {
  const order = Array.from(names.keys()).sort((a, b) => (names[a]! < names[b]! ? -1 : 1));
  const nodeOf = new Uint32Array(names.length);
  order.forEach((place, node) => (nodeOf[place] = node));

  const ends = new Uint32Array(names.length + 1);
  walk((source) => ends[nodeOf[source]! + 1]!++);
  for (let node = 0; node < names.length; node++) ends[node + 1]! += ends[node]!;
  const targets = new Uint32Array(ends[names.length]!);
  // Filling moves each node's entry from its start to its end.
  walk((source, target) => (targets[ends[nodeOf[source]!]!++] = nodeOf[target]!));

  const offsets = new Uint32Array(names.length + 1);
  let kept = 0;
  for (let node = 0, start = 0; node < names.length; start = ends[node++]!) {
    const row = targets.subarray(start, ends[node]).sort();
    for (let at = 0, previous = -1; at < row.length; at++) {
      const target = row[at]!;
      if (target !== previous && target !== node) targets[kept++] = target;
      previous = target;
    }
    offsets[node + 1] = kept;
  }
  return { names: order.map((place) => names[place]!), offsets, targets: targets.subarray(0, kept) };
}

export function targetsOf({ offsets, targets }: Digraph, node: number): Uint32Array {
  return targets.subarray(offsets[node], offsets[node + 1]);
}

export function outDegree({ offsets }: Digraph, node: number): number {
  return offsets[node + 1]! - offsets[node]!;
}

export function inDegrees({ names, targets }: Digraph): Uint32Array {
  const degrees = new Uint32Array(names.length);
  for (let at = 0; at < targets.length; at++) degrees[targets[at]!]!++;
  return degrees;
}
