import { join } from 'node:path';
import test from 'ava';
import sax from 'sax';
import { cli, crawled, ending, scratch, BIN, start } from '../support/run.js';
import { closedPort, gaps, html, linking, redirect, reply, serve, text } from '../support/server.js';
import { sql } from '../support/sql.js';
import { serveTls } from '../support/tls.js';

const local = (site, content) => content.replaceAll(site.url(''), '');

test.serial('the tree has each page once, at its depth, under the parent that sorts first', async (t) => {
  const site = await serve(t, {
    '/': redirect('/home'),
    '/home': `<title>"Home"</title>${linking('/b', '/a', '/gone')}`,
    '/a': linking('/old', '/b'),
    '/b': linking('/c'),
    '/old': redirect('/c'),
    '/c': '',
    '/other': '',
  });
  const run = await cli(t, [site.url('/other'), site.url(), '--write', 'tree']);
  const node = (url, children = [], title = '') => ({ url, title, children });
  t.deepEqual(JSON.parse(local(site, run.read('tree.json'))), [
    node('/home', [node('/a', [node('/c')]), node('/b')], '"Home"'),
    node('/other'),
  ]);
  t.is(local(site, run.read('tree.txt')), '/home  "Home"\n  /a\n    /c\n  /b\n/other\n');
});

test.serial('a deep chain of pages does not overflow the stack', async (t) => {
  // This is as hard as 10,000 pages are with the usual stack.
  const smallStack = ['--stack-size=148'];
  const site = await serve(t, (path) => (Number(path.slice(1)) < 1499 ? linking(`/${Number(path.slice(1)) + 1}`) : ''));
  const run = await start(t, process.execPath, [
    ...smallStack,
    BIN,
    site.url('/0'),
    '--follow-traps',
    '--write',
    'tree,report',
  ]).done;
  let depth = 0;
  for (let nodes = JSON.parse(run.read('tree.json')); nodes.length > 0; nodes = nodes[0].children) depth++;
  t.deepEqual([run.status, depth], [0, 1500]);
  t.regex(run.read('tree.txt').slice(-200), /\[1499\] http\S+\/1499\n$/);
});

test.serial('the GraphML file is XML that holds the ranked domains', async (t) => {
  const site = await serve(t, { '/': linking('http://a&amp;b.test/') });
  const tags = [];
  const parser = Object.assign(sax.parser(true), { onopentag: (tag) => tags.push(tag) });
  parser.write((await cli(t, [site.url(), '--write', 'graphml'])).read('domains.graphml')).close();
  const home = `127.0.0.1:${site.port}`;
  t.deepEqual(
    tags.filter(({ name }) => name === 'node' || name === 'edge').map(({ attributes }) => ({ ...attributes })),
    [{ id: home }, { id: 'a&b.test' }, { source: home, target: 'a&b.test' }],
  );
});

test.serial('every source of a broken target gets a row, and a blocked target none', async (t) => {
  const site = await serve(t, {
    '/': `<a href=/gone>=Gone</a>${linking('/p', '/401', '/403', '/round')}`,
    '/p': '<a href=/old>Old</a>',
    '/old': redirect('/gone'),
    '/round': redirect('/loop'),
    '/loop': redirect('/loop'),
    '/401': reply(401),
    '/403': reply(403),
  });
  const run = await cli(t, [site.url(), '--write', 'broken', '--fail-on-broken']);
  t.is(
    local(site, run.read('broken_links.csv')),
    "target,status,reason,source,text\n/gone,404,http-status,/,'=Gone\n/gone,404,http-status,/p,Old\n/loop,302,redirect-loop,/,link\n",
  );
  t.is(run.status, 2);
  t.regex(run.stderr, /2 broken targets[^]*\/gone: status 404, linked from/);
  t.is((await cli(t, [site.url(), '--fail-on-broken', '--exclude', 'gone|round'])).status, 0);
  t.is((await cli(t, [site.url('/gone'), '--fail-on-broken'])).status, 2);
});

test.serial(
  'a check costs a HEAD, then a GET where that failed, and keeps to robots.txt, the pace and the guard',
  async (t) => {
    const targets = ['/good', '/no-head', '/gone', '/moved', '/secret'];
    const site = await serve(t, {
      'a.test/': linking(
        '/unfetched',
        ...targets.map((path) => `http://b.test:PORT${path}`),
        `http://127.0.0.1:${await closedPort()}/inner`,
      ),
      'b.test/robots.txt': text('User-agent: *\nDisallow: /secret\nCrawl-delay: 0.05'),
      '/good': html(linking('/never')),
      '/no-head': (request, response) =>
        reply(request.method === 'HEAD' ? 501 : 200, { 'content-type': 'video/mp4' })(request, response),
      '/moved': redirect('/landing'),
      '/landing': '',
    });
    const pages = await crawled(site.url('/', 'a.test'), { checkLinks: true, resolve: site.resolve, maxPages: 1 });
    const checked = ['checked', 200, null];
    t.deepEqual(
      [...targets, '/inner'].map((path) => ending(pages[path])),
      [
        checked,
        checked,
        ['failed', 404, 'http-status'],
        checked,
        ['skipped', null, 'robots'],
        ['skipped', null, 'private-address'],
      ],
    );
    const log = site.log.filter(({ host }) => host === 'b.test');
    t.deepEqual(log.map(({ method, path }) => `${path} ${method}`).sort(), [
      '/gone GET',
      '/gone HEAD',
      '/good HEAD',
      '/landing HEAD',
      '/moved HEAD',
      '/no-head GET',
      '/no-head HEAD',
      '/robots.txt GET',
    ]);
    t.true(Math.min(...gaps(log)) >= 50);
  },
);

