import { MessageChannel, type MessagePort } from 'node:worker_threads';

let nowhere: MessagePort | undefined;

/** Frees the memory of these arrays at once, where the collector would take its time. They are empty afterwards. */
export function freeMemory(arrays: readonly ArrayBufferView[]): void {
  if (!nowhere) (nowhere = new MessageChannel().port1).close();
  nowhere.postMessage(
    null,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
}

/** Returns where the copy ends. `set` would copy to or from shared memory as slowly as a byte at a time. */
export function copyInto(target: Buffer, start: number, source: Buffer): number {
  if (source.length > 0) target.fill(source, start, start + source.length);
  return start + source.length;
}

/** A copy of a substring. V8 would otherwise keep the whole of the string that it was cut from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
