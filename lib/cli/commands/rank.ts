import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { explaining } from '../../core/files/file-errors.js';
import { InputError } from '../../core/input-error.js';
import { peek } from '../../core/input/peek.js';
import { graphOver } from '../../graph/edge-graph.js';
import { readEdgeList } from '../../graph/edge-lists/edge-list.js';
import { edgeSink } from '../../graph/edge-lists/edge-sink.js';
import { readParquetEdges } from '../../graph/edge-lists/parquet-edges.js';
import { checkedTeleport } from '../../graph/edge-lists/teleports.js';
import { readVertices } from '../../graph/edge-lists/vertices.js';
import { EdgeStore } from '../../graph/edge-store.js';
import type { Graph } from '../../graph/graph.js';
import { pageRank } from '../../graph/page-rank.js';
import { scoresTable } from '../../products/export/tables.js';
import { writeTable } from '../../sinks/table.js';
import type { CommandLine, Usage } from '../command-line.js';
import { inputName, openInput } from '../files.js';
import type { Settings } from '../flags.js';
import { printing } from '../stdout.js';
import { Terminal } from '../terminal.js';

export const usage: Usage = {
  operands: '[EDGES.csv] [options]',
  description:
    'Reads edges from a table, a Matrix Market or a Parquet file, or stdin, and prints node,pagerank_score rows, best first.',
};

/** The signature, and the first byte of what follows it, which no text has. */
const PARQUET_START = Buffer.from('PAR1\x15');

async function readGraph(path: string, settings: Settings, terminal: Terminal): Promise<Graph> {
  const { weighted = false, vertices: verticesPath } = settings;
  if (path === '-' && verticesPath === '-') throw new InputError('--vertices: stdin holds the edges already');
  const store = new EdgeStore(settings, weighted);
  const name = inputName(path);
  const input = await explaining(name, () => openInput(path));
  const vertices =
    verticesPath === undefined
      ? null
      : await explaining(`--vertices ${verticesPath}`, async () =>
          readVertices(await openInput(verticesPath), store.names),
        );
  const sink = edgeSink(store, vertices, { ...settings, onWarning: (message) => terminal.warn(`${name}: ${message}`) });
  await explaining(name, async () => {
    const [[first], chunks] = await peek(input.iterator() as AsyncGenerator<Buffer>, () => true);
    if (!first?.subarray(0, PARQUET_START.length).equals(PARQUET_START)) return readEdgeList(chunks, sink, settings);
    // Its index is at its end, so a pipe has to be read whole.
    const isFile = path !== '-' && (await stat(path)).isFile();
    if (isFile) input.destroy();
    await readParquetEdges(isFile ? path : await buffer(chunks), sink, weighted);
  });
  if (store.names.length === 0) terminal.warn(`${name} holds no edges`);
  store.names.seal();
  return graphOver(store);
}

export async function run(line: CommandLine): Promise<number> {
  if (line.operands.length > 1) throw new InputError(`rank: expected one edge list; got ${line.operands.length}`);
  if (line.operands.length === 0 && process.stdin.isTTY) {
    line.help();
    return 0;
  }
  const terminal = new Terminal(line.given.quiet ?? line.configured.quiet);
  const settings: Settings = {
    ...line.configured,
    ...line.given,
    onWarning: (message) => terminal.warn(message),
    onProgress: (text) => terminal.showStep(text),
  };
  try {
    settings.teleport = await checkedTeleport(settings);
    const graph = await readGraph(line.operands[0] ?? '-', settings, terminal);
    const table = await scoresTable(pageRank(graph, settings), 'node');
    terminal.endProgress();
    await printing(() => writeTable(table, process.stdout));
    return 0;
  } finally {
    terminal.endProgress();
  }
}
