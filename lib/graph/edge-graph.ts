import type { Writable } from 'node:stream';
import { inspect } from 'node:util';
import { InputError } from '../core/input-error.js';
import { checkGraphOptions, type RankOptions } from '../core/options/options.js';
import { quoted } from '../core/printable.js';
import { gathering } from '../core/stream/record-streams.js';
import { EdgeStore, isWeight } from './edge-store.js';
import type { Graph } from './graph.js';

export interface Edge {
  source: string | number;
  target: string | number;
  /** It counts with `weighted`. The default is 1. A number may be written as text, as a CSV parser gives it. */
  weight?: number | string;
}

const isName = (value: unknown): boolean => (typeof value === 'string' && value !== '') || Number.isFinite(value);

/** Gathers the edges, or arrays of edges, that are written to it, for `pageRank`. */
export function edgeGraph(options: Pick<RankOptions, 'memoryBytes'> = {}): Writable & Graph {
  checkGraphOptions(options);
  return graphOver(new EdgeStore(options, true));
}

/** @internal The same for a store that a reader of edge lists fills by itself. */
export function graphOver(store: EdgeStore): Writable & Graph {
  function add(edge: Edge): void {
    const { source, target, weight: written = 1 } = edge ?? {};
    const weight = typeof written === 'string' && written.trim() !== '' ? Number(written) : written;
    if (!isName(source) || !isName(target) || !isWeight(weight)) {
      const got = quoted(inspect(edge, { depth: 0, breakLength: Infinity }));
      throw new InputError(`edgeGraph: expected a source, a target and perhaps a weight of 0 or more; got ${got}`);
    }
    store.add(store.names.idOf(String(source)), store.names.idOf(String(target)), weight);
  }

  return Object.assign(gathering(add), { rankable: (given: RankOptions) => store.rankable(given) });
}
