import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { gzipEach, message, record, response } from '../support/archives.js';
import { cli, scratch, start } from '../support/run.js';
import { html, inTurn, linking, redirect, reply, serve, text } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const FILES = ['pages.csv', 'links.csv', 'tree.txt'];
const WRITE = ['--write', 'links,tree,report'];
const routes = () => ({
  '/robots.txt': text('User-agent: *\nDisallow:'),
  '/': `<title>Home</title>${linking('/a', '/old', '/gone', '/notes.txt')}`,
  '/a': `<title>Apples</title><img src="/logo.gif">${linking('/', '/b')}`,
  '/b': `<title>Bees</title>${linking('/a', '/c')}`,
  '/c': `<title>Cats</title>${linking('/')}`,
  '/old': redirect('/c', 301),
  '/notes.txt': text('notes'),
  '/logo.gif': reply(200, { 'content-type': 'image/gif' }, 'GIF'),
});

async function importsAsCrawled(t, site, cwd, crawl) {
  const requests = site.log.length;
  const run = await cli(t, ['import', 'site.warc.gz', '--out', 'imported', ...WRITE], { cwd });
  t.is(run.status, 0, run.stderr);
  t.notRegex(run.stderr, /warning/);
  for (const file of FILES) t.is(run.read(`imported/${file}`), crawl.read(file));
  t.is(site.log.length, requests);
}

const wgetTest = spawnSync('wget', ['--version']).status === 0 ? test.serial : test.skip;
wgetTest("wget's archive gives the files of a crawl", async (t) => {
  const site = await serve(t, routes());
  const { cwd } = await start(t, 'wget', ['--no-config', '-qr', '-Pcopy', '--warc-file=site', site.url()]).done;
  await importsAsCrawled(t, site, cwd, await cli(t, [site.url(), ...WRITE], { cwd }));
});

test.serial('so does our own, with its retries and codings', async (t) => {
  const packed = html(gzipSync(routes()['/b']), { 'content-encoding': 'gzip' });
  const site = await serve(t, { ...routes(), '/b': inTurn(reply(503), packed) });
  const crawl = await cli(t, [site.url(), '--warc', 'site.warc.gz', ...WRITE]);
  await importsAsCrawled(t, site, crawl.cwd, crawl);
});

/** Imports archives of a loopback site, which must get no request. */
async function imported(t, archivesOf, flags = [], cwd = scratch(t)) {
  const site = await serve(t, () => 'live');
  const archives = archivesOf(site.url);
  const folder = scratch(t, Object.fromEntries(archives.map((records, at) => [`${at}.warc.gz`, gzipEach(records)])));
  const paths = archives.map((_, at) => `${folder}/${at}.warc.gz`);
  const run = await cli(t, ['import', ...paths, ...flags], { cwd });
  t.is(run.status, 0, run.stderr);
  t.is(site.log.length, 0);
  const rows = (await run.rows('pages.csv')).map((row) => [row.url.replace(site.url(''), ''), row]);
  const column = (name) => Object.fromEntries(rows.map(([path, row]) => [path, row[name]]));
  return { ...run, site, paths, column };
}

const titled = (url, title, fields) => response(url, `<title>${title}</title>`, {}, 200, fields);
const LATER = { 'WARC-Date': '2025-01-01T00:00:00Z' };

test.serial('a page beats a failure, a whole one a part, and then the latest wins', async (t) => {
  const run = await imported(t, (url) => [
    [
      titled(url('/changed'), 'new', LATER),
      response(url('/retried'), '', {}, 503),
      titled(url('/retried'), 'good'),
      response(url('/retried'), '', {}, 500, LATER),
      titled(url('/cut'), 'whole'),
      titled(url('/cut'), 'part', { ...LATER, 'WARC-Truncated': 'time' }),
      titled(url('/part'), 'part', { 'WARC-Truncated': 'length' }),
      titled(url('/session;jsessionid=1'), 'session'),
    ],
    [titled(url('/changed'), 'old')],
  ]);
  const titles = { '/changed': 'new', '/retried': 'good', '/cut': 'whole', '/part': 'part', '/session': 'session' };
  t.deepEqual(run.column('title'), titles);
  t.regex(run.stderr, /1 page archived only in part, such as \S+\/part;/);
});

