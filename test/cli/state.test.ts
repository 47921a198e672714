import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { crawlWithKills } from '../../bench/kills.js';
import { crawl, readState } from '../../lib/index.js';
import { DEFAULT_WEB } from '../../lib/products/bench/generated-web.js';
import { BIN, cli, ROOT, scratch, start, startCli } from '../support/run.js';
import { hang, html, inTurn, linking, serve, text, until } from '../support/server.js';
import { sql } from '../support/sql.js';

const STATE = ['--state', 'crawl.db'];
const FIXTURE = join(ROOT, 'test/store/fixtures/format-1.db');
const chain = (length) => (path) =>
  Number(path.slice(1)) < length - 1 ? linking(`/${Number(path.slice(1)) + 1}`) : '';

test.serial('killed at random moments, a crawl ends with the files of an unbroken run', async (t) => {
  t.timeout(180_000);
  const figures = await crawlWithKills({ ...DEFAULT_WEB, seed: 2, pages: 600, errors: 0.05 }, 7);
  t.like(figures, { kills: 7, pagesLost: 0 });
  t.true(figures.mostFetchedTwice <= 200 && figures.killsDuringOutput > 0);
});

test.serial('a raised limit continues a finished crawl, and a run without seeds keeps the limits', async (t) => {
  const site = await serve(t, chain(9));
  const cwd = scratch(t);
  const fetched = async (...args) => {
    const run = await cli(t, [...STATE, ...args], { cwd });
    t.is(run.status, 0, run.stderr);
    t.is((await run.rows('pages.csv')).length, site.paths().length);
    return site.paths().length;
  };
  t.is(await fetched(site.url('/0', 'a.test'), ...site.flags, '--max-pages', '2', '--max-depth', '3'), 2);
  t.is(await fetched(), 2);
  t.is(await fetched('--max-pages', '8'), 4);
  t.is(await fetched('--max-depth', '7', '--max-pages-per-domain', '6'), 6);
  t.is(await fetched(site.url('/0', 'a.test'), ...site.flags), 9);
  t.deepEqual(
    readdirSync(cwd).filter((name) => !name.endsWith('.csv')),
    ['crawl.db'],
  );
});

test.serial('options that would change the meaning are refused by name, and secrets are not stored', async (t) => {
  const site = await serve(t, chain(2));
  const first = [
    site.url('/0', 'me:hunter2@127.0.0.1'),
    '--header',
    'X-Key: hunter2',
    '--exclude',
    'x',
    '--max-depth',
    '3',
  ];
  const { cwd } = await cli(t, [...STATE, ...first]);
  const before = readFileSync(join(cwd, 'crawl.db'));
  t.false(before.includes('hunter2') || before.includes(btoa('me:hunter2')));
  for (const change of [
    '--scope all',
    '--exclude y',
    '--ignore-query',
    '--obey-nofollow',
    '--user-agent other',
    '--max-depth 2',
  ]) {
    const run = await cli(t, [...STATE, ...change.split(' ')], { cwd });
    t.is(run.status, 1);
    t.regex(run.stderr, new RegExp(`^crawlrank: crawl.db: ${change.split(' ')[0]} was .*\n$`));
  }
  t.deepEqual(readFileSync(join(cwd, 'crawl.db')), before);
  t.regex((await cli(t, STATE, { cwd })).stderr, /the last run had --header or --proxy/);
});

test.serial('a resumed crawl keeps its scope and fallback, and reads the sitemaps that it missed', async (t) => {
  const site = await serve(t, {
    '/': '',
    '/sitemap.xml': inTurn(hang, (...args) => text(site.url('/listed', 'a.test'))(...args)),
  });
  const args = [...STATE, ...site.flags, '--sitemaps', '--header', 'X-Key: 1'];
  const run = startCli(t, [`a.test:${site.port}`, ...args, '--ndjson']);
  await until(() => site.paths().includes('/sitemap.xml') && run.stdout !== '');
  run.child.kill('SIGKILL');
  await run.done;
  await cli(t, args, { cwd: run.cwd });
  t.deepEqual(site.paths(), ['/', '/listed', '/sitemap.xml', '/sitemap.xml']);
  t.false(site.log.some(({ headers }) => 'x-key' in headers));
});

