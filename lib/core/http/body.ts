import type { Transform } from 'node:stream';
import {
  createBrotliDecompress,
  createGunzip,
  createInflate,
  createInflateRaw,
  gunzipSync,
  inflateRawSync,
} from 'node:zlib';
import { SNIFF_BYTES } from './classify.js';
import { Failure } from './failure.js';
import type { ByteSink, ResponseHeaders, Subrequest } from './messages.js';
import { createZstdDecompress } from './zstd.js';

export const ACCEPT_ENCODING = 'gzip, deflate, br';
const MAX_CODINGS = 4;
/** Inflating this much holds up the thread for a few milliseconds at most. */
const AT_ONCE_BYTES = 2 ** 20;

const ZLIB = { chunkSize: 64 * 1024 };

const DECODERS = new Map<string, (start: Buffer, maxBytes: number) => Transform>([
  ['gzip', () => createGunzip(ZLIB)],
  ['x-gzip', () => createGunzip(ZLIB)],
  ['br', () => createBrotliDecompress(ZLIB)],
  ['zstd', (_start, maxBytes) => createZstdDecompress(maxBytes)],
  // Servers send deflate both wrapped and raw. A wrapper starts with compression method 8.
  ['deflate', (start) => (start[0]! % 16 === 8 ? createInflate(ZLIB) : createInflateRaw(ZLIB))],
]);

