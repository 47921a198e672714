import { createHash } from 'node:crypto';
import { createReadStream, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import test from 'ava';
import { WARCParser } from 'warcio';
import { crawl, readCache, savePages } from '../../lib/index.js';
import { cli, crawled, scratch, startCli } from '../support/run.js';
import { hang, html, inTurn, linking, redirect, serve, until } from '../support/server.js';

const hashOf = (url) => createHash('md5').update(url).digest('hex').toUpperCase();
const CYRILLIC = Buffer.from('<title>\xe4\xe0</title>', 'latin1');

test.serial('pages are saved by host and hash, and the cache stands in for all but the seeds', async (t) => {
  const site = await serve(t, {
    '/': linking('/ru', '/missing'),
    '/ru': html(CYRILLIC, { 'content-type': 'text/html; charset=windows-1251' }),
  });
  const { cwd } = await cli(t, [site.url(), '--save', 'pages']);
  const path = join(cwd, 'pages', `127.0.0.1:${site.port}`, hashOf(site.url('/ru')));
  t.deepEqual([readFileSync(path), readFileSync(`${path}.link`, 'utf8')], [CYRILLIC, site.url('/ru')]);

  site.log.length = 0;
  const pages = await crawled(site.url(), { cache: join(cwd, 'pages') });
  t.deepEqual(site.paths(), ['/', '/missing']);
  t.like(pages['/ru'], { cached: true, title: 'да', hash: hashOf(site.url('/ru')) });
  t.like(pages['/'], { cached: false, hash: hashOf(site.url()) });
});

test.serial("another program's cache opens, less what is half written", async (t) => {
  const root = scratch(t);
  const folder = join(root, 'a.test');
  const [whole, half] = ['http://a.test/whole', 'http://a.test/half'];
  mkdirSync(folder);
  writeFileSync(join(folder, hashOf(whole)), '\ufeff<meta charset=iso-8859-1><title>é</title><a href=x>');
  writeFileSync(join(folder, `${hashOf(whole)}.link`), `\ufeff${whole}\r\n`);
  writeFileSync(join(folder, `${hashOf(half)}.link`), half);
  writeFileSync(join(folder, `${hashOf(half)}.tmp`), '<title>ha');
  for (const start of [root, folder]) {
    const pages = await readCache(start).toArray();
    t.is(pages.length, 1);
    t.like(pages[0], {
      url: whole,
      hash: hashOf(whole),
      title: 'é',
      cached: true,
      links: [{ url: 'http://a.test/x' }],
    });
  }
});

test.serial('a script can save as a stage, and load from a cache of its own', async (t) => {
  const site = await serve(t, { '/': linking('/mine', '/theirs') });
  const root = scratch(t);
  const cache = async (url) => (url.endsWith('/mine') ? '<title>Mine</title>' : null);
  const hashes = await pipeline(crawl(site.url(), { cache, keep: ['html'] }), savePages(root), (pages) =>
    pages.flatMap((page) => (page.hash ? [page.hash] : [])).toArray(),
  );
  t.deepEqual([site.paths(), hashes.length], [['/', '/theirs'], 2]);
  t.is(readFileSync(join(root, readdirSync(root)[0], hashOf(site.url('/mine'))), 'utf8'), '<title>Mine</title>');
  await t.throwsAsync(
    pipeline(crawl(site.url()), savePages(root), (pages) => pages.toArray()),
    { message: /need keep: \['html'\]/ },
  );
});

function sha1(bytes) {
  const bits = [...createHash('sha1').update(bytes).digest()].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  return `sha1:${bits.replace(/.{5}/g, (five) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'[Number.parseInt(five, 2)])}`;
}

/** Reads an archive with warcio, checks each digest, and returns the responses. */
async function responsesIn(t, path) {
  for await (const record of new WARCParser(createReadStream(path), { parseHttp: false })) {
    t.is(record.warcHeader('WARC-Block-Digest'), sha1(await record.readFully()));
  }
  const responses = [];
  let request;
  for await (const record of new WARCParser(createReadStream(path))) {
    if (record.warcType === 'request') request = record;
    if (record.warcType !== 'response') continue;
    t.is(request.warcHeader('WARC-Concurrent-To'), record.warcHeader('WARC-Record-ID'));
    t.is(record.warcPayloadDigest, sha1(await record.readFully()));
    responses.push([new URL(record.warcTargetURI).pathname, record.httpHeaders.statusCode, await record.contentText()]);
  }
  return responses;
}

test.serial('warcio reads every record back, also after a kill that tore one', async (t) => {
  const site = await serve(t, {
    '/': html(gzipSync(linking('/old')), { 'content-encoding': 'gzip', 'set-cookie': 'a=1' }),
    '/old': redirect('/slow', 301),
    '/slow': inTurn(hang, 'at last'),
  });
  const args = [site.url(), '--state', 'crawl.db', '--warc', 'a.warc.gz', '--header', 'X-Key: hunter2'];
  const run = startCli(t, args);
  await until(() => site.paths().includes('/slow'));
  run.child.kill('SIGKILL');
  await run.done;
  const path = join(run.cwd, 'a.warc.gz');
  writeFileSync(path, readFileSync(path).subarray(0, 100), { flag: 'a' });
  await cli(t, args, { cwd: run.cwd });
  const robots = ['/robots.txt', 404, ''];
  t.deepEqual(await responsesIn(t, path), [
    robots,
    ['/', 200, linking('/old')],
    ['/old', 301, ''],
    robots,
    ['/slow', 200, 'at last'],
  ]);
  t.notRegex(gunzipSync(readFileSync(path)).toString(), /hunter2/);

  truncateSync(path, statSync(path).size - 5);
  await crawled(site.url('/slow'), { warc: path, ignoreRobots: true });
  t.is((await responsesIn(t, path)).length, 5);
});

test.serial('a file that is no archive is left as it was', async (t) => {
  const site = await serve(t, { '/': '' });
  const run = await cli(t, [site.url(), '--warc', 'notes.txt'], { files: { 'notes.txt': 'mine' } });
  t.like(run, {
    status: 1,
    stderr: 'crawlrank: cannot write to notes.txt: it exists, and is not an archive of crawlrank\n',
  });
  t.deepEqual([run.read('notes.txt'), site.log], ['mine', []]);
});
