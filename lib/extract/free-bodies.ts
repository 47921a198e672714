import { freeMemory } from '../core/collections/memory.js';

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

/**
 * Frees at once the memory of those parts that lie alone, which are empty afterwards. Left to the collector, the bodies
 * of a fast crawl cost it a twentieth of its rate.
 */
export function freeBodies(bodies: readonly Buffer[][]): void {
  freeMemory(bodies.flatMap((body) => (body.length <= MAX_PARTS ? body.filter(isAlone) : [])));
}
