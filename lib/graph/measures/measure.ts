import type { RankOptions } from '../../core/options/options.js';
import type { Digraph } from '../storage/digraph.js';

/** Gives each node a number. A `Uint32Array` is printed as whole numbers. */
export type Measure = (graph: Digraph, options: RankOptions) => Float64Array | Uint32Array;
