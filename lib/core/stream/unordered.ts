import { addAbortSignal, Duplex } from 'node:stream';
import Denque from 'denque';
import type { Stage } from './record-streams.js';
import { type Watched, watched } from './watched.js';

export interface UnorderedWork<In, Out> {
  /** A rejection destroys the stream. */
  run(input: In): Promise<Out[]>;
  maxRunning: number;
  /** Limits on what the stage holds: records that are running, and results that nobody has read. */
  maxHeld: number;
  maxHeldBytes: number;
  /** Takes such a record even when it is full. `onFull` then has to stop their source. */
  mustAdmit?(input: In): boolean;
  onFull?(isFull: boolean): void;
  inputBytes?(input: In): number;
  outputBytes(output: Out): number;
  /** The reader has come back for more, and so has finished with this result. */
  onRead?(output: Out): void;
  /** The reader has come back for more, and the stage holds nothing. */
  onIdle?(): void;
  /** Frees what `run` uses. It is called once, however the stream ends. */
  close(): Promise<void>;
  signal?: AbortSignal;
}

/**
 * Runs work in parallel and emits each result when it is ready.
 *
 * Limits are checked only where a record is admitted, so running work is never paused. Results wait in the stage's own
 * queue and not in Node's, where they could not be weighed. Every event ends in `advance`, so no wake-up is lost.
 */
export function unordered<In, Out>(work: UnorderedWork<In, Out>): Stage<Out> & Watched {
  const results = new Denque<{ output: Out; bytes: number }>();
  const unread: Out[] = [];
  let running = 0;
  let heldBytes = 0;
  let isWanted = false;
  let waiting: { input: In; admitted: () => void } | null = null;
  let finish: (() => void) | null = null;

  const hasRoom = (): boolean =>
    running < work.maxRunning && running + results.length < work.maxHeld && heldBytes < work.maxHeldBytes;

  function start(input: In): void {
    const inputBytes = work.inputBytes?.(input) ?? 0;
    running++;
    heldBytes += inputBytes;
    work.run(input).then((outputs) => take(outputs, inputBytes), fail);
  }

  function take(outputs: Out[], inputBytes: number): void {
    running--;
    heldBytes -= inputBytes;
    try {
      for (const output of outputs) {
        const bytes = work.outputBytes(output);
        heldBytes += bytes;
        results.push({ output, bytes });
      }
      advance();
    } catch (error) {
      fail(error);
    }
  }

  const fail = (error: unknown): void => void stream.destroy(error as Error);

  function advance(): void {
    if (stream.destroyed) return;
    while (isWanted && results.length > 0) {
      const { output, bytes } = results.shift()!;
      heldBytes -= bytes;
      isWanted = false;
      if (work.onRead) unread.push(output);
      // A piped reader that is full has paused the stream by now, although `push` says to go on.
      if (stream.push(output) && stream.readableFlowing) isWanted = true;
    }
    if (waiting && (hasRoom() || work.mustAdmit?.(waiting.input))) {
      const { input, admitted } = waiting;
      waiting = null;
      start(input);
      admitted();
    }
    work.onFull?.(!hasRoom());
    if (running > 0 || results.length > 0) return;
    if (isWanted && unread.length === 0) work.onIdle?.();
    if (finish) {
      const finished = finish;
      finish = null;
      stream.push(null);
      finished();
    }
  }

  const stream = new Duplex({
    objectMode: true,
    readableHighWaterMark: 0,
    writableHighWaterMark: 2,
    write(input: In, _encoding, admitted) {
      waiting = { input, admitted };
      advance();
    },
    read() {
      if (work.onRead) for (const output of unread.splice(0, unread.length - this.readableLength)) work.onRead(output);
      isWanted = true;
      advance();
    },
    final(finished) {
      finish = finished;
      advance();
    },
    destroy(error, destroyed) {
      work.close().then(() => destroyed(error), destroyed);
    },
  });
  const { signal } = work;
  // In newer versions of Node, `pipeline` throws at a stream that is destroyed already, and the abort would not be what the caller hears.
  if (signal?.aborted) process.nextTick(addAbortSignal, signal, stream);
  else if (signal) addAbortSignal(signal, stream);
  return Object.assign(
    stream,
    watched(stream, () => isWanted),
  );
}
