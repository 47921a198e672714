import { lengthOf } from '../stream/split-body.js';

/** Node's time for a transfer list grows with the square of its length. */
const MAX_PARTS = 256;
const HEAD_START = Buffer.from('HTTP/');
const HEAD_END = Buffer.from('\r\n\r\n');

/**
 * Whether a part's memory holds nothing else, but for the head of its response. Other memory may still be in use: small
 * buffers share a pool, zlib fills one in turns, and so does TLS in newer versions of Node.
 */
function isAlone({ buffer, byteOffset, length }: Buffer): boolean {
  if (byteOffset + length !== buffer.byteLength) return false;
  if (byteOffset === 0) return true;
  const head = Buffer.from(buffer, 0, byteOffset);
  return head.indexOf(HEAD_START) === 0 && head.indexOf(HEAD_END) === byteOffset - HEAD_END.length;
}

/** A body in memory that can be given to another thread. That is a copy, unless the body `isOurs` and lies alone. */
export function movable(parts: Buffer[], isOurs: boolean): Uint8Array[] {
  if (isOurs && parts.length <= MAX_PARTS && parts.every(isAlone)) return parts;
  return [joinedIn(Buffer.allocUnsafeSlow(lengthOf(parts)), parts)];
}

/** `Buffer.concat` into memory of the caller's choice. */
export function joinedIn(memory: Buffer, parts: readonly Uint8Array[]): Buffer {
  let length = 0;
  for (const part of parts) {
    memory.set(part, length);
    length += part.length;
  }
  return memory.subarray(0, length);
}
