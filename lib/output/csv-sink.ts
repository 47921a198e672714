import { PassThrough, type Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import type { HasColumns } from '../graph/lazy-rows.js';
import { writeAtomically } from './atomic-file.js';
import { csvLine, csvRows } from './csv-line.js';

export interface CsvOptions {
  /** The keys to write, in order. The default is those of the first row. */
  columns?: readonly string[];
}

type CsvRow = Record<string, unknown>;

/**
 * Writes rows, or arrays of them, as CSV with a header. A file appears under its name only when it is complete. A stream
 * given as the destination is left open. Text that a spreadsheet would run as a formula gets a leading `'`.
 */
export function csvSink(destination: string | URL | Writable, options: CsvOptions = {}): Writable {
  let sourceColumns: readonly string[] = [];
  let lineOf: ((row: CsvRow) => string) | undefined;
  const csv = new PassThrough();
  // The file may open only after the sink was destroyed, and `written` reports the error.
  csv.on('error', () => {});

  const written =
    typeof destination === 'string' || destination instanceof URL
      ? writeAtomically(destination instanceof URL ? fileURLToPath(destination) : destination, (file) =>
          pipeline(csv, file),
        )
      : pipeline(csv, destination, { end: false });

  function writeHeader(fallback: readonly string[]): (row: CsvRow) => string {
    const columns = options.columns ?? fallback;
    csv.write(csvLine(columns));
    return csvRows(columns);
  }

  const sink = new Writable({
    objectMode: true,
    write(record: CsvRow | CsvRow[], _encoding, done) {
      let lines = '';
      for (const row of Array.isArray(record) ? record : [record])
        lines += (lineOf ??= writeHeader(Object.keys(row)))(row);
      csv.write(lines);
      if (csv.writableNeedDrain) csv.once('drain', done);
      else done();
    },
    final(done) {
      lineOf ??= writeHeader(sourceColumns);
      csv.end();
      written.then(() => done(), done);
    },
    destroy(error, done) {
      csv.destroy();
      const finish = (): void => done(error);
      written.then(finish, finish);
    },
  });
  written.catch((error: Error) => sink.destroy(error));
  return sink.on('pipe', (source: Readable & HasColumns) => (sourceColumns = source.columns ?? []));
}
