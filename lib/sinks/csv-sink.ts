import { PassThrough, type Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { writeAtomically } from '../core/files/atomic-file.js';
import { InputError } from '../core/input-error.js';
import { quoted } from '../core/printable.js';
import type { HasColumns } from '../core/stream/record-streams.js';
import { csvLine } from './csv-line.js';

export interface CsvOptions {
  /** The keys to write, in order. The default is those of the first row, and a later row may then have no others. */
  columns?: readonly string[];
}

type CsvRow = Record<string, unknown>;

/**
 * Writes rows, or arrays of them, as CSV with a header. A file appears under its name only when it is complete. A stream
 * given as the destination is left open. Text that a spreadsheet would run as a formula gets a leading `'`.
 */
export function csvSink(destination: string | URL | Writable, options: CsvOptions = {}): Writable {
  let columns = options.columns;
  let sourceColumns: readonly string[] = [];
  let hasHeader = false;
  const csv = new PassThrough();
  // The file may open only after the sink was destroyed, and `written` reports the error.
  csv.on('error', () => {});

  const written =
    typeof destination === 'string' || destination instanceof URL
      ? writeAtomically(destination instanceof URL ? fileURLToPath(destination) : destination, (file) =>
          pipeline(csv, file),
        )
      : pipeline(csv, destination, { end: false });

  function writeHeader(fallback: readonly string[]): readonly string[] {
    columns ??= fallback;
    if (!hasHeader) csv.write(csvLine(columns));
    hasHeader = true;
    return columns;
  }

  const sink = new Writable({
    objectMode: true,
    write(record: CsvRow | CsvRow[], _encoding, done) {
      let lines = '';
      for (const row of Array.isArray(record) ? record : [record]) {
        const keys = hasHeader ? columns! : writeHeader(Object.keys(row));
        const extra = options.columns
          ? undefined
          : Object.keys(row).find((key) => !keys.includes(key) && row[key] !== undefined);
        if (extra !== undefined)
          return done(
            new InputError(
              `csvSink: a row has the key ${quoted(extra)}, which the first had not; name the keys to write in columns`,
            ),
          );
        lines += csvLine(keys.map((key) => row[key]));
      }
      csv.write(lines);
      if (csv.writableNeedDrain) csv.once('drain', done);
      else done();
    },
    final(done) {
      writeHeader(sourceColumns);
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
