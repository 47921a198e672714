import { InputError } from '../../core/input-error.js';
import { MAX_ROW_LINES, splitCells } from '../../core/input/cells.js';
import { lineBatches, textOf } from '../../core/input/lines.js';
import type { TextInput } from '../../core/input/unpacked.js';
import { FINDING_KINDS } from '../../core/options/finding-kinds.js';
import { quoted } from '../../core/printable.js';
import { comparable } from '../../core/url/names.js';

const KEYS = ['kind', 'page', 'target'] as const;

/** A title or notes may stand above the header. */
const MAX_ROWS_BEFORE_HEADER = 20;

type Listed = Record<(typeof KEYS)[number], string>;

/** A cell that could pass for a formula was written with a `'` before it, which a spreadsheet may keep or drop. */
function keyOf(finding: Listed): string {
  return KEYS.map((name) => comparable(finding[name].replace(/^'/, '').trim())).join('\n');
}

/** The rows that hold anything. Until the header is found, each has the separator that it shows. */
async function* rowsOf(input: TextInput): AsyncGenerator<{ cells: string[]; number: number; isHeader: boolean }> {
  let separator: string | undefined;
  let open: string[] = [];
  let number = 0;
  const neverClosed = (): InputError => new InputError(`line ${number + 1 - open.length}: a quote is never closed`);
  for await (const lines of lineBatches(textOf(input))) {
    for (const line of lines) {
      number++;
      if (open.length === 0 && /^(?:sep=.|[\s,;"]*)$/i.test(line)) continue;
      if (open.push(line) > MAX_ROW_LINES) throw neverClosed();
      const tried = separator ?? /[,;\t]/.exec(line)?.[0] ?? ',';
      const cells = splitCells(open.join('\n'), tried);
      if (!cells) continue;
      open = [];
      const isHeader = !columnsOf(cells).includes(-1);
      if (isHeader) separator = tried;
      yield { cells, number, isHeader };
    }
  }
  if (open.length > 0) throw neverClosed();
}

function columnsOf(header: string[]): number[] {
  return KEYS.map((key) => header.findIndex((cell) => cell.toLowerCase() === key));
}

/** Reads an earlier `findings.csv`, and returns the function that says whether it lists a finding. */
export async function readBaseline(input: TextInput): Promise<(finding: Listed) => boolean> {
  const keys = new Set<string>();
  const above: string[] = [];
  let columns: number[] | undefined;
  for await (const { cells, number, isHeader } of rowsOf(input)) {
    if (isHeader) {
      columns = columnsOf(cells);
    } else if (columns) {
      const [written = '', page = '', target = ''] = columns.map((column) => cells[column]);
      const kind = written.toLowerCase();
      if (!(FINDING_KINDS as readonly string[]).includes(kind))
        throw new InputError(`line ${number}: ${quoted(written)} is no kind of finding`);
      keys.add(keyOf({ kind, page, target }));
    } else if (above.push(cells.join(',')) > MAX_ROWS_BEFORE_HEADER) break;
  }
  if (columns) return (finding) => keys.has(keyOf(finding));
  if (above.length === 0) throw new InputError('the file is empty; write one with --write findings');
  throw new InputError(`expected a findings.csv, with the columns kind, page and target; got ${quoted(above[0]!)}`);
}
