import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { parseString } from 'fast-csv';
import { parsePrefixes, UrlMap } from '../../lib/products/diff/url-map.js';
import { cli, ROOT, scratch, startCli } from '../support/run.js';
import { linking, redirect, reply, serve } from '../support/server.js';
import { prose } from '../support/sites.js';
import { stateKinds } from '../support/states.js';

const [sqlite, postgres] = stateKinds();
const canonical = (href) => `<link rel="canonical" href="${href}">`;
const NOINDEX = '<meta name="robots" content="noindex">';
const words = (word) => `<p>${Array.from({ length: 20 }, (_, at) => word + at).join(' ')}</p>`;

/** A site whose routes each crawl sets anew. */
async function changingSite(t) {
  let routes;
  const site = await serve(t, (path) => routes[path]);
  async function crawl(next, flags = [], { kind = sqlite, host } = {}) {
    routes = next;
    const state = kind.fresh(scratch(t));
    const run = await cli(t, [site.url('/', host), '--state', state, '--offline', ...site.flags, ...flags]);
    t.is(run.status, 0, run.stderr);
    return state;
  }
  async function diff(...args) {
    const run = await cli(t, ['diff', ...args]);
    const rows = await parseString(run.stdout.replaceAll(site.url(''), ''), { headers: true }).toArray();
    const lines = rows.map(({ url, change, before, after }) => `${url} ${change} ${before} > ${after}`);
    return { ...run, rows, lines, of: (change) => rows.filter((row) => row.change === change).map(({ url }) => url) };
  }
  return { ...site, crawl, diff };
}

const home = (...paths) => `${words('home')}<nav>${linking(...paths)}</nav>`;
const SHARED = ['/same', '/title', '/canonical', '/hidden', '/text', '/gone', '/old'];
const BEFORE = {
  '/': home(...SHARED, '/unlinked'),
  '/same': `<script>1</script>${words('same')}`,
  '/title': `<title>Old</title>${words('title')}`,
  '/canonical': canonical('/canonical') + words('canonical'),
  '/hidden': words('hidden'),
  '/text': words('text'),
  '/gone': '',
  '/unlinked': '',
  '/old': canonical('/old') + words('moved'),
};
const AFTER = {
  ...BEFORE,
  '/': home(...SHARED, '/fresh'),
  '/same': `<script>2</script>${words('same')}`,
  '/title': `<title>=1+1</title>${words('title')}`,
  '/canonical': canonical('/same') + words('canonical'),
  '/hidden': NOINDEX + words('hidden'),
  '/text': 'all lost',
  '/gone': reply(410),
  '/old': redirect('/moved', 301),
  '/moved': canonical('/moved') + words('moved'),
  '/fresh': '',
};

for (const [first, second] of [
  [sqlite, sqlite],
  [sqlite, postgres],
  [postgres, sqlite],
  [postgres, postgres],
]) {
  (first === postgres ? first : second).test(
    `each change is listed, from ${first.name} to ${second.name}`,
    async (t) => {
      const { crawl, diff } = await changingSite(t);
      const old = await crawl(BEFORE, ['--audit'], { kind: first });
      const run = await diff(old, await crawl(AFTER, ['--audit'], { kind: second }));
      t.is(run.status, 0, run.stderr);
      t.true(run.stdout.startsWith('url,change,before,after,pagerank\n'));
      t.deepEqual(
        run.lines.filter((line) => !line.includes(' title ')),
        [
          '/fresh new  > 200',
          '/canonical canonical /canonical > /same',
          '/canonical indexable true > false',
          '/gone gone 200 > 410',
          '/hidden indexable true > false',
          '/old moved /old > /moved',
          '/text content 20 words > 2 words',
          '/unlinked gone 200 > not requested',
        ],
      );
      t.true(run.lines.includes("/title title Old > '=1+1"));
      t.regex(run.stderr, /never asked for 1 gone page/);
      t.notRegex(run.stderr, /partial|differ|sesame/);
      t.like(await diff(old, old, '--fail-on', 'new,gone,rank'), { status: 0, lines: [] });
    },
  );
}