const BAD_FILES = {
  'a text file': [(path) => writeFileSync(path, 'url\nhttp://a.test/\n'.repeat(50)), /not a crawlrank state/],
  'another database': [(path) => sql(path, 'CREATE TABLE mine (a)'), /not a crawlrank state/],
  'a newer state': [
    (path) => [copyFileSync(FIXTURE, path), sql(path, 'PRAGMA user_version = 99')],
    /newer crawlrank, in format 99/,
  ],
  'a cut-off state': [(path) => writeFileSync(path, readFileSync(FIXTURE).subarray(0, 20_000)), /damaged/],
  'an overwritten state': [(path) => writeFileSync(path, readFileSync(FIXTURE).fill(0xab, 8192, 16_384)), /damaged/],
};
for (const [name, [make, message]] of Object.entries(BAD_FILES)) {
  test.serial(`${name} is refused and left as it was`, async (t) => {
    const site = await serve(t, {});
    const cwd = scratch(t);
    make(join(cwd, 'crawl.db'));
    const before = readFileSync(join(cwd, 'crawl.db'));
    for (const args of [
      [site.url(), ...STATE],
      ['export', 'crawl.db'],
      ['recrawl', 'crawl.db', '--proxy', site.url()],
    ]) {
      const run = await cli(t, args, { cwd });
      t.is(run.status, 1);
      t.regex(run.stderr, /^crawlrank: crawl.db: .*\n$/);
      t.regex(run.stderr, message);
    }
    t.deepEqual([readFileSync(join(cwd, 'crawl.db')), readdirSync(cwd), site.log], [before, ['crawl.db'], []]);
  });
}

test.serial('a state in use takes no second writer, but can be read', async (t) => {
  const site = await serve(t, { '/': linking('/hang'), '/hang': hang });
  const { cwd } = startCli(t, [site.url(), ...STATE]);
  await until(() => site.paths().includes('/hang'));
  for (const args of [STATE, ['recrawl', 'crawl.db']])
    t.regex((await cli(t, args, { cwd })).stderr, /^crawlrank: crawl.db: it is in use/);
  t.like(await (await cli(t, ['export', 'crawl.db'], { cwd })).rows('pages.csv'), [{ url: site.url() }]);
  t.deepEqual(sql(join(cwd, 'crawl.db'), 'SELECT * FROM waiting'), [{ url: site.url('/hang'), depth: 1 }]);
});

test.serial('a full disk stops the crawl with a message, and it resumes later', async (t) => {
  const site = await serve(t, chain(150));
  const command = `"${process.execPath}" "${BIN}" ${site.url('/0')} --state disk/crawl.db`;
  // A small file system of its own where the kernel allows one, and a limit on file size elsewhere.
  const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', scratch(t)]).status === 0;
  const [program, ...args] = canMount
    ? [
        'unshare',
        '-rm',
        'bash',
        '-c',
        `mkdir disk; mount -t tmpfs -o size=600k none disk; ${command}; echo $?; mount -o remount,size=64m disk; ${command}`,
      ]
    : ['bash', '-c', `(ulimit -f 600; ${command}); echo $?; ${command}`];
  const run = await start(t, program, args).done;
  t.like(run, { status: 0, stdout: '1\n' });
  t.regex(run.stderr, /^crawlrank: disk.crawl.db: the disk is full.*\nThe crawl holds 150 pages/);
  t.true(site.paths().length <= 152);
});

test.serial('export writes the same files without fetching, or ranks with other options', async (t) => {
  const site = await serve(t, chain(3));
  const first = await cli(t, [site.url('/0'), ...STATE, '--damping', '0.5', '--write', 'links']);
  site.close();
  const { cwd, read } = await cli(t, ['export', 'crawl.db', '--out', 'same', '--write', 'links'], { cwd: first.cwd });
  for (const file of ['pages.csv', 'links.csv', 'pagerank_results.csv']) t.is(read(`same/${file}`), read(file));
  const flat = await cli(t, ['export', 'crawl.db', '--damping', '0'], { cwd });
  t.deepEqual(
    (await flat.rows('pages.csv')).map((row) => row.pagerank),
    Array(3).fill('0.333333'),
  );
  t.regex((await cli(t, ['export', 'missing.db'])).stderr, /missing.db: no such file/);
});

