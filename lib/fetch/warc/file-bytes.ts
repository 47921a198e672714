import { crc32, createInflateRaw } from 'node:zlib';
import type { ReadAt } from './archive-files.js';

const CHUNK_BYTES = 64 * 1024;
/** Most gzip members are small, and each starts with a read of its own. */
const FIRST_CHUNK_BYTES = 8 * 1024;
const GZIP_START = Buffer.from([0x1f, 0x8b, 8]);
const TRAILER_BYTES = 8;

/** A gzip member that is damaged or cut off. */
export class BadMember extends Error {
  readonly start: number;

  constructor(start: number) {
    super(`bad gzip data at byte ${start}`);
    this.start = start;
  }
}

async function* chunksFrom(readAt: ReadAt, start: number): AsyncGenerator<Buffer> {
  for (let at = start, chunk; (chunk = await readAt(at, CHUNK_BYTES)).length > 0; at += chunk.length) yield chunk;
}

/** The length of the gzip header that the bytes start with, or 0 if there is none. */
function headerLength(bytes: Buffer): number {
  if (bytes.length < 12 || !bytes.subarray(0, GZIP_START.length).equals(GZIP_START)) return 0;
  const flags = bytes[3]!;
  let length = flags & 4 ? 12 + bytes.readUInt16LE(10) : 10;
  for (const hasText of [flags & 8, flags & 16]) if (hasText && !(length = bytes.indexOf(0, length) + 1)) return 0;
  return length + (flags & 2);
}

/** Inflates one member, and returns where it ends. Its last piece waits for the checksum, so a bad record never seems whole. */
async function* member(readAt: ReadAt, start: number, first: Buffer): AsyncGenerator<Buffer, number> {
  const head = headerLength(first);
  if (head === 0) throw new BadMember(start);
  const inflater = createInflateRaw({ chunkSize: CHUNK_BYTES });
  let written = 0;
  const feed = (chunk: Buffer): void => {
    if (inflater.destroyed) return;
    if (chunk.length === 0) return void inflater.end();
    written += chunk.length;
    inflater.write(chunk, (error) => {
      // What zlib leaves over belongs to the next member.
      if (error || inflater.destroyed || inflater.bytesWritten < written) return;
      readAt(start + head + written, CHUNK_BYTES).then(feed, (failure: Error) => inflater.destroy(failure));
    });
  };
  feed(first.subarray(head));
  let last: Buffer | undefined;
  let checksum = 0;
  try {
    for await (const piece of inflater as AsyncIterable<Buffer>) {
      if (last) yield last;
      checksum = crc32((last = piece), checksum);
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    // What came before a cut is sound, and may hold many records.
    if (code === 'Z_BUF_ERROR' && last) yield last;
    throw new BadMember(start);
  }
  const end = head + inflater.bytesWritten + TRAILER_BYTES;
  const trailer =
    end <= first.length
      ? first.subarray(end - TRAILER_BYTES, end)
      : await readAt(start + end - TRAILER_BYTES, TRAILER_BYTES);
  const isCut = trailer.length < TRAILER_BYTES;
  if (!isCut && trailer.readUInt32LE() !== checksum) throw new BadMember(start);
  if (last) yield last;
  if (isCut) throw new BadMember(start);
  return start + end;
}

/**
 * The bytes of a file, inflated if it is gzipped. That goes member by member, since zlib cannot say which
 * member is bad, nor go on after it.
 */
export async function* fileBytes(readAt: ReadAt, start = 0): AsyncGenerator<Buffer> {
  if ((await readAt(0, 1))[0] !== GZIP_START[0]) return yield* chunksFrom(readAt, start);
  for (let at = start, first; (first = await readAt(at, FIRST_CHUNK_BYTES)).length > 0; ) {
    // A power cut can leave zeros.
    const zeros = first.findIndex((byte) => byte !== 0);
    at = zeros === 0 ? yield* member(readAt, at, first) : at + (zeros < 0 ? first.length : zeros);
  }
}

/** Where the next member may start after a bad one, or null. */
export async function memberAfter(readAt: ReadAt, { start }: BadMember): Promise<number | null> {
  for (let at = start + 1; ; at += CHUNK_BYTES) {
    const chunk = await readAt(at, CHUNK_BYTES + GZIP_START.length);
    const found = chunk.indexOf(GZIP_START);
    if (found >= 0) return at + found;
    if (chunk.length <= CHUNK_BYTES) return null;
  }
}
