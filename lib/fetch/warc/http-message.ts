// An HTTP response as an archive holds it.
import { codingsOf, decoding } from '../../core/http/body.js';
import type { Failure } from '../../core/http/failure.js';
import { MAX_HEAD_BYTES, readHead } from '../../core/http/lenient-head.js';
import type { ResponseHeaders } from '../../core/http/messages.js';
import { headersOf } from '../../core/http/response.js';

const MAX_CHUNK_LINE_BYTES = 256;

export interface Message {
  status: number;
  headers: ResponseHeaders;
  payload: Buffer;
}

/** Null if the block holds no response. */
export function parseMessage(block: Buffer): Message | null {
  for (let rest = block; ; ) {
    const ends = ['\n\r\n', '\n\n'].map((end) => {
      const at = rest.subarray(0, MAX_HEAD_BYTES).indexOf(end);
      return at < 0 ? rest.length : at + end.length;
    });
    const end = Math.min(...ends);
    if (end > MAX_HEAD_BYTES) return null;
    const head = readHead(rest.toString('latin1', 0, end));
    if (!head) return null;
    rest = rest.subarray(end);
    if (head.status >= 200) return { status: head.status, headers: headersOf(head.fields), payload: rest };
  }
}

/** Null if the payload is not in chunks: many writers join them and leave the header. */
function joinedChunks(payload: Buffer): { bytes: Buffer; isCut: boolean } | null {
  const chunks: Buffer[] = [];
  for (let at = 0; ; ) {
    const text = payload.toString('latin1', at, at + MAX_CHUNK_LINE_BYTES);
    const line = (at === 0 ? /^([\da-f]+)[ \t]*(?:;.*)?\r?\n/i : /^\r?\n([\da-f]+)[ \t]*(?:;.*)?\r?\n/i).exec(text);
    const size = line ? Number.parseInt(line[1]!, 16) : 0;
    if (!line && chunks.length <= 1 && (at === 0 || /^[^\r\n]/.test(text))) return null;
    if (!line || size === 0) return { bytes: Buffer.concat(chunks), isCut: !line };
    at += line[0].length;
    chunks.push(payload.subarray(at, (at += size)));
  }
}

/** The payload without its chunk framing, and whether it is shorter than it says. */
export function unframed({ headers, payload }: Message): { bytes: Buffer; isCut: boolean } {
  if (!/chunked/i.test(String(headers['transfer-encoding'])))
    return { bytes: payload, isCut: payload.length < Number(headers['content-length']) };
  return joinedChunks(payload) ?? { bytes: payload, isCut: false };
}

/** Undoes the codings, as the fetcher does. A compressed body that is cut off is read as far as it goes. */
export function decoded(
  bytes: Buffer,
  headers: ResponseHeaders,
  maxBytes: number,
): Promise<{ body: Buffer; isCut: boolean } | Failure> {
  // Some writers store the body decoded, and leave the header.
  const isPlain = /^(?:\xef\xbb\xbf)?\s*<[!?a-z][\t\n\r -~]{4}/i.test(bytes.toString('latin1', 0, 256));
  return new Promise((resolve) => {
    const parts: Buffer[] = [];
    const finish = (isCut: boolean): void => resolve({ body: Buffer.concat(parts), isCut });
    const collector = { write: (chunk: Buffer) => parts.push(chunk), end: () => finish(false) };
    // An inflater is stopped only once `decoding` has returned it.
    const fail = (failure: Failure): void => {
      if (failure.fault.isCutOff) finish(true);
      else resolve(failure);
      queueMicrotask(() => sink.destroy?.());
    };
    const sink = decoding(isPlain ? [] : codingsOf(headers), maxBytes, collector, fail);
    if (bytes.length > 0) sink.write(bytes);
    sink.end();
  });
}
