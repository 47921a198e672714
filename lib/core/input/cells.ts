import { requireNow } from '../files/package-files.js';
import { InputError } from '../input-error.js';

/** A quoted cell may hold line breaks, but this many mean that its closing quote is missing. */
const MAX_ROW_LINES = 100;

/** A cell that has no quotes, or only the two that enclose it or its start. */
const SIMPLE = /^(?!")|^"[^"]*"[^"]*$/;

/**
 * Splits one record of a CSV-like file into trimmed cells. Null means that a quoted cell is still open, and a record that
 * is no valid CSV is one cell. A space as the separator stands for any run of white space.
 */
export function splitCells(record: string, separator: string): string[] | null {
  const text = separator === ' ' ? record.trim().replace(/\s+/g, ' ') : record;
  const cells = text.split(separator).map((cell) => cell.trim());
  // fast-csv is many times slower, so it gets only the records in which quotes change where a cell ends.
  if (cells.every((cell) => SIMPLE.test(cell)))
    return cells.map((cell) => (cell[0] === '"' ? cell.replaceAll('"', '').trim() : cell));
  const parser = (requireNow('fast-csv') as typeof import('fast-csv')).parse({ delimiter: separator, trim: true });
  parser.on('error', () => {}).write(`${text}\n`);
  const parsed = (parser.read() as string[] | null) ?? (parser.errored ? [text] : null);
  parser.destroy();
  return parsed;
}

export function isBlankOrComment(line: string): boolean {
  return /^[\s,;|"]*$|^\s*(?:#(?:\s|$|#|[^\t,;|]*$)|%(?![\da-f]{2}\S*[\t,;|]|[\dA-F]{2}))/.test(line);
}

/** Joins the lines of a row whose quoted cell holds line breaks. */
export class RowJoiner {
  /** The latest row, and the number of its first line. */
  text = '';
  start = 0;
  isOpen = false;

  /** The cells of the row that ends with this line, or null if the row goes on. */
  add(line: string, number: number, separator: string): string[] | null {
    this.text = this.isOpen ? `${this.text}\n${line}` : line;
    if (!this.isOpen) this.start = number;
    const cells = splitCells(this.text, separator);
    this.isOpen = cells === null;
    if (number - this.start >= MAX_ROW_LINES) this.end();
    return cells;
  }

  end(): void {
    if (this.isOpen) throw new InputError(`line ${this.start}: a quote is never closed`);
  }
}
