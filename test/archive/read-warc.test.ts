import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import test from 'ava';
import { readWarc } from '../../lib/index.js';
import { gzipEach, message, record, response } from '../support/archives.js';
import { ending, LIBRARY, listening, ROOT, scratch, start } from '../support/run.js';

const at = (path) => `http://a.test/${path}`;
const fileOf = (t, bytes) => join(scratch(t, { 'a.warc': bytes }), 'a.warc');

async function read(t, bytes, given) {
  const options = listening({ threads: 1, ...given });
  const list = await readWarc(fileOf(t, bytes), options).toArray();
  const pages = Object.fromEntries(list.map((page) => [page.url.replace(at(''), ''), page]));
  return { pages, names: list.map(({ url }) => url.replace(at(''), '')).sort(), warnings: options.warnings };
}

function chunked(bytes) {
  const parts = [bytes.subarray(0, 11), bytes.subarray(11)];
  const framed = parts.flatMap((part) => [`${part.length.toString(16)};x=y\r\n`, part, '\r\n']);
  return Buffer.concat([...framed, '0\r\n\r\n'].map((it) => Buffer.from(it)));
}

const BODY = Buffer.from('<title>Über</title><a href="/x">x</a>');
const CHUNKED = { 'Transfer-Encoding': 'chunked' };
const THREE = ['a', 'b', 'c'].map((name) => response(at(name), `<p>${randomBytes(40_000).toString('hex')}`));
const PACKINGS = {
  plain: (records) => Buffer.concat(records),
  'gzipped by record': gzipEach,
  'gzipped whole': (records) => gzipSync(Buffer.concat(records)),
};

for (const [name, pack] of Object.entries(PACKINGS)) {
  test.serial(`${name}: codings are undone, whatever the headers wrongly say`, async (t) => {
    const type = { 'Content-Type': 'text/html; charset=utf-8' };
    const cases = {
      chunked: [chunked(BODY), CHUNKED],
      joined: [BODY, CHUNKED],
      both: [chunked(gzipSync(BODY)), { ...CHUNKED, 'Content-Encoding': 'gzip' }],
      joinedGzip: [gzipSync(BODY), { 'Transfer-Encoding': 'gzip, chunked' }],
      br: [brotliCompressSync(BODY), { 'Content-Encoding': 'br' }],
      deflate: [deflateSync(BODY), { 'Content-Encoding': 'deflate' }],
      inflated: [BODY, { 'Content-Encoding': 'gzip' }],
    };
    const records = Object.entries(cases).map(([path, [body, headers]]) =>
      response(`<${at(path)}>`, body, { ...type, ...headers }),
    );
    const { pages, names, warnings } = await read(t, pack(records));
    t.deepEqual(names, Object.keys(cases).sort());
    for (const page of Object.values(pages))
      t.like(page, { html: BODY.toString(), title: 'Über', links: [{ url: at('x') }] }, page.url);
    t.deepEqual(warnings, []);
  });

  test.serial(`${name}: a torn last record gives a warning, and the rest is read`, async (t) => {
    const { names, warnings } = await read(t, pack(THREE).subarray(0, -5000));
    t.deepEqual(names, ['a', 'b']);
    t.is(warnings.length, 1);
    t.regex(warnings[0], /a\.warc: it is cut off or damaged after 2 records/);
  });
}

test.serial('a damaged record costs only itself', async (t) => {
  const members = THREE.map((it) => gzipSync(it));
  members[1][20_000] ^= 0xff;
  const tooShort = response(at('b'), BODY, {}, 200, { 'Content-Length': 50 });
  for (const parts of [members, [THREE[0], tooShort, THREE[2]]]) {
    const { names, warnings } = await read(t, Buffer.concat(parts));
    t.deepEqual(names, ['a', 'c']);
    t.regex(warnings.join(), /damaged in 1 place/);
  }
});