test.serial('rows come by rank, and --fail-on holds as a flag, in a config file and without a reader', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const old = await crawl({ '/': linking('/a', '/z'), '/a': linking('/z'), '/z': '' });
  const now = await crawl({ '/': linking('/a', '/z', '/n'), '/n': '' });
  const run = await diff(old, now, '--fail-on', 'gone', '--quiet');
  t.deepEqual([run.status, run.stderr], [2, 'crawlrank: --fail-on: 2 gone\n']);
  t.deepEqual([...new Set(run.rows.map(({ url }) => url))], ['/n', '/z', '/a', '/']);
  t.is((await diff(old, now, '--fail-on', 'title,moved')).status, 0);
  const config = join(scratch(t, { 'c.json': '{ "failOn": ["new"], "maxPages": 1 }' }), 'c.json');
  t.is((await diff(old, now, '--config', config)).status, 2);
  const unread = startCli(t, ['diff', old, now, '--fail-on', 'gone']);
  unread.child.stdout.destroy();
  t.is((await unread.done).status, 2);
});

test.serial('rank fires for lost links, but not for growth or for other ranking options', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const star = (count, leaf = linking('/')) => {
    const paths = Array.from({ length: count }, (_, at) => `/${at}`);
    return { '/': linking(...paths), ...Object.fromEntries(paths.map((path) => [path, leaf])) };
  };
  const [small, large] = [await crawl(star(10), ['--damping', '0.1']), await crawl(star(300))];
  const grown = await diff(small, large);
  t.deepEqual([grown.of('rank'), grown.of('new').length], [[], 290]);
  t.deepEqual((await diff(large, small, '--damping', '0.85')).of('rank'), []);
  t.deepEqual((await diff(small, await crawl(star(10)))).lines, []);
  const favoured = await crawl(star(10, linking('/', '/0')));
  t.true((await diff(favoured, await crawl(star(10)))).of('rank').includes('/0'));
});

test.serial('a moved page is compared with its successor, unless it was merged into another', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const links = linking('/a', '/b', '/loop', '/broken', '/%7Ec');
  const old = await crawl({
    '/': links,
    '/a': '<title>A</title>',
    '/b': '<title>B</title>',
    '/loop': '',
    '/broken': '',
    '/%7Ec': '',
  });
  const now = await crawl({
    '/': links.replace('%7E', '~'),
    '/a': redirect('/a2', 308),
    '/a2': '<title>Untitled</title>',
    '/b': redirect('/'),
    '/loop': redirect('/loop'),
    '/broken': redirect('/missing'),
    '/~c': '',
  });
  t.deepEqual(
    (await diff(old, now)).lines.filter((line) => !/ (?:rank|content) /.test(line)),
    [
      '/a moved /a > /a2',
      '/a title A > Untitled',
      '/b bad-move /b > temporary (302), other content: /',
      '/broken gone 200 > redirects to /missing: 404',
      '/loop gone 200 > redirect-loop',
    ],
  );
});

test.serial('with the rows as seeds, the new crawl learns that an unlinked page has moved', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const old = await crawl({ '/': linking('/a'), '/a': '' });
  const now = await crawl({ '/': linking('/b'), '/a': redirect('/b', 301), '/b': '' });
  const first = await diff(old, now);
  t.deepEqual(['gone', 'new'].map(first.of), [['/a'], ['/b']]);
  await cli(t, ['--seeds', 'diff.csv', '--state', now], { files: { 'diff.csv': first.stdout } });
  t.deepEqual(['gone', 'new', 'moved'].map((await diff(old, now)).of), [[], [], ['/a']]);
});

