import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { AsyncBuffer, Compressors, FileMetaData } from 'hyparquet';
import { requireNow } from '../../core/files/package-files.js';
import { InputError } from '../../core/input-error.js';
import { quoted } from '../../core/printable.js';
import type { EdgeSink } from './edge-format.js';
import { edgeColumns } from './parquet-columns.js';

/** hyparquet has Snappy itself. */
const COMPRESSORS: Compressors = {
  GZIP: (bytes, length) => gunzipSync(bytes, { maxOutputLength: length + 1 }),
  BROTLI: (bytes, length) => brotliDecompressSync(bytes, { maxOutputLength: length + 1 }),
  ZSTD: (bytes) => (requireNow('fzstd') as typeof import('fzstd')).decompress(bytes),
};

function damage(cause: string): InputError {
  return new InputError(`the Parquet file is damaged or cut short: ${cause}`);
}

/** The decoders throw plain errors at bad bytes. Those of the file system are left for the caller to explain. */
async function decoding<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw damage(quoted((error as Error).message));
  }
}

function bufferOf(bytes: Uint8Array): AsyncBuffer {
  return { byteLength: bytes.length, slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer };
}

function checkCodecs({ row_groups }: FileMetaData, columns: readonly string[]): void {
  for (const { meta_data: chunk } of row_groups.flatMap((group) => group.columns)) {
    if (!chunk || !columns.includes(chunk.path_in_schema[0]!)) continue;
    if (chunk.codec === 'UNCOMPRESSED' || chunk.codec === 'SNAPPY' || COMPRESSORS[chunk.codec]) continue;
    throw new InputError(`it is compressed with ${chunk.codec}; write it with snappy, zstd, gzip or brotli`);
  }
}

function badCell(row: number, column: string, expected: string, value: unknown): InputError {
  const kind = value instanceof Date ? 'a time' : Array.isArray(value) ? 'a list' : 'a nested value';
  const shown = typeof value === 'string' ? quoted(value) : String(value);
  const got = value === undefined || value === null ? 'null' : typeof value === 'object' ? kind : shown;
  return new InputError(`row ${row}: expected ${expected} in the column ${quoted(column)}; got ${got}`);
}

function nodeIn(value: unknown, row: number, column: string): string {
  if (typeof value === 'string' && value !== '') return value;
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return String(value);
  throw badCell(row, column, 'a name or a whole number', value);
}

function weightIn(value: unknown, row: number, column: string): number {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  throw badCell(row, column, 'a number', value);
}

/** Reads the edges of a Parquet file, given by its path or as its bytes, a row group at a time. Rows count from 1. */
export async function readParquetEdges(file: string | Uint8Array, sink: EdgeSink, isWeighted: boolean): Promise<void> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetScan, parquetSchema } = await import('hyparquet');
  const { scan, columns, others, weight } = await decoding(async () => {
    const buffer = typeof file === 'string' ? await asyncBufferFromFile(file) : bufferOf(file);
    const metadata = await parquetMetadataAsync(buffer);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const { source, target, weight, others } = edgeColumns(names, metadata.key_value_metadata);
    if (isWeighted && weight === undefined) throw new InputError('it has no weights; name their column weight');
    const columns = isWeighted ? [source, target, weight!] : [source, target];
    checkCodecs(metadata, columns);
    const scan = await parquetScan({ file: buffer, metadata, columns, compressors: COMPRESSORS });
    return { scan, columns, others, weight };
  });
  const unused = isWeighted ? undefined : (weight ?? others[0]);
  if (unused !== undefined) sink.noteUnused(`the column ${quoted(unused)} was`);

  let row = 0;
  for (const range of scan.ranges) {
    const count = range.rowEnd - range.rowStart;
    const values: ArrayLike<unknown>[] = [];
    for (const column of columns) values.push(await decoding(() => scan.readColumn({ column, ...range })));
    if (values.some(({ length }) => length !== count)) throw damage(`rows are missing after row ${row}`);
    const [sources, targets, weights] = values;
    for (let at = 0; at < count; at++) {
      row++;
      sink.addEdge(
        nodeIn(sources![at], row, columns[0]!),
        nodeIn(targets![at], row, columns[1]!),
        row,
        weights && weightIn(weights[at], row, columns[2]!),
      );
    }
  }
  if (row !== Number(scan.metadata.num_rows)) throw damage(`it has ${row} of its ${scan.metadata.num_rows} rows`);
}
