import type { Duplex, Readable } from 'node:stream';

interface Yields<T> {
  [Symbol.asyncIterator](): NodeJS.AsyncIterator<T>;
}

/** A Readable whose records have a type under `for await`. */
export type Source<T> = Yields<T> & Readable;

/** A Duplex whose output records have a type under `for await`. */
export type Stage<T> = Yields<T> & Duplex;
