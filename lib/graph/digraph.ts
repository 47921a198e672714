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

/** Gives edges a source at a time. `source` is a place in the names, and its targets are `ids` from `start` up to `end`. */
export type RowWalk = (visit: (source: number, ids: Uint32Array, start: number, end: number) => void) => void;

/**
 * Builds the graph of `names`, which must be distinct. `walk` is run twice. `placeOf` has the place in `names` of each id,
 * or -1 to leave it out. Without it, an id is a place.
 */
export function digraph(names: readonly string[], walk: RowWalk, placeOf?: Int32Array): Digraph {
  const order = Array.from(names.keys()).sort((a, b) => (names[a]! < names[b]! ? -1 : 1));
  const nodeAt = new Int32Array(names.length);
  order.forEach((place, node) => (nodeAt[place] = node));
  const nodeOf = placeOf?.map((place) => (place < 0 ? -1 : nodeAt[place]!)) ?? nodeAt;

  const ends = new Uint32Array(names.length + 1);
  let targets = new Uint32Array(0);
  // The first walk finds no room, and so only counts. The second moves each node's entry from its start to its end.
  const fill = (source: number, ids: Uint32Array, start: number, end: number): void => {
    const node = nodeAt[source]!;
    let filled = ends[node + 1]!;
    for (let at = start; at < end; at++) {
      const target = nodeOf[ids[at]!]!;
      if (target < 0 || target === node) continue;
      if (filled < targets.length) targets[filled] = target;
      filled++;
    }
    ends[node + 1] = filled;
  };
  walk(fill);
  let total = 0;
  for (let node = 1; node <= names.length; node++) [ends[node], total] = [total, total + ends[node]!];
  targets = new Uint32Array(total);
  walk(fill);

  const offsets = new Uint32Array(names.length + 1);
  for (let node = 0; node < names.length; node++) {
    offsets[node + 1] = keepDistinct(targets.subarray(ends[node], ends[node + 1]).sort(), targets, offsets[node]!);
  }
  return { names: order.map((place) => names[place]!), offsets, targets: targets.subarray(0, offsets.at(-1)) };
}

/** Copies a sorted row without its repeats, and returns where the copy ends. */
function keepDistinct(row: Uint32Array, into: Uint32Array, start: number): number {
  let end = start;
  for (let at = 0, previous = -1; at < row.length; at++) {
    const target = row[at]!;
    if (target !== previous) into[end++] = target;
    previous = target;
  }
  return end;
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
