import { requireNow } from '../files/package-files.js';

/** A quoted cell may hold line breaks, but this many mean that its closing quote is missing. */
export const MAX_ROW_LINES = 100;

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

/** The layout of a table is told from this many lines. */
export const SAMPLE_LINES = 50;

export function isBlankOrComment(line: string): boolean {
  return /^[\s,;|"]*$|^\s*(?:#(?:\s|$|#|[^\t,;|]*$)|%(?![\da-f]{2}\S*[\t,;|]|[\dA-F]{2}))/.test(line);
}
