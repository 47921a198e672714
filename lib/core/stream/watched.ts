import type { Readable, Writable } from 'node:stream';

export interface Watched {
  /** Whether the next stage is still at work on what it was given, as far as can be seen from here. */
  isReaderBusy(): boolean;
  /** Whether it is piped to a stage of ours and to nothing else, so that no user's code sees its records. */
  isReadByOwnStage(): boolean;
}

/** Our stages that take an answer as it came, each with whether it can do so now. */
export const answerReaders = new WeakMap<object, () => boolean>();

/** A stream that is piped to takes records into its buffer, so that it asks for more does not show that it is idle. */
export function watched(stream: Readable, isWanted: () => boolean): Watched {
  const readers: Partial<Writable & Readable>[] = [];
  const pipe = stream.pipe.bind(stream);
  stream.pipe = (reader, options) => {
    readers.push(reader as object);
    return pipe(reader, options);
  };
  return {
    isReaderBusy: () => !isWanted() || readers.some((it) => it.writableLength! > 0 || it.readableLength! > 0),
    isReadByOwnStage: () =>
      readers.length === 1 && stream.listenerCount('data') === 1 && answerReaders.get(readers[0]!)?.() === true,
  };
}

/** Extractors that have had no record yet. While there is one, a frontier that hears nothing may only have to wait. */
export const unfedExtractors = new Set<object>();
