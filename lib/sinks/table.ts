import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { slices } from '../core/collections/lists.js';
import { csvSink } from './csv-sink.js';

export type Cells = Record<string, string | number | null>;

/** A CSV file: its columns, and its rows in batches. */
export interface Table {
  columns: string[];
  batches: Iterable<Cells[]> | AsyncIterable<Cells[]>;
}

export function* mapped<T>(items: Iterable<T>, toCells: (item: T) => Cells): Generator<Cells[]> {
  for (const slice of slices(items)) yield slice.map(toCells);
}

export function writeTable({ columns, batches }: Table, destination: string | Writable): Promise<void> {
  return pipeline(Readable.from(batches, { highWaterMark: 1 }), csvSink(destination, { columns }));
}
