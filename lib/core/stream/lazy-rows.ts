import { Readable } from 'node:stream';
import type { Source } from './typed.js';

/** The columns of a stream of rows, which `csvSink` needs for the header of an empty file. */
export interface HasColumns {
  columns?: readonly string[];
}

/** A generator runs only from the first read on, so the stream can be made before its input is complete. */
export function lazyRows<T>(
  columns: readonly (keyof T & string)[],
  rows: () => Generator<T> | AsyncGenerator<T>,
): Source<T> {
  return Object.assign(Readable.from(rows()), { columns });
}