test.serial('a revisit gets the body of its original', async (t) => {
  const digest = { 'WARC-Payload-Digest': 'sha1:A' };
  const run = await imported(t, (url) => [
    [
      record('revisit', url('/copy'), message('', { 'Content-Length': 20 }), { ...digest, 'WARC-Truncated': 'length' }),
      record('revisit', url('/bare'), '', { 'WARC-Refers-To-Target-URI': url('/same') }),
      record('revisit', url('/same'), message('', {}, 304), LATER),
      response(url('/same'), '', {}, 304, { ...LATER, ...digest }),
      record('revisit', url('/lost'), message(''), { 'WARC-Payload-Digest': 'sha1:B' }),
    ],
    [titled(url('/first'), 'A', digest), titled(url('/same'), 'same')],
  ]);
  t.deepEqual(run.column('title'), { '/copy': 'A', '/first': 'A', '/bare': 'same', '/same': 'same' });
  t.regex(run.stderr, /1 revisit left out for want of the original, such as \S+\/lost;/);
});

const ODD = (url) => [
  [
    response(url('/robots.txt'), `User-agent: *\nDisallow: /\n${linking('/deep')}`),
    response(url('/favicon.ico'), '', {}, 404),
    response(
      url('/'),
      `<title>Home</title><img src="/x.gif">${linking('/a', '/absent', '/down', url('/', 'localhost'))}`,
    ),
    response(url('/deep'), '<title>Deep</title>walrus'),
    response(url('/a'), linking('/deep', '/a/a/a/a/a/a/a/a')),
    response(url('/a/a/a/a/a/a/a/a'), 'no trap'),
    response(url('/down'), '', { 'Retry-After': 60 }, 503),
    response(url('/', 'localhost'), 'another domain'),
    response(url('/alone'), linking('/child')),
    response(url('/child'), 'child'),
  ],
];
const depthsOf = ({ url }) => ({
  '/': '0',
  '/a': '1',
  '/absent': '1',
  '/down': '1',
  [url('/', 'localhost')]: '1',
  '/deep': '2',
  '/a/a/a/a/a/a/a/a': '2',
  '/alone': '0',
  '/child': '1',
});

test.serial('every page is in the tree, linked or not, and an audit asks for nothing', async (t) => {
  const cwd = scratch(t, { 'config.json': '{ "maxPages": 1, "delay": "1m", "checkLinks": true, "write": ["tree"] }' });
  const run = await imported(t, ODD, ['--config', 'config.json', '--audit'], cwd);
  t.deepEqual(run.column('depth'), depthsOf(run.site));
  t.like(run.column('reason'), { '/absent': 'not-archived', '/down': 'http-status' });
  t.is(run.read('tree.txt').trim().split('\n').length, 7);
  t.regex(run.read('findings.csv'), /^unchecked,.*x\.gif.*the archive does not hold it/m);
});

test.serial('--exclude also keeps out a page that nothing links to', async (t) => {
  const run = await imported(t, ODD, ['--exclude', 'alone']);
  t.like(run.column('depth'), { '/alone': undefined, '/child': '0' });
});

for (const kind of stateKinds())
  kind.test('an imported state serves the other commands, and takes further archives', async (t) => {
    const cwd = scratch(t);
    const state = await kind.fresh(cwd);
    const run = await imported(t, ODD, ['--state', state, '--index'], cwd);
    const { url } = run.site;
    t.deepEqual(run.column('depth'), depthsOf(run.site));
    t.is((await cli(t, ['export', state])).read('pages.csv'), run.read('pages.csv'));
    t.regex((await cli(t, ['search', state, 'walrus'])).stdout, /\/deep/);
    t.regex((await cli(t, ['why', state, url('/deep')])).stdout, /A page at depth 2/);
    t.regex((await cli(t, ['why', state, url('/absent')])).stdout, /the archive does not hold it/);

    const files = { 'more.warc': titled(url('/absent'), 'Found') };
    const more = await cli(t, ['import', 'more.warc', '--state', state], { files });
    t.like(
      (await more.rows('pages.csv')).find(({ title }) => title === 'Found'),
      { depth: '1' },
    );
    t.regex(more.stderr, /holds 8 pages/);
    t.is(run.site.log.length, 0);
  });

test.serial('bad input gets a clear error', async (t) => {
  const files = { 'a.txt': 'text', 'info.warc': record('warcinfo', '', 'software: x') };
  for (const [args, error] of [
    [['import'], /expected WARC files/],
    [['import', 'none.warc'], /cannot read none\.warc: no such file/],
    [['import', 'a.txt'], /cannot read a\.txt: it is not a WARC file/],
    [['import', 'info.warc'], /no HTML page was found in info\.warc/],
    [['import', 'info.warc', '--check-links'], /unknown option/],
    [['info.warc'], /use crawlrank import info\.warc/],
  ]) {
    const run = await cli(t, args, { files });
    t.is(run.status, 1);
    t.regex(run.stderr, error);
  }
});
