import { Readable } from 'node:stream';
import type { Source } from './record-streams.js';

interface Work {
  /** Settles when it has closed all that it opened. */
  done: Promise<void>;
  abort: () => void;
}

/**
 * A stream of what some work hands over, one record at a time. `handOver` resolves to true once the reader has finished
 * with the record, and to false if the stream is destroyed first.
 */
export function handedOver<T>(start: (handOver: (record: T) => Promise<boolean>) => Work): Source<T> {
  let markRead: ((wasRead: boolean) => void) | undefined;
  const { done, abort } = start(
    (record) =>
      new Promise((resolve) => {
        if (records.destroyed) return resolve(false);
        markRead = resolve;
        records.push(record);
      }),
  );
  const closed = done.then(
    () => void records.push(null),
    (error: Error) => void records.destroy(error),
  );
  const records: Readable = new Readable({
    objectMode: true,
    // With no buffer, the reader asks for a record only when it has finished with the one before.
    highWaterMark: 0,
    read: () => markRead?.(true),
    destroy(error, destroyed) {
      abort();
      markRead?.(false);
      const finish = (): void => destroyed(error);
      done.then(finish, finish);
    },
  });
  // Node's own iterator does not wait for the stream to close, and a state would still be in use after the loop.
  const iterate = records[Symbol.asyncIterator].bind(records);
  records[Symbol.asyncIterator] = async function* () {
    try {
      yield* iterate();
    } finally {
      await closed;
    }
  };
  return records;
}
