import { InputError } from '../../core/input-error.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { type EdgeStore, isWeight } from '../edge-store.js';
import type { EdgeSink } from './edge-format.js';
import type { Vertices } from './vertices.js';

/** Beyond this, a size line is refused before any of its nodes is made. */
const MAX_NUMBERED_NODES = 750_000_000;

/** Puts what a file says into a store. With `vertices`, the file has ids in the place of names. */
export function edgeSink(
  store: EdgeStore,
  vertices: Vertices | null,
  options: WarningOptions & { weighted?: boolean; undirected?: boolean },
): EdgeSink {
  const table = vertices?.ids ?? store.names;
  let hasUnused = false;
  let isUndirected = options.undirected ?? false;

  function add(source: number, target: number, weight: number): void {
    store.add(source, target, weight);
    if (isUndirected && source !== target) store.add(target, source, weight);
  }

  function nodeOf(id: number, line: number): number {
    if (!vertices) return id;
    if (id < vertices.names.length) return vertices.names.at(id);
    throw new InputError(`line ${line}: the vertices have no id ${quoted(table.nameOf(id))}`);
  }
  function nodeNamed(name: string, line: number): number {
    if (name.includes('\ufffd')) throw new InputError(`line ${line}: not UTF-8 text; save the file as CSV UTF-8`);
    return nodeOf(table.idOf(name), line);
  }

  return {
    addEdge(source, target, line, weight = 1) {
      if (!isWeight(weight))
        throw new InputError(`line ${line}: expected a weight of 0 or more; got ${String(weight)}`);
      add(nodeNamed(source, line), nodeNamed(target, line), weight);
    },
    addEdges(names, weights, firstLine) {
      table.number(names);
      const { ids, count } = names;
      for (let row = 0; 2 * row < count; row++)
        add(nodeOf(ids[2 * row]!, firstLine + row), nodeOf(ids[2 * row + 1]!, firstLine + row), weights[row]!);
    },
    addNumberedNodes(count, line) {
      if (count > MAX_NUMBERED_NODES) throw new InputError(`line ${line}: more than the limit of 750 million nodes`);
      for (let node = 1; node <= count; node++) nodeNamed(String(node), line);
    },
    setUndirected: () => void (isUndirected = true),
    noteUnused(what) {
      if (!hasUnused) warn(options, `${what} not used${options.weighted ? '' : ': every edge counts the same'}`);
      hasUnused = true;
    },
    warn: (message) => warn(options, message),
  };
}
