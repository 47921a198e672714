import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { buildIndex, search } from '../../lib/index.js';
import { cli, ROOT, scratch, startCli } from '../support/run.js';
import { redirect, serve, until } from '../support/server.js';
import { sql } from '../support/sql.js';

const bare = (...paths) => paths.map((path) => `<a href="${path}"></a>`).join('');

async function indexed(t, routes, flags = ['--index']) {
  const site = await serve(t, routes);
  const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db', ...flags]);
  const state = join(cwd, 'crawl.db');
  const paths = async (words, options) => (await search(state, words, options)).map(({ url }) => new URL(url).pathname);
  return { site, cwd, state, paths };
}

test.serial('a hit holds every word, and more of it comes first', async (t) => {
  const page = (hellos, worlds) => `<p>${'hello '.repeat(hellos)}${'world '.repeat(worlds)}`;
  const routes = {
    '/': bare('/1'),
    '/1': page(5, 0) + bare('/2'),
    '/2': page(2, 0) + bare('/3'),
    '/3': page(1, 1) + bare('/4', '/5', '/2'),
    '/4': page(0, 10),
    '/5': page(0, 20),
  };
  const { site, cwd, paths } = await indexed(t, routes);
  t.deepEqual(
    [await paths('hello world'), await paths(['HELLO']), await paths('hello', { limit: 1 })],
    [['/3'], ['/1', '/2', '/3'], ['/1']],
  );
  const run = await cli(t, ['search', 'crawl.db', 'hello', 'world', '--json'], { cwd });
  t.like(JSON.parse(run.stdout), [
    { url: site.url('/3'), title: '', snippet: 'hello world', counts: { hello: 1, world: 1 } },
  ]);
  t.regex(
    (await cli(t, ['search', 'crawl.db', 'world', '--limit', '1'], { cwd })).stdout,
    /^http:\S+\/5\n {2}[\d.e-]+ +\n {2}world world.*\n$/,
  );
});

test.serial('titles, anchors, phrases, accents and text without spaces are found', async (t) => {
  const { state, paths } = await indexed(t, {
    '/': `<a href=/old>red</a>${bare('/zh', '/twin', '/copy', '/other')}`,
    '/old': redirect('/page'),
    '/page': `<title>Overview</title>${'Füllwort '.repeat(400)} Crème brûlée in Łódź, καφές`,
    '/other': '<a href=/page>wine</a> brûlée crème',
    '/zh': '我们学习中文搜索',
    '/twin': 'identical',
    '/copy': 'identical',
  });
  for (const words of ['overview red', '"creme brulee"', 'LODZ', 'ΚΑΦΕΣ'])
    t.deepEqual(await paths(words), ['/page'], words);
  t.deepEqual(
    [await paths(['red wine']), await paths('中文'), await paths('文中'), await paths('identical')],
    [[], ['/zh'], [], ['/copy']],
  );
  t.regex((await search(state, 'lodz'))[0].snippet, /^….*Crème brûlée in Łódź/);
});

test.serial('of two equal texts, the page with more rank comes first', async (t) => {
  const { paths } = await indexed(t, { '/': bare('/a', '/b'), '/a': `word${bare('/b')}`, '/b': 'word' });
  t.deepEqual(
    [await paths('word'), await paths('word', { rankWeight: 0 })],
    [
      ['/b', '/a'],
      ['/a', '/b'],
    ],
  );
});

test.serial('a query is text, never syntax', async (t) => {
  const { cwd, state, paths } = await indexed(t, { '/': 'a and c++ foo-bar' });
  const queries = ['"', 'a AND', 'c++', 'foo-bar', '*', 'title:a', "'; DROP TABLE urls; --", 'NEAR(a c)', '', '\0'];
  t.deepEqual(
    await Promise.all(queries.map(async (query) => (await paths([query])).length)),
    [0, 1, 1, 1, 0, 0, 0, 0, 0, 0],
  );
  t.like(await cli(t, ['search', 'crawl.db', '-foo', '"'], { cwd }), { status: 0, stderr: '' });
  const property = fc.asyncProperty(
    fc.array(fc.string({ unit: 'binary', maxLength: 6 }), { maxLength: 3 }),
    async (words) => Array.isArray(await search(state, words)),
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.serial('a second build touches only what changed', async (t) => {
  const routes = { '/': `<a href=/a>old</a>${bare('/b', '/c', '/d')}`, '/a': 'a', '/b': 'b', '/c': 'c', '/d': 'd' };
  const { cwd, state, paths } = await indexed(t, routes, ['--keep-pages']);
  t.deepEqual(
    [await buildIndex(state), await buildIndex(state)],
    [
      { pages: 5, updated: 5, removed: 0 },
      { pages: 5, updated: 0, removed: 0 },
    ],
  );
  Object.assign(routes, { '/': `<a href=/a>new</a>${bare('/b', '/c')}`, '/b': 'edited' });
  t.regex((await cli(t, ['recrawl', 'crawl.db', '--all', '--index'], { cwd })).stderr, /4 pages: 3 updated, 1 removed/);
  t.deepEqual(
    [await paths('old'), (await paths('new')).sort(), await paths('edited'), await paths('d')],
    [[], ['/', '/a'], ['/b'], []],
  );
});

test.serial('a killed build resumes', async (t) => {
  const children = Array.from({ length: 900 }, (_, at) => `/${at}`);
  const { cwd, state } = await indexed(
    t,
    (path) => (path === '/' ? bare(...children) : `${path} ${'<p>word &lt;'.repeat(500)}`),
    ['--keep-pages'],
  );
  const run = startCli(t, ['index', 'crawl.db'], { cwd });
  const count = () => sql(state, 'SELECT count(*) AS pages FROM indexed')[0].pages;
  await until(() => readdirSync(cwd).includes('crawl.db-shm') && count() > 0);
  run.child.kill('SIGKILL');
  await run.done;
  const done = count();
  t.deepEqual(await buildIndex(state), { pages: 901, updated: 901 - done, removed: 0 });
});

test.serial('a state without an index or kept pages gets the command that makes one', async (t) => {
  for (const flags of [[], ['--keep-pages']]) {
    const { cwd, paths } = await indexed(t, { '/': 'word' }, flags);
    const run = await cli(t, ['search', 'crawl.db', 'word'], { cwd });
    t.is(run.status, 1);
    await cli(t, /run: crawlrank (.*)/.exec(run.stderr)[1].split(' '), { cwd });
    t.deepEqual(await paths('word'), ['/']);
  }
});

test('the index in a state of format 1 still answers', async (t) => {
  const cwd = scratch(t, { 'crawl.db': readFileSync(join(ROOT, 'test/store/fixtures/format-1.db')) });
  t.like(await search(join(cwd, 'crawl.db'), 'coffee cafe'), [{ url: 'http://a.test/new', title: '=New' }]);
});
