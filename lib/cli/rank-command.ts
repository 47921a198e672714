import { explaining } from '../file-errors.js';
import { rank } from '../graph/page-rank.js';
import { InputError } from '../input-error.js';
import { scoresTable } from '../output/tables.js';
import { writeTable } from '../output/write-results.js';
import { readEdgeList } from '../sources/edge-list.js';
import { readCommandLine, type Usage } from './command-line.js';
import { inputName, openInput } from './input-file.js';
import { printing } from './stdout.js';
import { Terminal } from './terminal.js';

const USAGE: Usage = {
  command: 'rank',
  operands: '[EDGES.csv] [options]',
  description: 'Reads source,target rows from a file or stdin, and prints node,pagerank_score rows, best first.',
};

export async function rankCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  if (line.operands.length > 1) throw new InputError(`rank: expected one edge list; got ${line.operands.length}`);
  if (line.operands.length === 0 && process.stdin.isTTY) {
    line.help();
    return 0;
  }
  const settings = { ...line.configured, ...line.given };
  const terminal = new Terminal(settings.quiet);
  const path = line.operands[0] ?? '-';
  const name = inputName(path);
  const graph = await explaining(name, async () =>
    readEdgeList(await openInput(path), { onWarning: (message) => terminal.warn(`${name}: ${message}`) }),
  );
  if (graph.names.length === 0) terminal.warn(`${name} holds no edges`);
  const ranking = rank(graph, { ...settings, onWarning: (message) => terminal.warn(message) });
  await printing(() => writeTable(scoresTable(ranking, 'node'), process.stdout));
  return 0;
}
