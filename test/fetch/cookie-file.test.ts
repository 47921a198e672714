import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import test from 'ava';
import { Cookies } from '../../lib/fetch/cookies/cookie-jars.js';
import { readCookies } from '../../lib/fetch/cookies/read-cookies.js';
import { cli, crawled, listening, scratch } from '../support/run.js';
import { html, linking, serve } from '../support/server.js';

const SECRET = 'hunter2hunter2';
const FILE = `# Netscape HTTP Cookie File

#HttpOnly_.a.test\tTRUE\t/\tFALSE\t0\tsid\t${SECRET}
a.test\tFALSE\t/\tFALSE\t4102444800\thost\ta b=é
a.test\tFALSE\t/\tFALSE\t0\tempty\t
a.test\tFALSE\t/\tTRUE\t0\tsecure\t1
a.test:8080\tFALSE\t/in\tFALSE\t0\tport\t1
a.test\tFALSE\t/\tFALSE\t1000\told\t1
.127.0.0.1\tTRUE\t/\tFALSE\t13400000000000000\tip\t1
::1\tFALSE\t/\tFALSE\t-1\tsix\t1
`;

const fileOf = (t, content) => join(scratch(t, { 'cookies.txt': content }), 'cookies.txt');

async function jarOf(t, content, options = listening()) {
  const jar = new Cookies();
  for (const cookie of await readCookies(fileOf(t, content), options)) jar.give(cookie);
  return jar;
}

for (const [name, content] of Object.entries({
  'as it is written': FILE,
  'with a BOM and CRLF': `\ufeff${FILE.replaceAll('\n', '\r\n')}`,
  'in UTF-16': Buffer.from(`\ufeff${FILE}`, 'utf16le'),
  'with spaces for tabs': FILE.replaceAll('\t', '    '),
  'with its lines trimmed': FILE.replace(/\t$/gm, ''),
})) {
  test(`a file is read ${name}`, async (t) => {
    const options = listening();
    const jar = await jarOf(t, content, options);
    const sent = (url) => Buffer.from(jar.headerFor(url), 'latin1').toString();
    t.is(sent('http://a.test/'), `sid=${SECRET}; host=a b=é; empty=`);
    t.is(sent('https://a.test/in/x'), `port=1; sid=${SECRET}; host=a b=é; empty=; secure=1`);
    t.is(sent('http://www.a.test/'), `sid=${SECRET}`);
    t.deepEqual(['http://b.test/', 'http://127.0.0.1:81/', 'http://[::1]/'].map(sent), ['', 'ip=1', 'six=1']);
    t.regex(options.warnings.join(), /1 expired cookie left out, of 8$/);
  });
}

test('a wrong file is named for what it is, and is not quoted', async (t) => {
  for (const [content, message] of [
    [`[\n{"name": "sid", "value": "${SECRET}"}]`, /it is JSON/],
    [`{"cookies": ["${SECRET}"]}`, /it is JSON/],
    [`sid=${SECRET}; b=1`, /Cookie header.*--header/],
    [`#LWP-Cookies-2.0\nSet-Cookie3: sid=${SECRET}`, /LWP/],
    [`SQLite format 3\0${SECRET}`, /browser's own database/],
    [`${FILE}sid\t${SECRET}\ta.test`, /line 11: expected domain/],
    [`a.test\tFALSE\t/\tFALSE\t4 102 444 800\tsid\t${SECRET}`, /line 1: expected domain/],
    ['# Netscape HTTP Cookie File\n', /holds no cookie/],
  ]) {
    const error = await t.throwsAsync(readCookies(fileOf(t, content), {}), { message });
    t.false(error.message.includes(SECRET));
  }
  const error = await t.throwsAsync(readCookies(`sid=${SECRET}`, {}), { message: /--header/ });
  t.false(error.message.includes(SECRET));
});

test('no limit of the jar drops a given cookie, but the site may renew or end it', async (t) => {
  const many = Array.from({ length: 60 }, (_, at) => `a.test\tFALSE\t/\tFALSE\t0\tgiven${at}\t1\n`);
  const jar = await jarOf(t, many.join(''));
  const flood = (name, value) => Array.from({ length: 50 }, (_, at) => `${name}${at}=${value}`);
  jar.remember('http://a.test/', ['given0=renewed', 'given1=; Max-Age=0']);
  for (const name of ['a', 'b']) jar.remember('http://a.test/', flood(name, 1));
  for (let site = 0; site < 140; site++) jar.remember(`http://s${site}.test/`, flood('c', 'x'.repeat(4000)));
  t.is(jar.headerFor('http://s0.test/'), '');
  t.is(jar.headerFor('http://a.test/').split('; ').length, 59 + 50);
  t.regex(jar.headerFor('http://a.test/'), /given0=renewed/);
});

test.serial('a wrong file ends a crawl before its first request, and one for another site warns', async (t) => {
  const site = await serve(t, { '/': '' });
  await t.throwsAsync(crawled(site.url(), { cookies: fileOf(t, '[]') }), { message: /JSON/ });
  const run = await cli(t, [site.url(), '--cookies', 'none.txt', '--state', 'a.db']);
  t.regex(run.stderr, /--cookies none.txt: no such file/);
  t.deepEqual([run.status, readdirSync(run.cwd), site.log], [1, [], []]);
  const options = listening({ cookies: fileOf(t, FILE), resolve: site.resolve });
  await crawled(site.url('/', 'b.test'), options);
  t.regex(options.warnings.join(), /no cookie is for b\.test/);
});

test.serial('cookies are sent and written nowhere, and a resume without them warns', async (t) => {
  const site = await serve(t, { '/': html(linking('/b'), { 'set-cookie': `sid=${SECRET}` }), '/b': '' });
  const args = [site.url('/', 'www.a.test'), ...site.flags, '--state', 'a.db'];
  const cwd = scratch(t, { 'c.json': JSON.stringify({ cookies: fileOf(t, FILE) }) });
  const flags = '--config c.json --warc a.warc.gz --write report,stats --ndjson --verbose'.split(' ');
  const run = await cli(t, [...args, ...flags], { cwd });
  t.is(run.status, 0, run.stderr);
  t.true(site.log.every(({ headers }) => headers.cookie.includes(SECRET)));
  t.false((run.stdout + run.stderr).includes(SECRET));
  for (const name of readdirSync(cwd)) {
    const bytes = readFileSync(join(cwd, name));
    t.false((name.endsWith('.gz') ? gunzipSync(bytes) : bytes).includes(SECRET), name);
  }
  t.regex((await cli(t, args, { cwd })).stderr, /the last run had --cookies, which are not stored/);
});