test.serial('the library resumes too, and reads a state', async (t) => {
  const site = await serve(t, chain(4));
  const state = join(scratch(t), 'crawl.db');
  t.like(await crawl(site.url('/0'), { state, maxPages: 1 }).toArray(), [
    { links: [{ url: site.url('/1'), text: undefined }] },
  ]);
  t.deepEqual(
    (await crawl([], { state }).toArray()).map((page) => page.depth),
    [1, 2, 3],
  );
  t.throws(() => crawl([], { state, scope: 'all' }), { message: /--scope was domain/ });
  const pages = await readState(state).toArray();
  t.deepEqual([pages.length, pages[0].links], [4, [{ url: site.url('/1'), text: 'link', rel: '' }]]);
});

for (const format of [1, 2, 3, 4]) {
  test.serial(`a state of format ${format} opens whole, and its views hold`, async (t) => {
    const stored = readFileSync(FIXTURE.replace('format-1', `format-${format}`));
    const cwd = scratch(t, { 'crawl.db': stored });
    const run = await cli(t, ['export', 'crawl.db', '--write', 'links'], { cwd });
    for (const file of ['pages.csv', 'links.csv'])
      t.is(run.read(file), readFileSync(FIXTURE.replace('.db', `.${file}`), 'utf8'));
    const path = join(cwd, 'crawl.db');
    t.deepEqual(readFileSync(path), stored);
    t.like(sql(path, "SELECT * FROM pages WHERE url = 'http://a.test/'"), [
      { outcome: 'ok', status: 200, depth: 0, title: 'Home', etag: '"1"' },
    ]);
    t.deepEqual(sql(path, "SELECT * FROM links WHERE rel != ''"), [
      { source: 'http://a.test/', target: 'http://b.test/', text: 'Elsewhere', rel: 'me' },
    ]);
    for (const [, query] of readFileSync(join(ROOT, 'docs/state.md'), 'utf8').matchAll(/^(SELECT[^;]*);/gm))
      t.true(sql(path, query).length > 0, query);

    const proxy = await serve(t, { 'http://a.test/deep': '<title>Deep</title>' });
    const resumed = await cli(t, [...STATE, '--max-depth', '9', '--proxy', proxy.url()], { cwd });
    t.regex(resumed.read('pages.csv'), /a.test\/deep,ok,200,2,Deep/);
  });
}

test.serial('what waits in a state of format 1 still waits after the migration', async (t) => {
  const cwd = scratch(t, { 'crawl.db': readFileSync(FIXTURE) });
  const path = join(cwd, 'crawl.db');
  sql(path, "UPDATE urls SET is_in = 1 WHERE url LIKE '%/deep'");
  sql(path, "INSERT INTO queue SELECT 'a.test', id FROM urls WHERE url LIKE '%/deep'");
  sql(path, "INSERT INTO revisits SELECT 'a.test', id FROM urls WHERE url LIKE '%/twin'");
  const proxy = await serve(t, {});
  await cli(t, ['index', 'crawl.db'], { cwd });
  t.deepEqual(sql(path, 'SELECT * FROM waiting, pragma_user_version'), [
    { url: 'http://a.test/deep', depth: 2, user_version: 9 },
  ]);
  t.deepEqual(sql(path, 'SELECT count(*) AS due FROM revisits'), [{ due: 1 }]);
  await cli(t, [...STATE, '--order', 'rank', '--proxy', proxy.url()], { cwd });
  t.deepEqual(
    [proxy.paths().filter((url) => !url.endsWith('robots.txt')), sql(path, 'SELECT * FROM waiting')],
    [['http://a.test/deep'], []],
  );
});

test.serial('after a clean end the one file is whole, although a reader was there', async (t) => {
  let release;
  const held = (request, response) => (release = () => html(linking('/2'))(request, response));
  const site = await serve(t, { '/': linking('/1'), '/1': held, '/2': '' });
  const run = startCli(t, [site.url(), ...STATE]);
  await until(() => release);
  const reader = readState(join(run.cwd, 'crawl.db'));
  release();
  await until(() => run.stderr.includes('Wrote'));
  t.is((await reader.toArray()).length, 1);
  t.is((await run.done).status, 0);
  const copy = join(scratch(t), 'copy.db');
  copyFileSync(join(run.cwd, 'crawl.db'), copy);
  t.is((await readState(copy).toArray()).length, 3);
});
