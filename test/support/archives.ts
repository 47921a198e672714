import { gzipSync } from 'node:zlib';

export function record(type, url, block = '', fields = {}) {
  const all = { 'WARC-Type': type, 'WARC-Target-URI': url, 'WARC-Date': '2024-01-01T00:00:00Z', ...fields };
  const lines = Object.entries({ 'Content-Length': Buffer.byteLength(block), ...all }).map((it) => it.join(': '));
  return Buffer.concat([`WARC/1.0\r\n${lines.join('\r\n')}\r\n\r\n`, block, '\r\n\r\n'].map((it) => Buffer.from(it)));
}

export function message(body, headers = {}, status = 200) {
  const lines = Object.entries({ 'Content-Type': 'text/html', ...headers }).map((it) => `${it.join(': ')}\r\n`);
  return Buffer.concat([`HTTP/1.1 ${status} X\r\n${lines.join('')}\r\n`, body].map((it) => Buffer.from(it)));
}

export const response = (url, body, headers, status, fields) =>
  record('response', url, message(body, headers, status), fields);

export const gzipEach = (records) => Buffer.concat(records.map((it) => gzipSync(it)));
