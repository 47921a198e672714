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
