import type { Duplex } from 'node:stream';
import { cell } from '../core/csv-cell.js';
import { requireNow } from '../core/files/package-files.js';

/** Printable ASCII that starts no formula, and has none of the `"`, `,` and `|` that fast-csv quotes. */
const PLAIN = /^(?![ =+\-@])[ !#-+\--{}~]*$/;

let formatter: Duplex | undefined;

/** The stream formats a row while it is written. */
function formatted(cells: string[]): string {
  formatter ??= (requireNow('fast-csv') as typeof import('fast-csv')).format({ rowDelimiter: '' });
  formatter.write(cells);
  return String(formatter.read() ?? '');
}

function isPlain(value: unknown): boolean {
  return typeof value === 'string' ? PLAIN.test(value) : typeof value === 'number' || value === null;
}

/** One row with its line end. A plain one skips fast-csv, which would add 4% to a whole crawl. */
export function csvLine(values: readonly unknown[]): string {
  return `${values.every(isPlain) ? values.join(',') : formatted(values.map(cell))}\n`;
}
