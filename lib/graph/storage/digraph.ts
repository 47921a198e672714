import type { Adjacency } from './adjacency.js';
import { AdjacencyBuilder, type BuildSettings } from './adjacency-builder.js';
import type { Names } from './names.js';

export type VisitEdge = (source: number, target: number, weight: number) => void;

/**
 * A graph in one canonical form: nodes numbered by name, and each node's neighbours distinct, sorted and without itself.
 * Equal graphs therefore rank to the same bits, in whatever order their edges were found.
 */
export interface Digraph {
  readonly names: Names;
  readonly isWeighted: boolean;
  /** Each side is built when it is first asked for. */
  targets(): Adjacency;
  sources(): Adjacency;
}

/** `walk` gives the edges, which may repeat. Repeats count once, or in a weighted graph add up. */
export function digraph(
  names: Names,
  walk: (visit: VisitEdge) => void,
  settings: Omit<BuildSettings, 'nodes'>,
): Digraph {
  let [targets, sources]: (Adjacency | undefined)[] = [];

  function side(isByTarget: boolean, other?: Adjacency): Adjacency {
    const builder = new AdjacencyBuilder({ ...settings, nodes: names.length, edges: other?.edges ?? settings.edges });
    const turned: VisitEdge = (from, to, weight) => builder.add(to, from, weight);
    if (other) other.eachEdge(turned);
    else walk(isByTarget ? turned : (from, to, weight) => builder.add(from, to, weight));
    return builder.finish();
  }
  return {
    names,
    isWeighted: settings.isWeighted,
    targets: () => (targets ??= side(false, sources)),
    sources: () => (sources ??= side(true, targets)),
  };
}

export function reversed(graph: Digraph): Digraph {
  return { ...graph, targets: () => graph.sources(), sources: () => graph.targets() };
}

export function targetsOf(graph: Digraph, node: number): Uint32Array {
  return graph.targets().rowOf(node);
}

export function outDegree(graph: Digraph, node: number): number {
  return graph.targets().degrees[node]!;
}

export function inDegrees(graph: Digraph): Uint32Array {
  return graph.targets().mentions;
}