test.serial('a state keeps the checks, and a recrawl makes them again', async (t) => {
  const routes = { 'a.test/': linking('http://b.test:PORT/x', 'http://b.test:PORT/y'), '/x': '' };
  const site = await serve(t, routes);
  const args = [site.url('/', 'a.test'), ...site.flags, '--check-links', '--write', 'broken'];
  const cwd = scratch(t);
  const [live, stored] = [await cli(t, args), await cli(t, [...args, '--state', 'a.db'], { cwd })];
  const requests = site.log.length;
  await cli(t, [...args, '--state', 'a.db'], { cwd });
  for (const file of ['pages.csv', 'broken_links.csv']) t.is(stored.read(file), live.read(file));
  t.deepEqual(
    [site.log.length, sql(join(cwd, 'a.db'), 'SELECT outcome FROM pages ORDER BY url').map((row) => row.outcome)],
    [requests, ['ok', 'checked', 'failed']],
  );
  routes['/y'] = '';
  t.is((await cli(t, ['recrawl', 'a.db', '--fail-on-broken'], { cwd })).status, 0);
});

test.serial('why gives the chain and the shares of a page, and the very rule that kept a URL out', async (t) => {
  const site = await serve(t, {
    '/robots.txt': text('User-agent: *\n\nDisallow: /sec*t'),
    '/': `<a href=/old>First</a>${linking('/secret', '/skip.pdf', 'http://b.test/', '/gone', '/a/a/a/a/a/a/a/a')}`,
    '/old': redirect('/mid'),
    '/mid': '<a href=/end>Second</a>',
    '/end': `<title>End</title>${linking('/deep')}`,
  });
  const cwd = scratch(t);
  const why = async (url, state = 'a.db') =>
    local(site, (await cli(t, ['why', state, url.startsWith('/') ? site.url(url) : url], { cwd })).stdout);
  await cli(t, [site.url(), '--state', 'a.db', '--max-depth', '2', '--exclude', '\\.pdf$', '--tolerance', '1e-12'], {
    cwd,
  });
  // At the fixed point the scores are as 1 : 1.85 : 2.5725, so the middle page gives 0.85 × 1.85 / 2.5725.
  t.regex(
    await why('/end'),
    /at depth 2.*ranks 1 of 3[^]*\/ {2}\(seed\)\n {2}-> \/mid {2}"First"\n {2}-> \/end {2}"Second"[^]* 61.1% {2}\/mid\n/,
  );
  const rules = {
    '/secret': 'line 3: Disallow: /sec*t',
    '/skip.pdf': '--exclude \\.pdf$',
    'b.test': 'outside --scope domain',
    '/deep': 'depth 3, past --max-depth 2',
    '/gone': 'status 404',
    '/old': 'redirects to /mid',
    '/a/a/a/a/a/a/a/a': 'more than 6 times',
    '/unknown': 'nothing links to it',
  };
  for (const [url, rule] of Object.entries(rules)) t.true((await why(url)).includes(rule), `${url}: ${rule}`);
  await cli(t, [site.url(), '--state', 'b.db', '--max-pages', '1'], { cwd });
  t.regex(await why('/old', 'b.db'), /reached --max-pages 1[^]*Linked from:\n {2}\/ {2}"First"/);
});

test.serial("a path that only ends as Cloudflare's stand-in for mail does is broken, in both lists", async (t) => {
  const site = await serve(t, { '/': linking('/docs/cdn-cgi/l/email-protection') });
  const { read } = await cli(t, [site.url(), '--write', 'broken,findings']);
  t.regex(read('broken_links.csv'), /email-protection,404/);
  t.regex(read('findings.csv'), /broken-link,.*email-protection/);
});

test.serial('what stops only a crawler is no broken link', async (t) => {
  const secure = await serveTls(t, { '/': '' }, { lacksIntermediate: true });
  const outside = ['/999', '/challenge', '/cdn-cgi/l/email-protection#0a1b'].map((path) => `http://b.test:PORT${path}`);
  const site = await serve(t, {
    '/': linking(...outside, '/cdn-cgi/l/email-protection', secure.url()),
    '/999': reply(999),
    '/challenge': reply(503, { 'cf-mitigated': 'challenge' }),
  });
  const flags = ['--check-links', '--fail-on-broken', '--write', 'broken', ...site.flags, ...secure.flags];
  const run = await cli(t, [site.url(), ...flags], { env: secure.env });
  t.deepEqual([run.status, await run.rows('broken_links.csv')], [0, []]);
  t.regex(run.read('pages.csv'), /challenge,skipped,503,.*,bot-challenge\n[^]*,missing-intermediate\n/);
});
