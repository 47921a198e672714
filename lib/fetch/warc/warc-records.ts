import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { slices } from '../../core/collections/lists.js';
import { VERSION } from '../../core/files/package-files.js';
import { withoutChunked } from '../../core/http/body.js';
import { type OutgoingRequest, type Transcript, lengthOf } from '../../core/http/messages.js';
import { hostOf, targetOf } from '../../core/url/names.js';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
/** Any other header of a request may hold a secret, and is left out. */
const RECORDED = new Set(['user-agent', 'accept', 'accept-encoding', 'if-none-match', 'if-modified-since']);

const newId = (): string => `<urn:uuid:${randomUUID()}>`;

function digest(parts: Buffer[]): string {
  const bits = BigInt(`0x${createHash('sha1').update(Buffer.concat(parts)).digest('hex')}`);
  return `sha1:${bits
    .toString(32)
    .padStart(32, '0')
    .replace(/./g, (digit) => BASE32[Number.parseInt(digit, 32)]!)}`;
}

function head(firstLine: string, fields: [string, string][]): Buffer {
  return Buffer.from(
    `${firstLine}\r\n${fields.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`,
    'latin1',
  );
}

function record(fields: Record<string, string>, block: Buffer[]): Buffer {
  const all = {
    'WARC-Record-ID': newId(),
    ...fields,
    'WARC-Block-Digest': digest(block),
    'Content-Length': String(lengthOf(block)),
  };
  return Buffer.concat([head('WARC/1.1', Object.entries(all)), ...block, Buffer.from('\r\n\r\n')]);
}

export function infoRecord(): Buffer {
  const block = Buffer.from(`software: crawlrank/${VERSION}\r\nformat: WARC File Format 1.1\r\n`);
  return record(
    { 'WARC-Type': 'warcinfo', 'WARC-Date': new Date().toISOString(), 'Content-Type': 'application/warc-fields' },
    [block],
  );
}

/** The request record and the response record of one exchange. */
export function exchangeRecords(
  request: OutgoingRequest,
  { date, status, headers, chunks, isComplete }: Transcript,
): Buffer[] {
  const { method, url } = request;
  const sent = Object.entries(request.headers).filter(([name]) => RECORDED.has(name));
  // The payload is stored without its chunk framing, so the header may not announce that.
  const received = [...slices(headers, 2)].flatMap(([name = '', value = '']): [string, string][] => {
    if (name.toLowerCase() !== 'transfer-encoding') return [[name, value]];
    return withoutChunked(value) ? [[name, withoutChunked(value)]] : [];
  });
  const responseId = newId();
  function message(type: 'request' | 'response', own: object, start: Buffer, payload: Buffer[]): Buffer {
    const fields = {
      'WARC-Type': type,
      'WARC-Target-URI': url,
      'WARC-Date': date.toISOString(),
      'Content-Type': `application/http;msgtype=${type}`,
      'WARC-Payload-Digest': digest(payload),
    };
    return record({ ...fields, ...own }, [start, ...payload]);
  }
  const requestHead = head(`${method} ${targetOf(url)} HTTP/1.1`, [['host', hostOf(url)], ...sent]);
  const responseFields = { 'WARC-Record-ID': responseId, ...(!isComplete && { 'WARC-Truncated': 'unspecified' }) };
  return [
    message('request', { 'WARC-Concurrent-To': responseId }, requestHead, []),
    message('response', responseFields, head(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, received), chunks),
  ];
}