test.serial('--map holds a staging site against the live one, either way round', async (t) => {
  const { crawl, diff, url } = await changingSite(t);
  const [liveUrl, stagingUrl] = [url('/', 'live.test'), url('/', 'staging.test')];
  const routes = {
    '/': canonical(liveUrl) + home('/a', '/b'),
    '/a': canonical(`${liveUrl}a`) + words('a'),
    '/b': words('b'),
  };
  const live = await crawl(routes, ['--audit'], { host: 'live.test' });
  const staging = await crawl(routes, ['--audit'], { host: 'staging.test' });
  t.regex((await diff(live, staging)).stderr, /no page in common.*--map/);
  const map = ['--map', `${liveUrl}=${stagingUrl}`];
  const forth = await diff(live, staging, ...map, '--map', 'http://typo.test=http://b.test');
  t.deepEqual(forth.lines, []);
  t.regex(forth.stderr, /no page of .* starts with http:..typo.test[^]*still canonical on 2 pages/);
  t.deepEqual((await diff(staging, live, '--map', `${stagingUrl}=${liveUrl}`)).lines, []);

  const changed = {
    '/': home('/a', '/b', '/c'),
    '/a': NOINDEX + routes['/a'],
    '/b': redirect(`${liveUrl}c`, 301),
    '/c': words('b'),
  };
  const release = await diff(
    live,
    await crawl({ ...routes, ...changed }, ['--audit'], { host: 'staging.test' }),
    ...map,
  );
  t.deepEqual(['indexable', 'moved', 'new'].map(release.of), [[`${stagingUrl}a`], [`${stagingUrl}b`], []]);
});

test('the longest prefix wins, and a prefix may hold a query', (t) => {
  const texts = ['http://a.test=http://b.test/docs', 'http://a.test/p?id==http://b.test/post/'];
  const map = new UrlMap(texts.map(parsePrefixes));
  t.deepEqual(
    ['http://a.test/x', 'http://a.test/p?id=1', 'http://a.test.other/'].map((url) => map.apply(url)),
    ['http://b.test/docs/x', 'http://b.test/post/1', 'http://a.test.other/'],
  );
});

test.serial('a crawl that was cut short, lost URLs or had other rules says so', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const routes = { '/': linking('/a'), '/a': linking('/b'), '/b': '' };
  const whole = await crawl(routes, ['--max-depth', '2']);
  const limited = await diff(whole, await crawl(routes, ['--max-pages', '1']), '--quiet', '--fail-on', 'title');
  t.regex(limited.stderr, /^.* is partial \(1 URL still waiting\): pages listed as gone.*\n$/);
  const shallow = await diff(await crawl(routes, ['--max-depth', '1', '--ignore-query']), whole);
  t.regex(shallow.stderr, /differ in --ignore-query.*\n.*\(1 URL past --max-depth 1\): pages listed as new.*\n$/);
  const refused = await crawl({ ...routes, '/b': reply(429) }, ['--retries', '0', '--patience', '0']);
  t.regex((await diff(whole, refused)).stderr, /partial \(1 URL lost/);
});

test('old formats are compared without facts, and bad input is refused', async (t) => {
  const [plain, audited] = [1, 5].map((format) => join(ROOT, `test/store/fixtures/format-${format}.db`));
  const run = await cli(t, ['diff', plain, audited]);
  t.is(run.status, 0);
  t.regex(run.stdout, /^http:..a.test.,content,[\da-f]{12},[\da-f]{12},/m);
  t.regex(run.stderr, /format-1.db: crawled without --audit, so canonical and indexable are not compared/);
  for (const [args, message] of [
    [[plain], /expected two states/],
    [[plain, 'absent.db'], /absent.db: no such file/],
    [[audited, plain, '--fail-on', 'indexable'], /format-1.db: it lacks .*--audit/],
    [[plain, plain, '--fail-on', 'error'], /--fail-on: expected new, gone/],
    [[plain, plain, '--map', 'a=b'], /--map: expected two URL prefixes/],
  ]) {
    const refused = await cli(t, ['diff', ...args]);
    t.like(refused, { status: 1, stdout: '' });
    t.regex(refused.stderr, message);
  }
});

