import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { buildIndex, search } from '../../lib/index.js';
import { cli, ROOT, scratch, startCli } from '../support/run.js';
import { redirect, serve, until } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const bare = (...paths) => paths.map((path) => `<a href="${path}"></a>`).join('');

async function indexed(t, kind, routes, flags = ['--index']) {
  const site = await serve(t, routes);
  const cwd = scratch(t);
  const state = kind.fresh(cwd);
  await cli(t, [site.url(), '--state', state, ...flags], { cwd });
  const paths = async (words, options) => (await search(state, words, options)).map(({ url }) => new URL(url).pathname);
  return { site, cwd, state, paths };
}

for (const kind of stateKinds()) {
  kind.test('a search that has ended does not keep a writer out', async (t) => {
    const { cwd, state, paths } = await indexed(t, kind, { '/': 'hello' });
    for (let searches = 0; searches < 3; searches++) t.deepEqual(await paths('hello'), ['/']);
    t.like(await cli(t, ['recrawl', state, '--all', '--quiet'], { cwd }), { status: 0, stderr: '' });
  });

  kind.test('a hit holds every word, and more of it comes first', async (t) => {
    const page = (hellos, worlds) => `<p>${'hello '.repeat(hellos)}${'world '.repeat(worlds)}`;
    const routes = {
      '/': bare('/1'),
      '/1': page(5, 0) + bare('/2'),
      '/2': page(2, 0) + bare('/3'),
      '/3': page(1, 1) + bare('/4', '/5', '/2'),
      '/4': page(0, 10),
      '/5': page(0, 20),
    };
    const { site, cwd, state, paths } = await indexed(t, kind, routes);
    t.deepEqual(
      [await paths('hello world'), await paths(['HELLO']), await paths('hello', { limit: 1 })],
      [['/3'], ['/1', '/2', '/3'], ['/1']],
    );
    const run = await cli(t, ['search', state, 'hello', 'world', '--json'], { cwd });
    t.like(JSON.parse(run.stdout), [
      { url: site.url('/3'), title: '', snippet: 'hello world', counts: { hello: 1, world: 1 } },
    ]);
    t.regex(
      (await cli(t, ['search', state, 'world', '--limit', '1'], { cwd })).stdout,
      /^http:\S+\/5\n {2}[\d.e-]+ +\n {2}world world.*\n$/,
    );
  });

  kind.test('titles, anchors, phrases, accents and text without spaces are found', async (t) => {
    const { state, paths } = await indexed(t, kind, {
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

  kind.test('of two equal texts, the page with more rank comes first', async (t) => {
    const { paths } = await indexed(t, kind, { '/': bare('/a', '/b'), '/a': `word${bare('/b')}`, '/b': 'word' });
    t.deepEqual(
      [await paths('word'), await paths('word', { rankWeight: 0 })],
      [
        ['/b', '/a'],
        ['/a', '/b'],
      ],
    );
  });

  kind.test('a query is text, never syntax', async (t) => {
    const { cwd, state, paths } = await indexed(t, kind, { '/': 'a and c++ foo-bar' });
    const queries = ['"', 'a AND', 'c++', 'foo-bar', '*', 'title:a', "'; DROP TABLE urls; --", 'NEAR(a c)', '', '\0'];
    t.deepEqual(
      await Promise.all(queries.map(async (query) => (await paths([query])).length)),
      [0, 1, 1, 1, 0, 0, 0, 0, 0, 0],
    );
    t.like(await cli(t, ['search', state, '-foo', '"'], { cwd }), { status: 0, stderr: '' });
    const property = fc.asyncProperty(
      fc.array(fc.string({ unit: 'binary', maxLength: 6 }), { maxLength: 3 }),
      async (words) => Array.isArray(await search(state, words)),
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  kind.test('a second build touches only what changed', async (t) => {
    const routes = { '/': `<a href=/a>old</a>${bare('/b', '/c', '/d')}`, '/a': 'a', '/b': 'b', '/c': 'c', '/d': 'd' };
    const { cwd, state, paths } = await indexed(t, kind, routes, ['--keep-pages']);
    t.deepEqual(
      [await buildIndex(state), await buildIndex(state)],
      [
        { pages: 5, updated: 5, removed: 0 },
        { pages: 5, updated: 0, removed: 0 },
      ],
    );
    Object.assign(routes, { '/': `<a href=/a>new</a>${bare('/b', '/c')}`, '/b': 'edited' });
    t.regex((await cli(t, ['recrawl', state, '--all', '--index'], { cwd })).stderr, /4 pages: 3 updated, 1 removed/);
    t.deepEqual(
      [await paths('old'), (await paths('new')).sort(), await paths('edited'), await paths('d')],
      [[], ['/', '/a'], ['/b'], []],
    );
  });

  kind.test('a killed build resumes', async (t) => {
    const children = Array.from({ length: 400 }, (_, at) => `/${at}`);
    const { cwd, state } = await indexed(
      t,
      kind,
      (path) => (path === '/' ? bare(...children) : `${path} ${'<p>word &lt;'.repeat(40)}`),
      ['--keep-pages'],
    );
    const run = startCli(t, ['index', state], { cwd });
    const count = async () => Number((await kind.sql(state, 'SELECT count(*) AS pages FROM indexed'))[0].pages);
    await until(
      async () => (kind.name !== 'SQLite' || readdirSync(cwd).includes('crawl.db-shm')) && (await count()) > 0,
    );
    run.child.kill('SIGKILL');
    await run.done;
    const done = await count();
    t.deepEqual(await buildIndex(state), { pages: 401, updated: 401 - done, removed: 0 });
  });

  kind.test('a state without an index or kept pages gets the command that makes one', async (t) => {
    for (const flags of [[], ['--keep-pages']]) {
      const { cwd, state, paths } = await indexed(t, kind, { '/': 'word' }, flags);
      const run = await cli(t, ['search', state, 'word'], { cwd });
      t.is(run.status, 1);
      await cli(t, /run: crawlrank (.*)/.exec(run.stderr)[1].split(' '), {
        cwd,
        env: { PGPASSWORD: URL.parse(state)?.password },
      });
      t.deepEqual(await paths('word'), ['/']);
    }
  });

  kind.test('every term and phrase of a huge page is found, and no other', async (t) => {
    const long = 'x'.repeat(3000);
    const many = Array.from({ length: 120_000 }, (_, at) => `w${at}`).join(' ');
    const { paths } = await indexed(t, kind, {
      '/': `${bare('/small')}${'to be '.repeat(400)}${many} to end`,
      '/small': `w1 w0 ${long}a`,
    });
    const queries = [
      'w119999',
      'w0 w119998',
      '"w119998 w119999"',
      '"to end"',
      '"w1 w0"',
      'absent',
      '"end to"',
      `${long}a`,
      `${long}b`,
    ];
    t.deepEqual(await Promise.all(queries.map((query) => paths(query))), [
      ['/'],
      ['/'],
      ['/'],
      ['/'],
      ['/small'],
      [],
      [],
      ['/small'],
      [],
    ]);
  });
}

test('the index in a state of format 1 still answers', async (t) => {
  const cwd = scratch(t, { 'crawl.db': readFileSync(join(ROOT, 'test/store/fixtures/format-1.db')) });
  t.like(await search(join(cwd, 'crawl.db'), 'coffee cafe'), [{ url: 'http://a.test/new', title: '=New' }]);
});
