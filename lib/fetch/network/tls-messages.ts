// What the main thread and a TLS thread tell each other. Each message names a socket by its number.
import type { Fault } from '../../core/http/messages.js';

export type Order =
  | ['dial', id: number, addresses: string[], origin: string, isInsecure: boolean]
  | ['write', id: number, latin1: string]
  | ['taken', id: number, bytes: number]
  | ['close', id: number];

export type Report =
  | ['ready', id: 0]
  | ['opened', id: number]
  | ['failed', id: number, reason: string, fault: Fault, advice: string | undefined]
  | ['data', id: number, latin1: string]
  | ['closed', id: number, hasFailed: boolean];

/** A socket stops reading while the main thread has this much of it still to take. */
export const WINDOW_BYTES = 256 * 1024;

/** Returns a function that takes messages, and sends those of one turn of the event loop together. */
export function batching<Message>(send: (messages: Message[]) => void): (message: Message) => void {
  const waiting: Message[] = [];
  return (message) => {
    if (waiting.push(message) === 1) setImmediate(() => send(waiting.splice(0)));
  };
}
