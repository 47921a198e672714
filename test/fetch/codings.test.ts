import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import test from 'ava';
import { ZSTD_PAGE } from '../fuzz/http-targets.js';
import { crawled, scratch } from '../support/run.js';
import { html, linking, serve } from '../support/server.js';

const PAGE = linking('/z');
const coded = (coding, body) => html(body, { 'content-encoding': coding });
const zstdFrame = (window, ...blocks) => Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, window, ...blocks.flat()]);
/** 128KB of one letter. */
const run = (isLast) => [2 + Number(isLast), 0, 0x10, 0x61];
const sloppy = (request) => {
  const body = gzipSync(PAGE);
  const head = `HTTP/1.1 200 OK\r\nbad header\r\nTransfer-Encoding: gzip, chunked\r\n\r\n${body.length.toString(16)}\r\n`;
  request.socket.end(Buffer.concat([Buffer.from(head), body, Buffer.from('\r\n0\r\n\r\n')]));
};

const CASES = {
  'zstd, unasked': [coded('zstd', ZSTD_PAGE), 'read'],
  'zstd in two frames': [coded('zstd', Buffer.concat([zstdFrame(0x58, run(true)), ZSTD_PAGE])), 'read'],
  'gzip as a transfer coding': [html(gzipSync(PAGE), { 'transfer-encoding': 'gzip, chunked' }), 'read'],
  'the same in a sloppy answer': [sloppy, 'read'],
  'a charset where a coding belongs': [coded('utf-8', PAGE), 'read'],
  'zstd that is cut off': [coded('zstd', ZSTD_PAGE.subarray(0, 30)), 'bad-response'],
  'zstd with a window of a gigabyte': [coded('zstd', zstdFrame(0xa0, run(true))), 'bad-response'],
  'zstd that grows past the limit': [
    coded('zstd', zstdFrame(0x58, ...Array(200).fill(run(false)), run(true))),
    'too-large',
  ],
  'a coding that we lack': [coded('compress', PAGE), 'bad-response'],
  'a coding that nobody knows': [coded('x-new', gzipSync(PAGE)), 'bad-response'],
  'one that gives text': [coded('base64', btoa(PAGE)), 'bad-response'],
};
for (const [name, [route, result]] of Object.entries(CASES)) {
  test.serial(`${name}: ${result}`, async (t) => {
    const site = await serve(t, { '/': route });
    const { reason, links } = (await crawled(site.url(), { maxDepth: 0 }))['/'];
    t.deepEqual([reason, links], result === 'read' ? [null, [{ url: site.url('/z') }]] : [result, []]);
  });
}

test.serial('an archive says that a body keeps its transfer coding', async (t) => {
  const site = await serve(t, { '/': CASES['gzip as a transfer coding'][0] });
  const warc = join(scratch(t), 'a.warc.gz');
  await crawled(site.url(), { maxDepth: 0, warc });
  t.regex(gunzipSync(readFileSync(warc)).toString('latin1'), /^transfer-encoding: gzip\r$/im);
});