const post = (name, edit = '') => `<title>${name}</title><main><h1>${name}</h1>${words(name)}<p>${edit}</p></main>`;
const refresh = (to, seconds = 0) => `<title>${to}</title><meta http-equiv="refresh" content="${seconds}; url=${to}">`;

for (const flags of [[], ['--audit']]) {
  test.serial(`a move is good only if it is permanent, direct and to the same content, with [${flags}]`, async (t) => {
    const { crawl, diff } = await changingSite(t);
    const names = ['home', 'hops', 'alias', 'slow', 'fine'];
    const links = home(...names.map((name) => `/old/${name}`));
    const old = await crawl(
      { '/': links, ...Object.fromEntries(names.map((name) => [`/old/${name}`, post(`${name}x`)])) },
      flags,
    );
    const now = await crawl(
      {
        '/': links,
        '/old/home': redirect('/', 301),
        '/old/hops': redirect('/between', 301),
        '/between': redirect('/new/hops', 301),
        '/old/alias': refresh('/new/alias'),
        '/old/slow': redirect('/new/slow', 307),
        '/old/fine': redirect('/new/fine', 301),
        ...Object.fromEntries(names.slice(1).map((name) => [`/new/${name}`, post(`${name}x`)])),
      },
      flags,
    );
    const run = await diff(old, now, '--fail-on', 'gone');
    t.deepEqual(run.lines.filter((line) => !line.includes(' rank ')).sort(), [
      '/old/alias moved /old/alias > /new/alias',
      '/old/fine moved /old/fine > /new/fine',
      '/old/home bad-move /old/home > other content: /',
      '/old/hops bad-move /old/hops > 2 hops: /new/hops',
      '/old/slow bad-move /old/slow > temporary (307): /new/slow',
    ]);
    t.is(run.status, 2);
    t.regex(run.stderr, /82\.9% of the old rank arrives .* Lost: 17\.1% on pages that redirect to other content/);
    const without = await diff(old, now, '--fail-on', 'gone', '--exclude', 'home$');
    t.deepEqual([without.status, without.of('bad-move').sort()], [0, ['/old/hops', '/old/slow']]);
  });
}

test.serial('an edit of one word is a change, and a new sidebar is none', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const paths = ['/a', '/b', '/c', '/d'];
  const site = (news, fee) => {
    const sidebar = `<div class=side>${news.map((item) => `<p>${item} happened</p>`).join('')}${linking(...paths)}</div>`;
    const body = (path) => `<div><p>${prose(path.charCodeAt(1), 3000)} fee ${path === '/b_' ? fee : 100}</p></div>`;
    return Object.fromEntries(['/', ...paths].map((path) => [path, sidebar + body(`${path}_`) + sidebar]));
  };
  const run = await diff(
    await crawl(site(['One'], 100), ['--audit']),
    await crawl(site(['Two', 'Three'], 900), ['--audit']),
  );
  t.deepEqual(run.lines, ['/b content 3,002 words > 3,002 words']);
});

