import type { SchemaElement } from 'hyparquet-writer';
import { writePieces } from '../../core/files/atomic-file.js';
import { VERSION } from '../../core/files/package-files.js';
import type { Cells, Table } from '../../sinks/table.js';

/** A row group is held in memory, so it ends at either limit. */
const GROUP_ROWS = 65_536;
const GROUP_CHARACTERS = 16 * 2 ** 20;

/** Any other column is text. The types go by name, so that they do not depend on what one crawl found. */
const NUMERIC: Record<string, 'INT32' | 'DOUBLE'> = {
  status: 'INT32',
  depth: 'INT32',
  inlinks: 'INT32',
  outlinks: 'INT32',
  indegree: 'INT32',
  pagerank: 'DOUBLE',
  harmonic: 'DOUBLE',
};

function elementOf(name: string): SchemaElement {
  const column = { name, repetition_type: 'OPTIONAL' } as const;
  const type = NUMERIC[name];
  return type ? { ...column, type } : { ...column, type: 'BYTE_ARRAY', converted_type: 'UTF8' };
}

function valuesOf(rows: Cells[], name: string): Cells[string][] {
  const cells = rows.map((row) => row[name] ?? null);
  return NUMERIC[name] ? cells.map((cell) => (cell === null || cell === '' ? null : Number(cell))) : cells;
}

async function* rowGroups({ columns, batches }: Table): AsyncGenerator<Cells[]> {
  let rows: Cells[] = [];
  let characters = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      rows.push(row);
      for (const name of columns) if (typeof row[name] === 'string') characters += row[name].length;
      if (rows.length < GROUP_ROWS && characters < GROUP_CHARACTERS) continue;
      yield rows;
      [rows, characters] = [[], 0];
    }
  }
  if (rows.length > 0) yield rows;
}

async function* bytesOf(table: Table): AsyncGenerator<Uint8Array> {
  const { ByteWriter, ParquetWriter } = await import('hyparquet-writer');
  const { columns } = table;
  const writer = new ByteWriter();
  const schema = [{ name: 'root', num_children: columns.length }, ...columns.map(elementOf)];
  const file = new ParquetWriter({ writer, schema, createdBy: `crawlrank version ${VERSION}` });
  // The writer counts its place in the file apart from its place in the buffer.
  const drained = (): Uint8Array => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  for await (const rows of rowGroups(table)) {
    const columnData = columns.map((name) => ({ name, data: valuesOf(rows, name) }));
    await file.write({ columnData, rowGroupSize: rows.length });
    yield drained();
  }
  await file.finish();
  yield drained();
}

/** Writes a table as Parquet, a row group at a time. The file appears under its name only when it is complete. */
export function writeParquet(table: Table, path: string): Promise<void> {
  return writePieces(path, bytesOf(table));
}
