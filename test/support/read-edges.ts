import type { TextInput } from '../../lib/core/input/unpacked.js';
import type { RankOptions } from '../../lib/core/options/options.js';
import { readEdgeList } from '../../lib/graph/edge-lists/edge-list.js';
import { edgeSink } from '../../lib/graph/edge-lists/edge-sink.js';
import { EdgeStore } from '../../lib/graph/edge-store.js';

/** The nodes of an edge list, and its edges as `source>target`, or with weights as `source>target:weight`. */
export async function readEdges(
  input: TextInput,
  options: RankOptions,
  path?: 'plain' | 'lines',
): Promise<{ names: readonly string[]; edges: string[] }> {
  const store = new EdgeStore(options, options.weighted ?? false);
  await readEdgeList(input, edgeSink(store, null, options), options, path);
  const graph = store.rankable(options).whole;
  const names = graph.names.all;
  const edges: string[] = [];
  graph
    .targets()
    .eachEdge((source, target, weight) =>
      edges.push(`${names[source]}>${names[target]}${options.weighted ? `:${weight}` : ''}`),
    );
  return { names, edges };
}
