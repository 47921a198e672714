import { type Duplex, Readable, Writable } from 'node:stream';
import type { FactValues } from '../facts/names.js';

declare const TAKES: unique symbol;

/** Tells `pipe` which records a stream needs. It is never set, so any other writable passes. */
export interface Takes<In> {
  readonly [TAKES]?: (record: In) => void;
}

interface Yields<T> {
  [Symbol.asyncIterator](): NodeJS.AsyncIterator<T>;
}

interface Pipes<T> extends Readable {
  pipe<To extends NodeJS.WritableStream>(to: To & Takes<T>, options?: { end?: boolean | undefined }): To;
}

interface PipesOn<T> extends Duplex {
  pipe: Pipes<T>['pipe'];
}

/** A Readable whose records have a type. Unless `Piped` says otherwise, they may have any field of `keep`. */
export type Source<T, Piped = T & FactValues> = Yields<T> & Pipes<Piped>;

/** A Duplex whose output records have a type. */
export type Stage<T, In = unknown> = Yields<T> & PipesOn<T & FactValues> & Takes<In>;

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

/** Gives `add` each record that is written to it, or each of an array. What `add` throws is the stream's error. */
export function gathering<T>(add: (record: T) => void): Writable {
  return new Writable({
    objectMode: true,
    write(records: T | T[], _encoding, written) {
      try {
        for (const record of Array.isArray(records) ? records : [records]) add(record);
      } catch (error) {
        return written(error as Error);
      }
      written();
    },
  });
}

/** Like `Readable.from`, which cannot be destroyed while its generator waits for input. `close` has to end that wait. */
export function closable<T>(batches: AsyncGenerator<T[], void>, close?: () => void): Source<T> {
  return new Readable({
    objectMode: true,
    read() {
      batches.next().then(
        ({ value }) => (value ?? [null]).forEach((record) => this.push(record)),
        (error: Error) => this.destroy(error),
      );
    },
    destroy(error, destroyed) {
      close?.();
      batches.return().catch(() => {});
      destroyed(error);
    },
  });
}

/** The records of a stream, as many at a time as it holds. That spares a promise for each. */
export async function* inBatches<T>(records: Source<T>): AsyncGenerator<T[]> {
  for await (const first of records as AsyncIterable<T>) {
    const batch: T[] = [first];
    for (let left = records.readableLength; left > 0; left--) batch.push(records.read() as T);
    yield batch;
  }
}
