import type { Stream } from 'node:stream';
import type { RankOptions } from '../core/options/options.js';
import type { Digraph } from './storage/digraph.js';

/** A graph as the options make it. */
export interface Rankable {
  /** With every edge. */
  whole: Digraph;
  /** With the same nodes, and the edges that carry rank. */
  counted: Digraph;
  /** For each node the one that stands for it, or -1 if it is left out. Null where each stands for itself. */
  standIns: Int32Array | null;
  /** The nodes that a user means by a name. */
  nodesNamed(name: string): number[];
  /** What its nodes are, for a message. */
  noun: 'node' | 'page' | 'domain';
  /** For domains: how many pages were crawled on each. */
  visits?: Uint32Array;
}

/** What `pageRank` can rank: a `linkGraph`, `byDomain` of one, or an `edgeGraph`. */
export interface Graph extends Stream {
  /** @internal */
  rankable(options: RankOptions): Rankable;
}