for (const kind of [sqlite, postgres]) {
  kind.test('lost pages are paired by content, and --verify tests the redirects', async (t) => {
    const { crawl, diff, log, url } = await changingSite(t);
    const numbers = [...Array(12).keys()];
    const text = (at) => `<p>${prose(at + 1, 80)}</p><p>${prose(99, 40)}</p>`;
    const oldPath = (at) => (at === 1 ? '/?p=1' : `/2020/post-${at}`);
    const old = await crawl(
      {
        '/': home(...numbers.map(oldPath)),
        ...Object.fromEntries(
          numbers.map((at) => [oldPath(at), `<title>Post ${at}</title>${text(at)}<div>${prose(77, 90)}</div>`]),
        ),
      },
      ['--audit'],
    );
    const kept = numbers.slice(1);
    const routes = {
      '/': home(...kept.map((at) => `/n/${at * 7}`), '/n/post-0'),
      '/n/post-0': `<title>Else</title>${words('else')}`,
      ...Object.fromEntries(kept.map((at) => [`/n/${at * 7}`, `<title><b>Story</title><main>${text(at)}</main>`])),
    };
    const now = await crawl(routes, ['--audit'], { kind });
    const cwd = scratch(t, { 'own/_redirects': '/mine /yours' });
    const run = await cli(t, ['diff', old, now, '--write', 'redirects,report', '--out', 'out'], { cwd });
    const pairs = (await run.rows('out/redirects.csv')).map((row) => `${row.old} ${row.new}`.replaceAll(url(''), ''));
    t.deepEqual(pairs.sort(), numbers.map((at) => `${oldPath(at)} ${at === 0 ? '' : `/n/${at * 7}`}`).sort());
    t.regex(run.read('out/_redirects'), /^# .*\n\/ p=1 \/n\/7 301!\n\/2020\/post-10 \/n\/70 301\n/);
    t.regex(run.read('out/report.html'), /<h2>Gone \(12\)<\/h2>[^]*no new page fits/);
    const refused = await cli(t, ['diff', old, now, '--write', 'redirects', '--out', 'own'], { cwd });
    t.deepEqual([refused.status, refused.read('own/_redirects')], [1, '/mine /yours']);

    for (const at of kept) routes[oldPath(at)] = redirect(`/n/${at * 7}`, 301);
    routes[oldPath(2)] = routes['/'];
    log.length = 0;
    const verified = await diff(old, now, '--verify');
    t.deepEqual(
      verified.lines.filter((line) => line.includes(' gone ')),
      ['/2020/post-0 gone 200 > 404', '/2020/post-2 gone 200 > soft-404'],
    );
    t.deepEqual([verified.of('moved').length, log.filter(({ path }) => path.startsWith('/n/'))], [10, []]);
    t.is((await diff(old, now)).stdout, verified.stdout);
    const before = run.read('out/_redirects');
    await cli(t, ['diff', old, now, '--write', 'redirects', '--out', 'out'], { cwd });
    t.is(run.read('out/_redirects'), before);
    t.is((await (await cli(t, ['export', now])).rows('pages.csv')).length, 13);
  });
}

test('--verify reads a folder as it is now, whatever its crawl holds', async (t) => {
  const cwd = scratch(t, {
    'old/index.html': home('/a.html', '/b.html', '/c.html'),
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`old/${name}.html`, words(name)])),
    'new/index.html': home('/a/', '/b/', '/b.html', '/c.html'),
    'new/a/index.html': words('a'),
    'new/b/index.html': words('b'),
    'new/c.html': words('c'),
  });
  for (const name of ['old', 'new']) await cli(t, [name, '--audit', '--state', `${name}.db`], { cwd });
  async function gone() {
    const { stdout } = await cli(t, ['diff', 'old.db', 'new.db', '--verify'], { cwd });
    return Array.from(stdout.matchAll(/localhost(\S*?),gone/g), ([, path]) => path).sort();
  }
  t.deepEqual(await gone(), ['/a.html', '/b.html']);
  writeFileSync(join(cwd, 'new/_redirects'), '/a.html /a/ 301\n/b.html /b/ 301\n');
  t.deepEqual(await gone(), []);
  for (const path of ['new/a/index.html', 'new/c.html']) rmSync(join(cwd, path));
  t.deepEqual(await gone(), ['/a.html', '/c.html']);

  // What --verify saw of a crawled page must not outlive that page.
  writeFileSync(join(cwd, 'new/c.html'), words('c'));
  t.deepEqual(await gone(), ['/a.html']);
  rmSync(join(cwd, 'new/c.html'));
  writeFileSync(join(cwd, 'new/index.html'), home('/b/'));
  await cli(t, ['recrawl', 'new.db', '--all', '--accept-losses'], { cwd });
  t.regex((await cli(t, ['diff', 'old.db', 'new.db'], { cwd })).stdout, /c\.html,gone/);
});
