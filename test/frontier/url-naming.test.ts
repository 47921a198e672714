import test from 'ava';
import { UrlNaming } from '../../lib/frontier/url-naming.js';
import { crawl } from '../../lib/index.js';
import { cli, scratch } from '../support/run.js';
import { linking, redirect, serve } from '../support/server.js';
import { memory, stateKinds } from '../support/states.js';

const kinds = stateKinds();

test('session ids and named parameters are cut, and nothing else', (t) => {
  const cut = (ignoreParam, target) => new UrlNaming({ ignoreParam }).nameOf(`http://a.test${target}`).slice(13);
  const cases = [
    [[], '/a;JSESSIONID=1/b;v=2;jsessionid=3?x=1', '/a/b;v=2?x=1'],
    [[], '/?PHPSESSID=1&topic=2;ASPSESSIONIDQQ=3', '/?topic=2'],
    [[], '/a?PHPSESSID=1', '/a'],
    [[], '/a?', '/a?'],
    [[], '/a?sid=1&&next=/b?phpsessid', '/a?sid=1&&next=/b?phpsessid'],
    [[], '/a/b/..;jsessionid=1', '/a/'],
    [['UTM_*', 'f[x]'], '/?utm_source=a&q=1&f%5Bx%5D&phpsessid=1&xutm_=2', '/?q=1&xutm_=2'],
    [['none', 'q'], '/?phpsessid=1&q=2', '/?phpsessid=1'],
  ];
  t.deepEqual(
    cases.map(([names, target]) => cut(names, target)),
    cases.map((it) => it[2]),
  );
});

for (const kind of [memory, ...kinds]) {
  kind.test('a site that puts a fresh session id in every link gives each page once', async (t) => {
    let id = 0;
    const site = await serve(t, () =>
      linking(`/a;jsessionid=${++id}`, `/b?PHPSESSID=${++id}&p=1`, `/?PHPSESSID=${++id}`),
    );
    await crawl(site.url(), { state: kind.fresh(scratch(t)) }).toArray();
    t.deepEqual(site.paths(), ['/', '/a', '/b?p=1']);
  });

  kind.test('a site that insists on its session id or its spelling gets them, under the plain name', async (t) => {
    const site = await serve(t, {
      '/': redirect('/;jsessionid=1'),
      '/;jsessionid=1': linking('/%7ea;jsessionid=1'),
      '/%7ea': redirect('/~a', 301),
      '/~a': '',
    });
    const pages = await crawl(site.url(), { state: kind.fresh(scratch(t)) }).toArray();
    t.deepEqual(
      pages.map(({ url, outcome }) => [url, outcome]),
      [
        [site.url(), 'ok'],
        [site.url('/%7ea'), 'ok'],
      ],
    );
  });

  kind.test('so does one that sends us round for it', async (t) => {
    const site = await serve(t, { '/': redirect('/start'), '/start': redirect('/?PHPSESSID=1'), '/?PHPSESSID=1': '' });
    const pages = await crawl(site.url(), { state: kind.fresh(scratch(t)) }).toArray();
    t.deepEqual(
      pages.map(({ url, outcome }) => [url, outcome]),
      [
        [site.url('/start'), 'redirect'],
        [site.url(), 'ok'],
      ],
    );
  });

  kind.test('two spellings are one URL, in scope, and requested as first written', async (t) => {
    const site = await serve(t, {
      '/~ann/': linking('/%7Eann/a', '/~ann/a', '/~ann/b', '/~ann/%c3%a9', '/~bob/', '/~ann/x%2Fy', '/~ann/x/y'),
      '/%7Eann/a': linking('/%7eann/b', '/~ann/%C3%A9', '/%7Eann/'),
      '/~ann/b': linking('/~ann/a'),
      '/~ann/%c3%a9': redirect('/%7Eann/%62'),
    });
    const state = kind.fresh(scratch(t));
    const run = await cli(t, [
      site.url('/~ann/'),
      site.url('/%7Eann/'),
      '--scope',
      'prefix',
      ...(state ? ['--state', state] : []),
    ]);
    t.deepEqual(site.paths(), ['/%7Eann/a', '/~ann/', '/~ann/%c3%a9', '/~ann/b', '/~ann/x%2Fy', '/~ann/x/y']);
    const pages = (await run.rows('pages.csv')).filter(({ outcome }) => outcome === 'ok');
    t.deepEqual(
      pages.map(({ url, inlinks }) => `${url.replace(site.url(), '/')} ${inlinks}`),
      ['/%7Eann/a 2', '/~ann/b 2', '/~ann/ 1'],
    );
  });
}

for (const kind of kinds) {
  kind.test('a state keeps the rule that it began with, and an older one has none', async (t) => {
    const site = await serve(t, (path) => (path === '/' ? linking('/1') : linking('/2?ref=x&PHPSESSID=1')));
    const start = async () => {
      const state = kind.fresh(scratch(t));
      await cli(t, [site.url(), '--state', state, '--max-pages', '1', '--ignore-param', 'ref']);
      return state;
    };
    const [state, older] = [await start(), await start()];
    t.regex(
      (await cli(t, [site.url(), '--state', state, '--ignore-param', 'none'])).stderr,
      /--ignore-param was .*ref/,
    );
    t.regex((await cli(t, [site.url(), '--state', state])).read('pages.csv'), /\/2,ok/);
    await kind.sql(older, "UPDATE meta SET value = replace(value, 'ignoreParam', 'other') WHERE key = 'options'");
    t.regex((await cli(t, [site.url(), '--state', older])).read('pages.csv'), /\/2\?ref=x&PHPSESSID=1,ok/);
  });
}
