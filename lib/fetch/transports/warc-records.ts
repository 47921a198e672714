import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { withoutChunked } from '../../http/body.js';
import { hostOf, targetOf } from '../../url/names.js';
import { VERSION } from '../../version.js';

/** An answer as it came, before any decoding but that of chunks. */
export interface Transcript {
  date: Date;
  status: number;
  /** Names and values in turn. */
  headers: string[];
  chunks: Buffer[];
  isComplete: boolean;
}

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
/** Any other header of a request may hold a secret, and is left out. */
const RECORDED = new Set(['user-agent', 'accept', 'accept-encoding', 'if-none-match', 'if-modified-since']);

function digest(bytes: Buffer): string {
  const bits = BigInt(`0x${createHash('sha1').update(bytes).digest('hex')}`);
  return `sha1:${bits
    .toString(32)
    .padStart(32, '0')
    .replace(/./g, (digit) => BASE32[Number.parseInt(digit, 32)]!)}`;
}

function lines(fields: [string, string][]): string {
  return `${fields.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`;
}

function pairs(flat: string[]): [string, string][] {
  return flat.flatMap((name, at): [string, string][] => (at % 2 === 0 ? [[name, flat[at + 1]!]] : []));
}

const newId = (): string => `<urn:uuid:${randomUUID()}>`;

function record(type: string, date: Date, fields: Record<string, string>, block: Buffer): Buffer {
  const head = { 'WARC-Type': type, 'WARC-Record-ID': newId(), 'WARC-Date': date.toISOString(), ...fields };
  const sized = { ...head, 'WARC-Block-Digest': digest(block), 'Content-Length': String(block.length) };
  return Buffer.concat([Buffer.from(`WARC/1.1\r\n${lines(Object.entries(sized))}`), block, Buffer.from('\r\n\r\n')]);
}

export function infoRecord(): Buffer {
  const block = Buffer.from(`software: crawlrank/${VERSION}\r\nformat: WARC File Format 1.1\r\n`);
  return record('warcinfo', new Date(), { 'Content-Type': 'application/warc-fields' }, block);
}

/** The request record and the response record of one exchange. */
export function exchangeRecords(
  method: string,
  url: string,
  requestHeaders: string[],
  transcript: Transcript,
): Buffer[] {
  const { date, status, headers, chunks, isComplete } = transcript;
  const sent = pairs(requestHeaders).filter(([name]) => RECORDED.has(name));
  const request = Buffer.from(
    `${method} ${targetOf(url)} HTTP/1.1\r\n${lines([['host', hostOf(url)], ...sent])}`,
    'latin1',
  );
  // The payload is stored without its chunk framing, so the header may not announce that.
  const received = pairs(headers).flatMap(([name, value]): [string, string][] => {
    if (name.toLowerCase() !== 'transfer-encoding') return [[name, value]];
    return withoutChunked(value) ? [[name, withoutChunked(value)]] : [];
  });
  const head = Buffer.from(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\n${lines(received)}`, 'latin1');
  const payload = Buffer.concat(chunks);
  const responseId = newId();
  const about = (kind: string): Record<string, string> => ({
    'WARC-Target-URI': url,
    'Content-Type': `application/http;msgtype=${kind}`,
  });
  const responseFields = {
    ...about('response'),
    'WARC-Record-ID': responseId,
    'WARC-Payload-Digest': digest(payload),
    ...(!isComplete && { 'WARC-Truncated': 'unspecified' }),
  };
  return [
    record('request', date, { ...about('request'), 'WARC-Concurrent-To': responseId }, request),
    record('response', date, responseFields, Buffer.concat([head, payload])),
  ];
}
