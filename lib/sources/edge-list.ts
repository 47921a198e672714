import { detached } from '../collections/detached.js';
import { type Digraph, digraph } from '../graph/digraph.js';
import { IdList, Numbering } from '../graph/id-list.js';
import { InputError } from '../input-error.js';
import { type WarningOptions, warn } from '../options/options.js';
import type { EdgeFormat, EdgeSink } from './edge-format.js';
import { SAMPLE_LINES } from './edge-layout.js';
import { edgeTable } from './edge-table.js';
import { lineBatches, textOf, withSample } from './lines.js';
import { MATRIX_MARKET_BANNER, matrixMarket } from './matrix-market.js';
import type { TextInput } from './unpacked.js';

/** The most entries that a JavaScript map holds. */
const MAX_NODES = 2 ** 24;

/** Reads a table of edges, or a Matrix Market file. */
export async function readEdgeList(input: TextInput, options: WarningOptions): Promise<Digraph> {
  const nodes = new Numbering();
  const sources = new IdList();
  const targets = new IdList();
  let hasUnused = false;

  const tooMany = (line: number): InputError =>
    new InputError(`line ${line}: more than the limit of ${MAX_NODES} nodes`);
  function addNode(name: string, line: number): number {
    if (name.includes('\ufffd')) throw new InputError(`line ${line}: not UTF-8 text; save the file as CSV UTF-8`);
    if (nodes.names.length === MAX_NODES) throw tooMany(line);
    return nodes.add(detached(name));
  }
  const sink: EdgeSink = {
    addEdge(source, target, line) {
      sources.push(nodes.find(source) ?? addNode(source, line));
      targets.push(nodes.find(target) ?? addNode(target, line));
    },
    addNumberedNodes(count, line) {
      if (count > MAX_NODES) throw tooMany(line);
      for (let node = 1; node <= count; node++) nodes.add(String(node));
    },
    noteUnused(what) {
      if (!hasUnused) warn(options, `${what} not used: every edge counts the same`);
      hasUnused = true;
    },
    warn: (message) => warn(options, message),
  };

  let format: EdgeFormat | undefined;
  let number = 0;
  for await (const lines of withSample(lineBatches(textOf(input)), SAMPLE_LINES)) {
    format ??= MATRIX_MARKET_BANNER.test(lines[0]!)
      ? matrixMarket(lines[0]!, sink)
      : edgeTable(lines.slice(0, SAMPLE_LINES), sink);
    for (const line of lines) format.read(line, ++number);
  }
  format?.end();

  const [from, to] = [sources.view(), targets.view()];
  return digraph(nodes.names, (visit) => from.forEach((source, at) => visit(source, to, at, at + 1)));
}
