import { CsvFormatterStream, FormatterOptions } from 'fast-csv';
import { withoutControls } from '../printable.js';

const FORMULA_START = /^\s*[=+\-@]|^[\t\r]/;
const NUMBER = /^-\d+(?:\.\d+)?$/;
/** Printable ASCII that starts no formula, and has none of the `"`, `,` and `|` that fast-csv quotes. */
const PLAIN = /^(?![ =+\-@])[ !#-+\--{}~]*$/;

/** fast-csv's formatter without its stream, which would cost more for each row than the formatting does. */
class DirectFormatter extends CsvFormatterStream<string[], string[]> {
  #line = '';

  format(cells: string[]): string {
    this._transform(cells, 'utf8', () => {});
    return this.#line;
  }

  override push(line: Buffer): boolean {
    this.#line = line.toString();
    return true;
  }
}

const formatter = new DirectFormatter(new FormatterOptions({ rowDelimiter: '' }));

function isPlain(value: unknown): boolean {
  return typeof value === 'string' ? PLAIN.test(value) : typeof value === 'number' || value === null;
}

function cell(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number') return String(value);
  const written = typeof value === 'string' ? value : JSON.stringify(value);
  const text = /[^ -~]/.test(written) ? written.replace(/[^\t\n]+/g, withoutControls) : written;
  return FORMULA_START.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

/** One row with its line end. */
export function csvLine(values: readonly unknown[]): string {
  return `${values.every(isPlain) ? values.join(',') : formatter.format(values.map(cell))}\n`;
}
