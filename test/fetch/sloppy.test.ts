import { gzipSync } from 'node:zlib';
import test from 'ava';
import { crawled, ending } from '../support/run.js';
import { serve } from '../support/server.js';

const PAGE = '<html><title>read</title></html>';
const OK = 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n';
const LENGTH = `Content-Length: ${PAGE.length}\r\n`;
const chunked = (eol, pad = '') => `${PAGE.length.toString(16)}${pad}${eol}${PAGE}${eol}0${eol}${eol}`;
const badChecksum = gzipSync(PAGE).toString('latin1').replace(/.{8}$/s, '12345678');

const ANSWERS = {
  'bare line feeds': `HTTP/1.1 200 OK\nContent-Type: text/html\n\n${PAGE}`,
  'no reason phrase or length': `HTTP/1.0 200\r\n\r\n${PAGE}`,
  'a strange status line': `\r\nhttp/1.1  200 OK\r\n${LENGTH}\r\n${PAGE}`,
  'a space in a header name': `${OK}X Powered By: me\r\nServer : x\r\n${LENGTH}\r\n${PAGE}`,
  'a line without a colon': `${OK}junk\r\n${LENGTH}\r\n${PAGE}`,
  'a control character in a header': `${OK}X-A: a\x01b\r\n${LENGTH}\r\n${PAGE}`,
  'a folded header': `${OK}X-A: a\r\n b\r\n${LENGTH}\r\n${PAGE}`,
  'its length twice': `${OK}${LENGTH}${LENGTH}\r\n${PAGE}`,
  'a length and chunks': `${OK}Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n${chunked('\r\n')}`,
  'sloppy chunks': `${OK}Transfer-Encoding: chunked\r\n\r\n${chunked('\n', '  ')}`,
  'no last chunk': `${OK}Transfer-Encoding: chunked\r\n\r\n${chunked('\r\n').slice(0, -5)}`,
  'too large a length': `${OK}Content-Length: 999\r\n\r\n${PAGE}`,
  'bytes past its length': `${OK}${LENGTH}\r\n${PAGE}junk`,
  'an unasked 100 Continue': `HTTP/1.1 100 Continue\r\n\r\n${OK}${LENGTH}\r\n${PAGE}`,
  'two content types': `${OK}Content-Type: TEXT/HTML;charset=UTF-8;\r\n${LENGTH}\r\n${PAGE}`,
  'junk after gzip': `${OK}Content-Encoding: gzip\r\n\r\n${gzipSync(PAGE).toString('latin1')}junk`,
  'a wrong gzip checksum': `${OK}Content-Encoding: gzip\r\n\r\n${badChecksum}`,
};

async function answerTo(t, bytes) {
  const site = await serve(t, { '/': (request) => request.socket.end(bytes, 'latin1') });
  return (await crawled(site.url(), { retries: 0 }))['/'];
}

for (const [name, bytes] of Object.entries(ANSWERS)) {
  test.serial(`a page with ${name} is read`, async (t) =>
    t.like(await answerTo(t, bytes), { outcome: 'ok', title: 'read' }),
  );
}

test.serial('half a page is a failure', async (t) => {
  for (const head of [OK, `${OK}bad header\r\n`]) {
    t.deepEqual(ending(await answerTo(t, `${head}Content-Length: 999\r\n\r\n<html><title>half`)), [
      'failed',
      200,
      'connection',
    ]);
  }
});
