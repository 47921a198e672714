import { Transform } from 'node:stream';
import { requireNow } from '../files/package-files.js';

const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
/** RFC 9659 allows no larger one in HTTP. */
const MAX_WINDOW_BYTES = 8 * 2 ** 20;
/** The decoder moves its whole window for each block, so a body may have only so many for its size. */
const LEAST_BYTES_A_BLOCK = 4096;
const SPARE_BLOCKS = 256;

/** The frames of a body. Throws at one that would cost the decoder too much, which it does not check itself. */
function* framesOf(body: Buffer, maxBlocks: number): Generator<Buffer> {
  for (let at = 0, blocks = 0; at < body.length; ) {
    const start = at;
    const magic = body.readUInt32LE(at);
    if (magic >>> 4 === SKIPPABLE_MAGIC) {
      at += 8 + body.readUInt32LE(at + 4);
      continue;
    }
    const flags = body.readUInt8(at + 4);
    const isOneSegment = (flags >> 5) & 1;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isOneSegment;
    const descriptor = body.readUInt8(at + 5);
    at += 6 - isOneSegment + [0, 1, 2, 4][flags & 3]! + sizeBytes;
    const windowBytes = isOneSegment
      ? body.readUIntLE(at - sizeBytes, Math.min(sizeBytes, 6))
      : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
    if (magic !== MAGIC || windowBytes > MAX_WINDOW_BYTES) throw new Error('no frame for HTTP');
    for (let head = 0; (head & 1) === 0; at += 3 + ((head & 6) === 2 ? 1 : head >> 3)) {
      if (++blocks > maxBlocks) throw new Error('too many blocks');
      head = body.readUIntLE(at, 3);
    }
    yield body.subarray(start, (at += flags & 4));
  }
}

/** Node has zstd only from version 22.15. This decodes once the body is whole, and stops soon after `maxBytes`. */
export function createZstdDecompress(maxBytes: number): Transform {
  const input: Buffer[] = [];
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      input.push(chunk);
      done();
    },
    flush(done) {
      const { Decompress } = requireNow('fzstd') as typeof import('fzstd');
      const output: Uint8Array[] = [];
      let bytes = 0;
      const gather = (block: Uint8Array): void => {
        output.push(block);
        if ((bytes += block.length) > maxBytes) throw new Error('enough');
      };
      try {
        for (const frame of framesOf(Buffer.concat(input), SPARE_BLOCKS + maxBytes / LEAST_BYTES_A_BLOCK))
          new Decompress(gather).push(frame, true);
      } catch (error) {
        if (bytes <= maxBytes) return done(error as Error);
      }
      done(null, Buffer.concat(output));
    },
  });
}
