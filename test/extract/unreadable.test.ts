import { readFileSync } from 'node:fs';
import test from 'ava';
import { crawl } from '../../lib/index.js';
import { cli, crawled, startCli, FAST_DEADLINES } from '../support/run.js';
import { linking, serve, until } from '../support/server.js';

const ICON = `<svg>${'<path d="M0 0h1" fill="none"></path>'.repeat(40)}<text>x</text></svg>`;
const ONCE_FATAL = {
  'an icon with text after many paths': ICON,
  'an empty charset': '<meta http-equiv=content-type content="text/html; charset=">',
  'a charset with a stray quote': '<meta http-equiv=content-type content="text/html; charset="utf-8">',
  'charset as a keyword': '<meta name=keywords content="html, encoding, charset">',
};
for (const [name, markup] of Object.entries(ONCE_FATAL)) {
  test.serial(`${name} is read`, async (t) => {
    const site = await serve(t, { '/': `${markup}<a href=/ok>`, '/ok': '' });
    t.like(await crawled(site.url()), { '/': { outcome: 'ok' }, '/ok': { outcome: 'ok' } });
  });
}

/** Loaded into every thread, it has the reading of a page throw or hang at a link that says so. */
const FAULTS = `const parse = URL.parse;
  URL.parse = (href, base) => {
    if (href === '?throw') throw new RangeError('no good');
    while (href === '?hang');
    return parse(href, base);
  };`;
const FAULTY = { files: { 'faults.cjs': FAULTS }, env: { NODE_OPTIONS: '--require ./faults.cjs' } };
const paths = Array.from({ length: 30 }, (_, at) => `/${at}`);
const siteWith = (t, bad) =>
  serve(t, (path) => (path === '/' ? linking('/0', '/bad', ...paths) : path === '/bad' ? bad : '<title>Good</title>'));

test.serial('a page whose reading throws fails alone, and leaves nothing behind for the next', async (t) => {
  const site = await serve(t, (path) =>
    path === '/' ? linking(...paths) : linking(...(path.endsWith('5') ? ['?throw'] : []), '/kept'),
  );
  const run = await cli(t, [site.url(), '--max-depth', '1', '--host-concurrency', '30', '--write', 'links'], FAULTY);
  const failed = (await run.rows('pages.csv')).filter(({ outcome }) => outcome !== 'ok');
  t.deepEqual(
    failed.map(({ url, reason }) => [url, reason]),
    ['/15', '/25', '/5'].map((path) => [site.url(path), 'unreadable']),
  );
  t.is(run.read('links.csv').match(/kept/g).length, 27);
  t.regex(run.stderr, /unreadable: RangeError: no good/);
});

test.serial('a page past its deadline fails alone, is not asked for again, and fails a check', async (t) => {
  const site = await siteWith(t, linking('?hang'));
  const args = [site.url(), '--state', 'crawl.db', '--fail-on-broken', '--write', 'stats,broken'];
  const run = await cli(t, args, { ...FAULTY, files: { 'faults.cjs': FAULTS + FAST_DEADLINES } });
  const rows = await run.rows('pages.csv');
  t.is(rows.filter(({ title }) => title === 'Good').length, 30);
  t.like(rows.at(-1), { url: site.url('/bad'), outcome: 'failed', reason: 'unreadable' });
  t.regex(run.stderr, /bad: unreadable: not read within \d+s[^]*incomplete: 1 page unreadable/);
  t.deepEqual([run.status, JSON.parse(run.read('stats.json')).incomplete.unreadable], [2, 1]);
  t.deepEqual(await run.rows('broken_links.csv'), []);
  await cli(t, args, { cwd: run.cwd });
  t.is(site.paths().length, 32);
});

test.serial('a page that takes all the memory of its thread fails alone', async (t) => {
  const site = await siteWith(t, `<math>${'<a href=x>y'.repeat(900_000)}`);
  const run = await cli(t, [site.url(), '--write', 'links'], { env: { NODE_OPTIONS: '--max-old-space-size=48' } });
  t.regex(run.stderr, /bad: unreadable: .*memory/);
  t.deepEqual([run.status, run.read('pages.csv').match(/,Good,/g).length, site.paths().length], [0, 30, 32]);
});

test.serial('one signal ends a crawl whose reader is stuck, and the page still waits', async (t) => {
  const site = await siteWith(t, linking('?hang'));
  const run = startCli(t, [site.url(), '--state', 'crawl.db'], FAULTY);
  await until(() => site.paths().length === 32);
  run.child.kill('SIGINT');
  t.is((await run.done).status, 130);
  t.notRegex(run.read('pages.csv'), /bad/);
  t.regex(run.stderr, /URLs? still queued/);
});

test.serial("a throw in a user's hook is still the stream's error", async (t) => {
  const site = await serve(t, { '/': linking('/1') });
  const follow = () => {
    throw new Error('mine');
  };
  await t.throwsAsync(crawl(site.url(), { follow }).toArray(), { message: 'mine' });
});

test('a parser thread uses no zlib, in which stopping it would abort the process', (t) => {
  t.notRegex(readFileSync(new URL('../../lib/extract/bundle/worker.js', import.meta.url), 'utf8'), /node:zlib/);
});
