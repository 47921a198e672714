import { join } from 'node:path';
import test from 'ava';
import { FINDING_KINDS, severityOf } from '../../lib/core/options/finding-kinds.js';
import { renderTest } from '../support/browser.js';
import { cli, scratch } from '../support/run.js';
import { html, linking, redirect, reply, serve, text } from '../support/server.js';
import { check, foundIn, inFolder, page, prose } from '../support/sites.js';

const NOINDEX = '<meta name=robots content=noindex>';
const named = (...hrefs) => hrefs.map((href) => `<a href="${href}">page ${href}</a>`).join('');
const framed = (title, body) =>
  `<title>${title}</title><div>${prose(5)}</div><h1>${title}</h1>${body}<div>${prose(6)}</div>`;
const HOME = framed(
  'Home',
  `${linking('/short', '/other', '/lost', '/de/verloren.html?x=1')}<img alt src=/lost.png><script src=/lost.js></script><link rel=stylesheet href=/lost.css>`,
);
const MISSING = [
  'broken-asset / /lost.css',
  'broken-asset / /lost.js',
  'broken-asset / /lost.png',
  'broken-link / /de/verloren.html?x=1',
  'broken-link / /lost',
];

const SOFT_HOSTS = {
  'one page': () => framed('Nicht gefunden', '<p>Diese Seite gibt es nicht.'),
  'a page that names the path': (path) => framed(`${path} は見つかりません`, `<p>${path} というページはありません。`),
  "a page with the request's number": (path) => framed('Oups', `<p>Rien à ${path}.<p>Requête ${performance.now()}`),
  'its home page': () => HOME,
  'a redirect to its home page': () => redirect('/'),
};
for (const [name, answer] of Object.entries(SOFT_HOSTS)) {
  test.serial(`what is missing is broken, although the host answers with ${name}`, async (t) => {
    const real = {
      '/': HOME,
      '/short': framed('Oups', '<p>Rien de plus.'),
      '/other': framed('Other', ''),
      '/robots.txt': reply(404),
    };
    const site = await serve(t, (path) => real[path] ?? answer(path));
    const run = await check(t, [site.url(), '--ignore', 'missing-description'], { origin: site.url('') });
    t.deepEqual(run.found, MISSING);
    t.true(site.paths().filter((path) => path.includes('crawlrank')).length <= 2);
  });
}

const APP = `<title>App</title><div id=root></div><script>root.innerHTML = { '/': '<h1>Home</h1>${linking('/real', '/lost')}', '/real': '<h1>Real</h1>' }[location.pathname] ?? '<h1>Not found</h1>'</script>`;

test.serial('an app shell that was not rendered is unchecked', async (t) => {
  const site = await serve(t, (path) => (path === '/about' ? page(`${linking('/real')}<img alt src=/lost.png>`) : APP));
  const run = await check(t, [site.url('/about')], { origin: site.url('') });
  t.deepEqual(run.found, ['broken-asset /about /lost.png', 'unchecked /about /real']);
});

renderTest('a route that an app does not have is broken once it is rendered', async (t) => {
  const site = await serve(t, () => APP);
  const run = await check(t, [site.url(), '--render', 'always'], { origin: site.url('') });
  t.deepEqual(
    run.found.filter((line) => line.startsWith('broken')),
    ['broken-link / /lost'],
  );
});

test.serial('a hidden site is said first, and its pages are judged all the same', async (t) => {
  const files = {
    'index.html': page(linking('a.html', 'gone.html'), { head: NOINDEX }),
    'a.html': page('', { head: '<meta name=googlebot content=noindex>', title: '' }),
  };
  const run = await cli(t, ['check', 'site'], { files: inFolder(files) });
  t.regex(run.stdout, /^warning site-hidden: 2 of 2 pages say noindex[^]*error broken-link[^]*missing-title/);
  t.deepEqual(
    await foundIn(t, { 'index.html': page(linking('a', 'b'), { head: NOINDEX }), 'a.html': page(), 'b.html': page() }),
    ['site-hidden /'],
  );
  const site = await serve(t, { '/': page(), '/robots.txt': text('User-agent: *\nDisallow: /') });
  for (const flags of [[], ['--ignore-robots']])
    t.true(
      (await check(t, [site.url(), ...flags], { origin: site.url('') })).found.includes('site-hidden /robots.txt'),
    );
});

test.serial('a robots.txt that breaks off in a rule does not hide the site', async (t) => {
  const site = await serve(t, {
    '/': page(),
    '/robots.txt': (_, response) =>
      response.writeHead(200, { 'content-length': 99 }).write('User-agent: *\nDisallow: /', () => response.destroy()),
  });
  const { found } = await check(t, [site.url(), '--ignore-robots', '--retries', '0'], { origin: site.url('') });
  t.true(site.log.some(({ path }) => path === '/robots.txt'));
  t.deepEqual(found, []);
});

test.serial("another site's paywall, captcha or outage is no error", async (t) => {
  const other = await serve(t, (path) =>
    path === '/robots.txt' ? undefined : reply(Number(path.slice(1)), { 'content-type': 'text/html' }, 'captcha'),
  );
  const links = [402, 405, 522, 524, 404].map((status) => other.url(`/${status}`, `h${status}.test`));
  const { findings } = await check(t, ['site', ...other.flags], {
    files: inFolder({ 'index.html': page(linking(...links)) }),
  });
  t.deepEqual(findings.map(({ kind, target }) => `${kind} ${target.slice(-3)}`).sort(), [
    'blocked-link 402',
    'blocked-link 405',
    'broken-link 404',
    'unchecked 522',
    'unchecked 524',
  ]);
});

