import type { Transform } from 'node:stream';
import { constants, createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import { type Headers } from '../records.js';
import { Failure } from './failure.js';

export const ACCEPT_ENCODING = 'gzip, deflate, br';
const MAX_CODINGS = 4;

// Flushing at the end, where zlib would insist on a trailer, reads a cut-off stream as far as it goes.
const ZLIB = { chunkSize: 64 * 1024, finishFlush: constants.Z_SYNC_FLUSH };
const BROTLI = { chunkSize: 64 * 1024, finishFlush: constants.BROTLI_OPERATION_FLUSH };

const DECODERS = new Map<string, (start: Buffer) => Transform>([
  ['gzip', () => createGunzip(ZLIB)],
  ['x-gzip', () => createGunzip(ZLIB)],
  ['br', () => createBrotliDecompress(BROTLI)],
  // Servers send deflate both wrapped and raw. A wrapper starts with compression method 8.
  ['deflate', (start) => (start[0]! % 16 === 8 ? createInflate(ZLIB) : createInflateRaw(ZLIB))],
]);

export interface ByteSink {
  write(chunk: Buffer): void;
  end(): void;
  destroy?(): void;
}

/** The codings to undo, as applied. Browsers ignore names that they do not know, such as `utf-8` or `none`. */
export function codingsOf(headers: Headers): string[] {
  const header = headers['content-encoding'];
  if (header === undefined) return [];
  const names = String(header).toLowerCase().split(',');
  return names.map((name) => name.trim()).filter((name) => DECODERS.has(name));
}

/** Puts decoders in front of a sink. No layer, the wire included, may pass more than `maxBytes`. */
export function decoding(
  codings: string[],
  maxBytes: number,
  sink: ByteSink,
  fail: (error: Failure) => void,
): ByteSink {
  if (codings.length > MAX_CODINGS) fail(new Failure('bad-response'));
  return codings
    .slice(0, MAX_CODINGS)
    .reduce((next, coding) => limited(decoded(coding, next, fail), maxBytes, fail), limited(sink, maxBytes, fail));
}

function limited(next: ByteSink, maxBytes: number, fail: (error: Failure) => void): ByteSink {
  let bytes = 0;
  return {
    write: (chunk) => ((bytes += chunk.length) > maxBytes ? fail(new Failure('too-large')) : next.write(chunk)),
    end: () => next.end(),
    destroy: () => next.destroy?.(),
  };
}

function decoded(coding: string, next: ByteSink, fail: (error: Failure) => void): ByteSink {
  let decoder: Transform | undefined;
  return {
    write(chunk) {
      decoder ??= DECODERS.get(coding)!(chunk)
        .on('data', (bytes: Buffer) => next.write(bytes))
        .on('end', () => next.end())
        .on('error', (error) => fail(new Failure('bad-response', error)));
      decoder.write(chunk);
    },
    end: () => (decoder ? decoder.end() : next.end()),
    destroy() {
      decoder?.destroy();
      next.destroy?.();
    },
  };
}