test.serial('only the answers to requests for documents give a Page', async (t) => {
  const head = (path, fields) => record('request', at(path), `HEAD /${path} HTTP/1.1\r\n\r\n`, fields);
  const records = [
    record('warcinfo', '', 'software: x'),
    record('response', 'dns:a.test', '20240101000000\na.test. 1 IN A 127.0.0.1'),
    head('before'),
    response(at('before'), ''),
    response(at('after'), '', {}, 200, { 'WARC-Record-ID': '<urn:1>' }),
    head('after', { 'WARC-Concurrent-To': '<urn:1>' }),
    response(at('after'), BODY),
    record('request', at('after'), 'POST /after HTTP/1.1\r\n\r\nq=1'),
    response(at('after'), '<p>A fragment'),
    record('metadata', at('after'), 'outlink: x'),
    record('resource', at('resource'), BODY),
    record('revisit', at('revisit'), message('')),
    response(at('moved'), '', { Location: '/after' }, 301),
    response(at('gone'), BODY, {}, 404),
    response(at('image'), 'GIF', { 'Content-Type': 'image/gif' }),
    response(at('untyped'), '\0\0', { 'Content-Type': '' }),
    response(at('bomb'), gzipSync(' '.repeat(5e6)), { 'Content-Encoding': 'gzip' }),
    response(at('large'), ' '.repeat(5e5)),
    record('response', at('junk'), 'no HTTP'),
    response(at('cut'), BODY, {}, 200, { 'WARC-Truncated': 'length' }),
    response(at('empty'), '', { 'Content-Length': 99 }),
  ];
  const { pages, names, warnings } = await read(t, gzipEach(records), { maxBodyBytes: 1000, keep: ['text'] });
  t.deepEqual(
    names.map((name) => `${name} ${ending(pages[name]).join(' ').trim()}`),
    [
      'after ok 200',
      'bomb failed 200 too-large',
      'cut ok 200',
      'empty failed 200 truncated',
      'gone failed 404 http-status',
      'image skipped 200 not-html',
      'junk failed  bad-response',
      'large failed 200 too-large',
      'moved redirect 301',
      'untyped skipped 200 not-html',
    ],
  );
  t.is(pages.moved.redirectTo, at('after'));
  t.regex(pages.after.text, /x/);
  t.is(pages.after.html, undefined);
  t.deepEqual(warnings, [`${at('cut')}: it is archived only in part; links may be missing`]);
});

test.serial('a file that is missing or no archive is refused before any page', async (t) => {
  const good = join(ROOT, 'test/released/fixtures/crawl.warc.gz');
  t.true((await readWarc([good]).toArray()).some(({ outcome }) => outcome === 'ok'));
  for (const [file, message] of [
    [join(scratch(t), 'none.warc'), /none\.warc: no such file/],
    [scratch(t), /it is a folder/],
    [fileOf(t, ''), /it is empty/],
    [fileOf(t, '<html>'), /it is not a WARC file/],
    [fileOf(t, gzipSync('a,b')), /it is not a WARC file/],
  ])
    await t.throwsAsync(readWarc([good, file])[Symbol.asyncIterator]().next(), { message });
  t.throws(() => readWarc(), { message: /expected a path/ });
});

test.serial('a reader that waits holds the file up', async (t) => {
  const records = Array.from({ length: 2000 }, (_, index) => response(at(index), BODY));
  const file = fileOf(t, Buffer.concat([...records, Buffer.from('WARC/1.0')]));
  // The file's end gives a warning. A process that has nothing left to do has read as far as it ever will.
  const script = `
    import { readWarc } from '${LIBRARY}';
    let warnings = 0;
    const pages = readWarc(${JSON.stringify(file)}, { threads: 1, onWarning: () => warnings++ });
    pages.read(0);
    process.once('beforeExit', async () =>
      console.log(pages.readableLength > 0, warnings, (await pages.toArray()).length, warnings));`;
  t.like(await start(t, process.execPath, ['--input-type=module', '-e', script]).done, { stdout: 'true 0 2000 1\n' });
});