test.serial("GitHub gets each group's first finding first, with paths from the repository's root", async (t) => {
  const pages = Array.from({ length: 12 }, (_, at) => [
    `web/site/${at}.html`,
    page(named('/gone', `${(at + 1) % 12}.html`, ...(at === 5 ? ['/typo'] : []))),
  ]);
  const cwd = join(scratch(t, { ...Object.fromEntries(pages), '.git/HEAD': '' }), 'web');
  const lines = (await cli(t, ['check', 'site', '--format', 'github'], { cwd })).stdout.trim().split('\n');
  t.is(lines.length, 13);
  t.regex(lines[1], /^::error file=web\/site\/5.html,line=4,title=broken-link::\/typo/);
});

test.serial('a canonical URL in the body is ignored, and translations may share a title', async (t) => {
  const head = ['en', 'de']
    .map((code) => `<link rel=alternate hreflang=${code} href=http://localhost/${code}.html>`)
    .join('');
  const files = {
    'index.html': page(`${linking('en', 'de')}<link rel=canonical href=en.html>`),
    'en.html': page('', { head, name: 'Acme' }),
    'de.html': page('', { head, name: 'Acme' }),
  };
  const run = await check(t, ['site', '--write', 'facts'], { files: inFolder(files) });
  t.deepEqual(run.found, ['bad-canonical / /en.html']);
  t.deepEqual(
    (await run.rows('facts.csv')).map((row) => row.indexable + row.canonical),
    ['true', 'true', 'true'],
  );
});

test.serial('what a limit leaves out is one group', async (t) => {
  const site = await serve(t, (path) =>
    /^.\d*$/.test(path) ? page(named(...[1, 2, 3, 4, 5].map((at) => `${path}${at}`))) : undefined,
  );
  const { stdout } = await cli(t, ['check', site.url(), '--max-pages', '15']);
  t.is(stdout.match(/^warning unchecked/gm).length, 1);
});

test.serial('facts.csv is the sheet of all pages, and counts the words of the content', async (t) => {
  const bodies = { index: 'Welcome.', a: 'Just one short sentence.', b: 'Other words.' };
  for (const [before, after] of [
    [`<nav>${prose(1)}</nav><main>`, `</main><footer>${prose(2)}`],
    [`<div>${prose(1)}</div><p>`, `</p><div>${prose(2)}`],
  ]) {
    const files = Object.entries(bodies).map(([name, body]) => [
      `site/${name}.html`,
      `<title>${name}</title>${before}${body}${after}${linking('a', 'b')}`,
    ]);
    const rows = await (await check(t, ['site', '--write', 'facts'], { files: Object.fromEntries(files) })).rows(
      'facts.csv',
    );
    t.is(Object.keys(rows[0]).slice(8).join(), 'bytes,status,depth,title,inlinks,pagerank');
    t.like(rows[0], { words: '4', status: '200', depth: '1', title: 'a', inlinks: '2' });
  }
});

test.serial('notices are counted, and fail only by name', async (t) => {
  const hubs = Array.from({ length: 20 }, (_, at) => `/${at}`);
  const routes = {
    '/': page(named(...hubs, '/moved', '/long', '/thin', '/d1', '/once')),
    ...Object.fromEntries(hubs.map((path) => [path, page(named('/', '/long', '/thin', '/d1', ...hubs))])),
    '/moved': redirect('/0', 301),
    '/long': page(
      '<h1>Again</h1><img alt src=/big><img alt src=/small.png><a href=/0>Click here</a><a href=/1 aria-label="Prices">more</a>',
      { title: 'x'.repeat(71), description: 'y'.repeat(161) },
    ),
    '/big': reply(200, { 'content-type': 'image/png', 'content-length': 201_000 }, Buffer.alloc(201_000)),
    '/small.png': reply(200, { 'content-type': 'image/png' }, 'png'),
    '/thin': page('', { text: prose(1, 40) }),
    '/once': html(page()),
    ...Object.fromEntries(
      [1, 2, 3, 4, 5].map((at) => [`/d${at}`, page(named(`/d${at - 1 || 1}`, `/d${Math.min(at + 1, 5)}`))]),
    ),
  };
  const site = await serve(t, routes);
  const run = await check(t, [site.url(), '--fail-on', 'warning'], { origin: site.url('') });
  t.deepEqual([run.status, run.found], [0, []]);
  t.deepEqual(run.notices, [
    'deep-page /d5',
    'few-inlinks /d5',
    'few-inlinks /once',
    'heavy-image /long /big',
    'long-description /long',
    'long-title /long',
    'redirected-link / /moved',
    'several-h1 /long',
    'thin-page /thin',
    'vague-anchor /long /0',
  ]);
  t.deepEqual(
    [...new Set(run.notices.map((line) => line.split(' ')[0]))],
    FINDING_KINDS.filter((kind) => severityOf(kind) === 'notice').sort(),
  );
  const failed = await cli(t, ['check', site.url(), '--fail-on', 'thin-page']);
  t.deepEqual([failed.status, failed.stdout.match(/^notice [\w-]+/gm)], [2, ['notice thin-page']]);
  t.regex(failed.stderr, /0 errors and 0 warnings. Also 10 notices/);
});
