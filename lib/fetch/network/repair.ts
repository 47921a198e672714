import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { withoutChunked } from '../../core/http/body.js';
import { Failure } from '../../core/http/failure.js';
import { MAX_HEAD_BYTES, readHead } from '../../core/http/lenient-head.js';

const MAX_CHUNK_LINE = 4096;
const FRAMING = new Set(['connection', 'content-length', 'transfer-encoding', 'keep-alive', 'upgrade']);

interface Head {
  status: number;
  text: string;
  isChunked: boolean;
  length: number;
}

/** Reads the head of an answer as a browser would, and writes it as the standard would, for a body that runs to the end. */
function repairedHead(written: string): Head {
  const head = readHead(written);
  if (!head) throw new Failure('bad-response');
  const { status, fields } = head;
  const valueOf = (wanted: string): string => fields.find(([name]) => name === wanted)?.[1] ?? '';
  const isChunked = /chunked/i.test(valueOf('transfer-encoding'));
  const length = isChunked ? Infinity : Number(/^\s*(\d+)\s*(?:,|$)/.exec(valueOf('content-length'))?.[1] ?? Infinity);
  const kept = fields.filter(([name]) => !FRAMING.has(name)).map(([name, value]) => `${name}:${value}\r\n`);
  const codings = withoutChunked(valueOf('transfer-encoding'));
  const framing = codings
    ? `transfer-encoding: ${codings}\r\n`
    : length < Infinity
      ? `content-length: ${length}\r\n`
      : '';
  return {
    status,
    isChunked,
    length,
    text: `HTTP/1.1 ${status} \r\n${kept.join('')}${framing}connection: close\r\n\r\n`,
  };
}

/** Turns one sloppy answer into one that undici's strict parser takes. */
async function* repairedAnswer(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Head | undefined;
  let pending = '';
  /** Bytes still to come of the body, or of its current chunk. */
  let left = 0;
  for await (const bytes of input) {
    pending += bytes.toString('latin1');
    while (pending !== '') {
      if (left > 0) {
        const part = pending.slice(0, left);
        pending = pending.slice(part.length);
        left -= part.length;
        yield Buffer.from(part, 'latin1');
      } else if (!head) {
        pending = pending.trimStart();
        if (pending.length > MAX_HEAD_BYTES || !'HTTP'.startsWith(pending.slice(0, 4).toUpperCase())) {
          throw new Failure('bad-response');
        }
        const end = /\n\r?\n/.exec(pending);
        if (!end) break;
        const read = repairedHead(pending.slice(0, end.index));
        pending = pending.slice(end.index + end[0].length);
        if (read.status < 200) continue;
        head = read;
        left = head.isChunked ? 0 : head.length;
        yield Buffer.from(head.text, 'latin1');
      } else {
        if (!head.isChunked) return;
        const line = /^\s*(\S[^\n]*)\n/.exec(pending);
        if (!line && pending.length <= MAX_CHUNK_LINE) break;
        left = Number.parseInt(line?.[1] ?? '', 16);
        if (left === 0) return;
        if (!(left > 0)) throw new Failure('bad-response');
        pending = pending.slice(line![0].length);
      }
    }
  }
  if (head?.isChunked) throw new Failure('connection', { isRetryable: true });
}

/** A stand-in for the socket, good for one request. */
export function repairing(socket: Socket): Socket {
  const answer = repairedAnswer(socket);
  const repaired = new Duplex({
    write: (chunk: Buffer, _encoding, written) => void socket.write(chunk, written),
    read() {
      answer.next().then(
        ({ value, done }) => this.push(done ? null : value),
        (error: Error) => this.destroy(error),
      );
    },
    destroy(error, destroyed) {
      socket.destroy();
      destroyed(error);
    },
  });
  return repaired as Socket;
}