/** Codings that exist, and that we have no decoder for. */
const UNREADABLE = /^(?:(?:x-)?(?:compress|bzip2|lzma|xz)|aes128gcm|dcb|dcz|exi|pack200-gzip|sdch)$/;
/** The bytes by which the MIME Sniffing standard knows what is no text. */
const BINARY = /[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/;
const NO_CODING = /^(?:|identity|chunked)$/;

/** The codings to undo, as applied. */
export function codingsOf(headers: ResponseHeaders): string[] {
  const [content = '', transfer = 'chunked'] = [headers['content-encoding'], headers['transfer-encoding']];
  if (content === '' && transfer === 'chunked') return [];
  const names = [content, transfer].join().toLowerCase().split(',');
  return names.map((name) => name.trim()).filter((name) => !NO_CODING.test(name));
}

/** What is left of a `Transfer-Encoding` once the chunks are joined. */
export function withoutChunked(transferEncoding: string): string {
  return codingsOf({ 'transfer-encoding': transferEncoding }).join(', ');
}

/** Puts decoders in front of a sink. No layer, the wire included, may pass more than `maxBytes`. */
export function decoding(
  codings: string[],
  maxBytes: number,
  sink: ByteSink,
  fail: (error: Failure) => void,
): ByteSink {
  if (codings.length > MAX_CODINGS || codings.some((coding) => UNREADABLE.test(coding))) {
    fail(new Failure('bad-response'));
    return { write() {}, end() {} };
  }
  return codings.reduce(
    (next, coding) =>
      limited(DECODERS.has(coding) ? decoded(coding, maxBytes, next, fail) : textOnly(next, fail), maxBytes, fail),
    limited(sink, maxBytes, fail),
  );
}

/** For an unknown name. Some are mistakes, such as `utf-8` or `none`, and then the body is plain markup or lines of text. */
function textOnly(next: ByteSink, fail: (error: Failure) => void): ByteSink {
  let start: string | null = '';
  const check = (): void => {
    if (start && (BINARY.test(start) || !/[<:#]/.test(start))) fail(new Failure('bad-response'));
    start = null;
  };
  return {
    write(chunk) {
      if (start !== null && (start += chunk.toString('latin1', 0, SNIFF_BYTES)).length >= SNIFF_BYTES) check();
      next.write(chunk);
    },
    end() {
      check();
      next.end();
    },
    destroy: () => next.destroy?.(),
  };
}

function limited(next: ByteSink, maxBytes: number, fail: (error: Failure) => void): ByteSink {
  let bytes = 0;
  return {
    write(chunk) {
      const room = maxBytes - bytes;
      bytes += chunk.length;
      if (chunk.length <= room) return next.write(chunk);
      if (room > 0) next.write(chunk.subarray(0, room));
      fail(new Failure('too-large'));
    },
    end: () => next.end(),
    destroy: () => next.destroy?.(),
  };
}

/** Hands a body to a subrequest as it comes. What lies past its limit is left unread. */
export function subrequestSink(
  subrequest: Subrequest,
  url: string,
  codings: string[],
  finish: (isCut: boolean) => void,
  fail: (failure: Failure) => void,
): ByteSink {
  const { maxBytes = Infinity } = subrequest;
  const target = subrequest.open!(url);
  let isOver = false;
  const stop = (failure: Failure): void => {
    isOver = true;
    if (failure.reason === 'too-large') finish(true);
    else fail(failure);
  };
  // A decoder calls from an event of its own, where a throw would end the process.
  const guarded = (read: () => void): void => {
    try {
      if (!isOver) read();
    } catch {
      stop(new Failure('unreadable'));
    }
  };
  const sink: ByteSink = {
    write: (chunk) => guarded(() => target.write(chunk)),
    end() {
      guarded(() => target.end());
      finish(false);
    },
    destroy: () => (isOver = true),
  };
  // A script that asks for a compressed file inflates it itself.
  return decoding(codings, maxBytes, subrequest.purpose === 'resource' ? sink : gunzipping(maxBytes, sink, stop), stop);
}

/** Inflates a file such as `sitemap.xml.gz`, which is known by its first byte, and lets any other through. */
function gunzipping(maxBytes: number, sink: ByteSink, fail: (error: Failure) => void): ByteSink {
  let next: ByteSink | undefined;
  return {
    write: (chunk) => (next ??= chunk[0] === 0x1f ? decoding(['gzip'], maxBytes, sink, fail) : sink).write(chunk),
    end: () => (next ?? sink).end(),
    destroy: () => next?.destroy?.(),
  };
}

/** The data of a gzip stream, whatever its checksum says and whatever follows it. Browsers look at neither. */
function salvagedGzip(file: Buffer, maxBytes: number): Buffer | null {
  if (file[0] !== 0x1f || file[1] !== 0x8b) return null;
  try {
    const flags = file[3]!;
    let start = flags & 4 ? 12 + file.readUInt16LE(10) : 10;
    for (const hasText of [flags & 8, flags & 16]) if (hasText) start = file.indexOf(0, start) + 1;
    return inflateRawSync(file.subarray(start + (flags & 2)), { maxOutputLength: maxBytes });
  } catch {
    return null;
  }
}

function decoded(coding: string, maxBytes: number, next: ByteSink, fail: (error: Failure) => void): ByteSink {
  let decoder: Transform | undefined;
  let streamSoon: NodeJS.Immediate | undefined;
  const input: Buffer[] = [];
  let outputBytes = 0;
  const salvage = ({ code }: NodeJS.ErrnoException): void => {
    const output = salvagedGzip(Buffer.concat(input), maxBytes);
    if (!output) return fail(new Failure('bad-response', { isCutOff: code === 'Z_BUF_ERROR' }));
    next.write(output.subarray(outputBytes));
    next.end();
  };
  function stream(): Transform {
    if (decoder) return decoder;
    clearImmediate(streamSoon);
    decoder = DECODERS.get(coding)!(input[0]!, maxBytes)
      .on('data', (bytes: Buffer) => {
        outputBytes += bytes.length;
        next.write(bytes);
      })
      .on('end', () => next.end())
      .on('error', salvage);
    for (const chunk of input) decoder.write(chunk);
    return decoder;
  }
  return {
    write(chunk) {
      input.push(chunk);
      // Most pages arrive whole within one turn of the event loop, and a stream costs more than inflating them does.
      if (decoder) decoder.write(chunk);
      else streamSoon ??= setImmediate(stream);
    },
    end() {
      if (input.length === 0) return next.end();
      const output = decoder || coding !== 'gzip' ? null : gunzippedAtOnce(input);
      if (!output) return void stream().end();
      clearImmediate(streamSoon);
      next.write(output);
      next.end();
    },
    destroy() {
      clearImmediate(streamSoon);
      decoder?.destroy();
      next.destroy?.();
    },
  };
}

/** Null for what is large or damaged. */
function gunzippedAtOnce(input: Buffer[]): Buffer | null {
  try {
    return gunzipSync(input.length === 1 ? input[0]! : Buffer.concat(input), { maxOutputLength: AT_ONCE_BYTES });
  } catch {
    return null;
  }
}
