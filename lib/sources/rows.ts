import { InputError } from '../input-error.js';
import { splitCells } from './cells.js';
import { isBlankOrComment, SAMPLE_LINES } from './edge-layout.js';
import { lineBatches, textOf, withSample } from './lines.js';
import type { TextInput } from './unpacked.js';

const SEPARATORS = ['\t', ';', ',', ' '];

export type Row = [cells: string[], line: number];

/**
 * The rows of a small table of one or two columns, less empty cells, empty rows and comments. Its separator is the first with
 * which some row of the start `fits`.
 */
export async function* rowBatches(input: TextInput, fits: (cells: string[]) => boolean): AsyncGenerator<Row[]> {
  const cellsOf = (line: string, separator: string): string[] =>
    isBlankOrComment(line) || /^sep=.$/.test(line) ? [] : (splitCells(line, separator) ?? [line]).filter(Boolean);
  let separator: string | undefined;
  let number = 0;
  for await (const lines of withSample(lineBatches(textOf(input)), SAMPLE_LINES)) {
    const sample = lines.slice(0, SAMPLE_LINES);
    const fitting = (it: string): boolean => sample.some((line) => fits(cellsOf(line, it)));
    // A spreadsheet ends a row with separators where other rows are longer.
    separator ??= SEPARATORS.find(fitting) ?? /[;,](?=\s*$)/m.exec(sample.join('\n'))?.[0] ?? '\t';
    yield lines.flatMap((line): Row[] => {
      number++;
      if (line.includes('\ufffd')) throw new InputError(`line ${number}: not UTF-8 text; save the file as CSV UTF-8`);
      const cells = cellsOf(line, separator!);
      return cells.length > 0 ? [[cells, number]] : [];
    });
  }
}
