import { Readable } from 'node:stream';
import type { Source } from '../stream/typed.js';

/** The columns of a stream of rows, which `csvSink` needs for the header of an empty file. */
export interface HasColumns {
  columns?: readonly string[];
}

/** Rows that are worked out on the first read, so the stream can be made before its input is complete. */
export function lazyRows<T>(columns: readonly (keyof T & string)[], rows: () => Iterable<T>): Source<T> {
  return Object.assign(Readable.from({ [Symbol.iterator]: () => deferred(rows) }), { columns });
}

function* deferred<T>(rows: () => Iterable<T>): Generator<T> {
  yield* rows();
}
