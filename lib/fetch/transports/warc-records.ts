import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { WARCRecordOpts } from 'warcio';
import { slices } from '../../collections/slices.js';
import { withoutChunked } from '../../http/body.js';
import type { OutgoingRequest, Transcript } from '../../http/messages.js';
import { hostOf, targetOf } from '../../url/names.js';
import { VERSION } from '../../version.js';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
/** Any other header of a request may hold a secret, and is left out. */
const RECORDED = new Set(['user-agent', 'accept', 'accept-encoding', 'if-none-match', 'if-modified-since']);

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

async function record(options: WARCRecordOpts, block: Buffer[]): Promise<Uint8Array> {
  const { WARCRecord, WARCSerializer } = await import('warcio');
  const made = WARCRecord.create({ ...options, warcVersion: 'WARC/1.1' }, block);
  // The block has its HTTP head already. warcio would write one as UTF-8, and not as the bytes that came.
  made.httpHeaders = null;
  return WARCSerializer.serialize(made, { digest: { algo: 'sha-1', prefix: 'sha1:', base32: true } });
}

export function infoRecord(): Promise<Uint8Array> {
  const block = Buffer.from(`software: crawlrank/${VERSION}\r\nformat: WARC File Format 1.1\r\n`);
  return record({ type: 'warcinfo', warcHeaders: { 'WARC-Block-Digest': digest([block]) } }, [block]);
}

/** The request record and the response record of one exchange. */
export function exchangeRecords(
  request: OutgoingRequest,
  { date, status, headers, chunks, isComplete }: Transcript,
): Promise<Uint8Array[]> {
  const { method, url } = request;
  const sent = Object.entries(request.headers).filter(([name]) => RECORDED.has(name));
  // The payload is stored without its chunk framing, so the header may not announce that.
  const received = [...slices(headers, 2)].flatMap(([name = '', value = '']): [string, string][] => {
    if (name.toLowerCase() !== 'transfer-encoding') return [[name, value]];
    return withoutChunked(value) ? [[name, withoutChunked(value)]] : [];
  });
  const responseId = `<urn:uuid:${randomUUID()}>`;
  const message = (
    type: 'request' | 'response',
    fields: object,
    start: Buffer,
    payload: Buffer[],
  ): Promise<Uint8Array> => {
    const warcHeaders = {
      ...fields,
      'Content-Type': `application/http;msgtype=${type}`,
      'WARC-Payload-Digest': digest(payload),
    };
    return record({ type, url, date: date.toISOString(), warcHeaders }, [start, ...payload]);
  };
  const requestHead = head(`${method} ${targetOf(url)} HTTP/1.1`, [['host', hostOf(url)], ...sent]);
  const responseFields = { 'WARC-Record-ID': responseId, ...(!isComplete && { 'WARC-Truncated': 'unspecified' }) };
  return Promise.all([
    message('request', { 'WARC-Concurrent-To': responseId }, requestHead, []),
    message('response', responseFields, head(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, received), chunks),
  ]);
}
