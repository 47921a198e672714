import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { crawl, extractLinks, fetchPages, frontier } from '../../lib/index.js';
import { cli, scratch } from '../support/run.js';
import { linking, serve } from '../support/server.js';
import { check, foundIn, inFolder, page, staticHost } from '../support/sites.js';

const SITE = {
  'index.html': page(
    linking(
      'bare/',
      'press',
      'Logo.png',
      'a',
      'a/',
      'a/index.html?x',
      'caf%C3%A9%20%231.html',
      'press.html/',
      '..%2Fsecret.html',
    ),
  ),
  'press.html': page(linking('/press.html#gone', 'café %231')),
  'café #1.html': page(linking('/')),
  'bare/file.txt': '',
  'logo.png': '',
  'a/index.html': page(linking('../missing')),
};
const FOUND = [
  'broken-fragment /press.html /press.html#gone',
  'broken-link / /..%2Fsecret.html',
  'broken-link / /Logo.png',
  'broken-link / /bare/',
  'broken-link / /press.html/',
  'broken-link /a/ /missing',
];

test.serial('a folder gives the findings of a static host, and those of files that nothing links to', async (t) => {
  const site = await serve(t, staticHost(SITE));
  t.deepEqual((await check(t, [site.url()], { origin: site.url('') })).found, FOUND);
  const more = { 'lost/page.html': page(linking('gone')), '404.html': page() };
  const run = await check(t, ['site'], { files: { ...inFolder({ ...SITE, ...more }), 'secret.html': page() } });
  t.deepEqual(run.found, [...FOUND, 'broken-link /lost/page.html /lost/gone', 'orphan /lost/page.html']);
  t.like(
    run.findings.find(({ page }) => page.endsWith('/a/')),
    { file: 'site/a/index.html', line: 4 },
  );
  t.regex(run.stderr, /Checked 6 pages/);
});

test.serial('absolute links under --base-url are looked up in the folder, and others are outside', async (t) => {
  const live = await serve(t, { '/other': '' });
  const base = live.url('/docs', 'a.test');
  const head = `<link rel=canonical href=${base}/>`;
  const files = inFolder({
    'index.html': page(linking(`${base}/a`, `${base}/gone`, base, '/other', '/lost'), { head }),
    'a.html': page(),
  });
  const run = await check(t, ['site', '--base-url', base, ...live.flags], { files, origin: live.url('', 'a.test') });
  t.deepEqual(run.found, ['broken-link /docs/ /docs/gone', 'broken-link /docs/ /lost']);
  t.deepEqual([...new Set(live.paths())], ['/lost', '/other']);
  t.true((await check(t, ['site', '--offline'], { files })).stderr.includes(`with --base-url ${base}/ `));
});

test.serial('a folder opens no private address, and no link leads out of it', async (t) => {
  const inner = await serve(t, { '/': '' });
  const cwd = scratch(t, {
    'site/index.html': page(linking('out.html', 'up/secret.html', 'same', 'dangling', inner.url())),
    'secret.html': page(linking('x')),
  });
  const links = { 'out.html': '../secret.html', up: '..', same: '.', dangling: 'nothing' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, 'site', name));
  const run = await check(t, ['site', '--max-depth', '1', '--ignore', 'duplicate-page', '--exclude', 'same/'], { cwd });
  t.deepEqual(run.found, [
    'broken-link / /dangling',
    `local-link / ${inner.url()}`,
    'unchecked / /out.html',
    'unchecked / /up/secret.html',
  ]);
  t.is(inner.log.length, 0);
});

test.serial('a folder needs no index, and its robots.txt keeps no page out', async (t) => {
  const files = {
    'a.html': page(linking('b.html')),
    'b.html': page(linking('a.html')),
    'robots.txt': 'User-agent: *\nDisallow: /\nSitemap: http://localhost/map.txt',
    'map.txt': 'http://localhost/c.html',
  };
  t.deepEqual(await foundIn(t, files, '--sitemaps'), ['site-hidden /robots.txt', 'sitemap-conflict /map.txt /c.html']);
});

test.serial('a name that reads as a domain is no folder, and a list opens none', async (t) => {
  const files = { 'a.test/index.html': page(), 'site/index.html': page(), 'seeds.txt': './site\n' };
  t.is((await check(t, ['./a.test', 'site'], { files })).status, 0);
  const proxy = await serve(t, {});
  t.regex(
    (await check(t, ['a.test', '--proxy', proxy.url()], { files })).stderr,
    /taken for a domain; write .\/a.test/,
  );
  t.is((await check(t, ['--seeds', 'seeds.txt'], { files })).status, 1);
  t.regex((await check(t, ['./gone'])).stderr, /a folder that exists/);
  t.regex(
    (await check(t, ['./a.test', 'site', '--base-url', 'https://a.test/'], { files })).stderr,
    /several were given/,
  );
});

test.serial('the library and a plain crawl take a folder', async (t) => {
  const cwd = scratch(t, inFolder(SITE));
  const seed = join(cwd, 'site');
  const pagesOf = async (stream) =>
    (await stream.toArray()).flatMap(({ url, outcome }) => (outcome === 'ok' ? url : [])).sort();
  const urls = ['', 'a/', 'caf%C3%A9%20%231.html', 'press.html'].map((path) => `https://a.test/${path}`);
  const options = { baseUrl: 'https://a.test', threads: 1 };
  t.deepEqual(await pagesOf(crawl(seed, options)), urls);
  t.deepEqual(await pagesOf(frontier([seed], options).pipe(fetchPages()).pipe(extractLinks())), urls);
  t.regex((await cli(t, ['site', '--delay', '1h'], { cwd })).stderr, /Crawled 4 pages/);
});

test.serial('a state resumes a folder, recrawls it, and outlives it', async (t) => {
  const cwd = scratch(t, inFolder({ ...SITE, 'press.html': page('<img alt src=new.png>') }));
  const whole = await check(t, ['site'], { cwd });
  await check(t, ['site', '--state', 'a.db', '--max-pages', '1'], { cwd });
  t.is((await check(t, ['--state', 'a.db', '--max-pages', '99'], { cwd })).stdout, whole.stdout);
  writeFileSync(join(cwd, 'site/new.png'), '');
  const failing = ['--fail-on', 'broken-asset'];
  t.is((await cli(t, ['export', 'a.db', ...failing], { cwd })).status, 2);
  t.is((await cli(t, ['recrawl', 'a.db', ...failing], { cwd })).status, 0);
  const findings = whole.read('findings.csv');
  rmSync(join(cwd, 'site'), { recursive: true });
  t.regex((await cli(t, ['recrawl', 'a.db', '--all'], { cwd })).stderr, /its folder .* is not there/);
  t.is((await cli(t, ['export', 'a.db'], { cwd })).read('findings.csv'), findings);
});
