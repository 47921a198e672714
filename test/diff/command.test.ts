import { join } from 'node:path';
import test from 'ava';
import { parseString } from 'fast-csv';
import { parsePrefixes, UrlMap } from '../../lib/products/diff/url-map.js';
import { cli, ROOT, scratch, startCli } from '../support/run.js';
import { linking, redirect, reply, serve } from '../support/server.js';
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
  '/old': redirect('/between', 301),
  '/between': redirect('/moved'),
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
    '/a': redirect('/a2'),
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
      '/b moved /b > /',
      '/broken gone 200 > redirects to /missing: 404',
      '/loop gone 200 > redirect-loop',
    ],
  );
});

test.serial('with the rows as seeds, the new crawl learns that an unlinked page has moved', async (t) => {
  const { crawl, diff } = await changingSite(t);
  const old = await crawl({ '/': linking('/a'), '/a': '' });
  const now = await crawl({ '/': linking('/b'), '/a': redirect('/b'), '/b': '' });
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
    '/b': redirect(`${liveUrl}c`),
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
