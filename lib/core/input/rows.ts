import { InputError } from '../input-error.js';
import { splitCells, isBlankOrComment, SAMPLE_LINES } from './cells.js';
import { lineBatches, textOf, withSample } from './lines.js';
import type { TextInput } from './unpacked.js';

const SEPARATORS = ['\t', ';', ',', ' '];
/** A title may stand above the header. */
const MOST_LINES_ABOVE = 3;

/** A table of which two columns are read. */
export interface Pairs {
  /** What may head each column. */
  headings: [RegExp, RegExp];
  /** Whether a row that was split has the look of one. */
  fits(cells: string[]): boolean;
}

export type Row = [first: string, second: string | undefined, line: number];

interface Layout {
  separator: string;
  columns: number[];
  skip: number;
}

function cellsOf(line: string, separator: string): string[] {
  return isBlankOrComment(line) || /^sep=.$/.test(line) ? [] : (splitCells(line, separator) ?? [line]);
}

function layoutOf(sample: string[], pairs: Pairs): Layout {
  const firstRows = [...sample.keys()]
    .filter((at) => cellsOf(sample[at]!, '\t').length > 0)
    .slice(0, MOST_LINES_ABOVE + 1);
  for (const separator of SEPARATORS) {
    for (const at of firstRows) {
      const cells = cellsOf(sample[at]!, separator);
      const columns = pairs.headings.map((heading) => cells.findIndex((cell) => heading.test(cell)));
      if (!columns.includes(-1) && columns[0] !== columns[1]) return { separator, columns, skip: at + 1 };
    }
  }
  const fitting = (it: string): boolean => sample.some((line) => pairs.fits(cellsOf(line, it).filter(Boolean)));
  // A spreadsheet ends a row with separators where other rows are longer.
  const separator = SEPARATORS.find(fitting) ?? /[;,](?=\s*$)/m.exec(sample.join('\n'))?.[0] ?? '\t';
  const first = firstRows[0] ?? 0;
  const cells = cellsOf(sample[first] ?? '', separator);
  const start = Math.max(cells.findIndex(Boolean), 0);
  const isHeader = pairs.headings.some((heading, column) => heading.test(cells[start + column] ?? ''));
  return { separator, columns: [start, start + 1], skip: isHeader ? first + 1 : 0 };
}

/** The rows of such a table, less its header, empty rows and comments. */
export async function* rowBatches(input: TextInput, pairs: Pairs): AsyncGenerator<Row[]> {
  let layout: Layout | undefined;
  let number = 0;
  for await (const lines of withSample(lineBatches(textOf(input)), SAMPLE_LINES)) {
    const { separator, columns, skip } = (layout ??= layoutOf(lines.slice(0, SAMPLE_LINES), pairs));
    yield lines.flatMap((line): Row[] => {
      const cells = ++number > skip ? cellsOf(line, separator) : [];
      if (cells.length === 0) return [];
      if (line.includes('\ufffd')) throw new InputError(`line ${number}: not UTF-8 text; save the file as CSV UTF-8`);
      const [first, second] = columns.map((column) => cells[column] || undefined);
      if (first === undefined) throw new InputError(`line ${number}: column ${columns[0]! + 1} is empty`);
      return [[first, second, number]];
    });
  }
}
