import { InputError } from '../input-error.js';
import { quoted } from '../printable.js';
import { isBlankOrComment, RowJoiner, splitCells } from './cells.js';
import { lineBatches } from './lines.js';
import type { TextInput } from './unpacked.js';

/** The layout of a table is told from this many lines. */
export const SAMPLE_LINES = 50;
export const MARKS = ['\t', ';', ',', '|'];

export interface Layout {
  /** A space stands for any run of white space. */
  separator: string;
  /** The places of the columns that are read. */
  columns: number[];
  header: string[] | null;
  /** How many lines come before the first row. */
  skip: number;
}

export function filledCells(line: string, separator: string): string[] {
  return (splitCells(line, separator) ?? []).filter((cell) => cell !== '');
}

/** Of tab, semicolon, comma and bar, the first that splits the most lines. */
export function likeliestMark(linesSplitBy: (separator: string) => number): string {
  return MARKS.reduce((best, other) => (linesSplitBy(other) > linesSplitBy(best) ? other : best));
}

/** The layout by the first line in which `columnsIn` finds every column. A title and a few rows of notes may stand above. */
export function headedLayout(lines: string[], columnsIn: (cells: string[]) => number[], mostAbove = 3): Layout | null {
  for (const separator of [...MARKS, ' ']) {
    for (let [at, above] = [0, 0]; at < lines.length && above <= mostAbove; at++) {
      const header = splitCells(lines[at]!, separator) ?? [];
      const columns = columnsIn(header);
      const isProse = separator === ' ' && header.length > 3;
      if (!columns.includes(-1) && !isProse) return { separator, columns, header, skip: at + 1 };
      above += Number(header.filter(Boolean).length > 1);
    }
  }
  return null;
}

/** What a reader wants of a table. */
export interface Wanted {
  /** What may head each column. */
  headings: RegExp[];
  /** For a table that needs no header, whether a row that was split has the look of one. Otherwise, what the file should be. */
  fits: ((cells: string[]) => boolean) | string;
}

const isIgnored = (line: string): boolean => isBlankOrComment(line) || /^sep=.$/i.test(line);
const columnsUnder = (headings: RegExp[], cells: string[]): number[] =>
  headings.map((heading) => cells.findIndex((cell) => heading.test(cell)));

function layoutOf(sample: string[], { headings, fits }: Wanted): Layout {
  const lines = sample.map((line) => (isIgnored(line) ? '' : line));
  const headed = headedLayout(lines, (cells) => columnsUnder(headings, cells), typeof fits === 'string' ? 20 : 3);
  if (headed) return headed;
  const first = Math.max(lines.findIndex(Boolean), 0);
  if (typeof fits === 'string')
    throw new InputError(
      lines[first] ? `expected ${fits}; got ${quoted(lines[first])}` : `the file is empty; expected ${fits}`,
    );
  const isFitting = (separator: string): boolean => lines.some((line) => fits(filledCells(line, separator)));
  // A spreadsheet ends a row with separators where other rows are longer.
  const separator = ['\t', ';', ',', ' '].find(isFitting) ?? /[;,](?=\s*$)/m.exec(sample.join('\n'))?.[0] ?? '\t';
  const cells = splitCells(lines[first] ?? '', separator) ?? [];
  const start = Math.max(cells.findIndex(Boolean), 0);
  const isHeader = headings.some((heading, column) => heading.test(cells[start + column] ?? ''));
  return { separator, columns: headings.map((_, at) => start + at), header: null, skip: isHeader ? first + 1 : 0 };
}

/** The wanted cells of a table's rows, each after its line's number, less the header, empty rows and comments. */
export async function* rowBatches(input: TextInput, wanted: Wanted): AsyncGenerator<[number, ...string[]][]> {
  const joiner = new RowJoiner();
  let layout: Layout | undefined;
  let number = 0;
  for await (const lines of lineBatches(input)) {
    const { separator, columns, header, skip } = (layout ??= layoutOf(lines.slice(0, SAMPLE_LINES), wanted));
    yield lines.flatMap((line): [number, ...string[]][] => {
      const all = ++number > skip && (joiner.isOpen || !isIgnored(line)) && joiner.add(line, number, separator);
      // Files that were joined repeat their header.
      if (!all || (header && all.join() === header.join())) return [];
      const cells = columns.map((column) => all[column] ?? '');
      if (cells.join().includes('\ufffd'))
        throw new InputError(`line ${number}: not UTF-8 text; save the file as CSV UTF-8`);
      if (cells[0] === '') throw new InputError(`line ${number}: column ${columns[0]! + 1} is empty`);
      return [[number, ...cells]];
    });
  }
  joiner.end();
  if (!layout) layoutOf([], wanted);
}
