import { InputError } from '../core/input-error.js';
import { type RankOptions, warn } from '../core/options/options.js';
import { quoted } from '../core/printable.js';
import type { Rankable } from './graph.js';

export type Teleports = readonly (readonly [name: string, weight: number])[];

function weightsBy(teleports: Teleports, graph: Rankable, options: RankOptions): Float64Array | null {
  const { standIns, noun } = graph;
  const weights = new Float64Array(graph.whole.names.length);
  const unknown: string[] = [];
  for (const [name, weight] of teleports) {
    const nodes = graph
      .nodesNamed(name)
      .map((node) => standIns?.[node] ?? node)
      .filter((node) => node >= 0);
    if (nodes.length === 0) unknown.push(name);
    for (const node of nodes) weights[node]! += weight / nodes.length;
  }
  const example = unknown.length > 0 ? `, such as ${quoted(unknown[0]!)}` : '';
  if (weights.some((weight) => weight > 0)) {
    if (unknown.length > 0)
      warn(options, `teleport: ${unknown.length} of its ${teleports.length} names match no ${noun}${example}`);
    return weights;
  }
  const fault = `teleport: no ${noun} has any of its names${example}`;
  if (noun === 'node') throw new InputError(fault);
  // A crawl is worth more than an error, and the list may well fit its other graph.
  warn(options, `${fault}; so the ${noun}s are ranked without it`);
  return null;
}

/** Each node's part of the random jumps, or null where all have the same. A node that is left out has none. */
export function jumpsIn(graph: Rankable, teleports: Teleports | null, options: RankOptions): Float64Array | null {
  const { standIns } = graph;
  const chosen = teleports && graph.whole.names.length > 0 ? weightsBy(teleports, graph, options) : null;
  const weights = chosen ?? (standIns && Float64Array.from(standIns, (standIn, node) => Number(standIn === node)));
  const total = weights?.reduce((sum, weight) => sum + weight, 0);
  return weights && total ? weights.map((weight) => weight / total) : weights;
}
