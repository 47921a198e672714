import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { chain, none } from 'stream-chain';
import { crawl, extractLinks, fetchPages, frontier, readSeeds } from '../../lib/index.js';
import { crawled, ending, scratch } from '../support/run.js';
import { after, hang, linking, redirect, serve, until } from '../support/server.js';

const hundred = Array.from({ length: 100 }, (_, at) => `/${at}`);
const away = (place) => `http://${place.replace('/', ':PORT/')}`;

const SCOPES = {
  domain: ['a.test/docs/', 'a.test/docs/x', 'a.test/out', 'www.a.test/docs/w'],
  prefix: ['a.test/docs/', 'a.test/docs/x', 'www.a.test/docs/w'],
  site: ['a.test/docs/', 'a.test/docs/x', 'a.test/out', 'sub.a.test/', 'www.a.test/docs/w'],
  all: ['a.test/docs/', 'a.test/docs/x', 'a.test/out', 'b.test/', 'sub.a.test/', 'www.a.test/docs/w'],
};
for (const [scope, places] of Object.entries(SCOPES)) {
  test.serial(`scope ${scope}`, async (t) => {
    const site = await serve(t, { '/docs/': linking(...SCOPES.all.map(away)) });
    await crawled(site.url('/docs/', 'a.test'), { scope, resolve: site.resolve });
    t.deepEqual(site.places(), places);
  });
}

test.serial("a seed's redirect widens the scope, and a page's does not", async (t) => {
  const site = await serve(
    t,
    (path, host) =>
      ({
        'a.test/': redirect(site.url('/', 'b.test')),
        'b.test/': linking('/in', '/out'),
        'b.test/out': redirect(site.url('/', 'c.test')),
      })[host + path],
  );
  await crawled(site.url('/', 'a.test'), { resolve: site.resolve });
  t.deepEqual(site.places(), ['a.test/', 'b.test/', 'b.test/in', 'b.test/out']);
});

test.serial('a late seed brings in the links already seen into its domain', async (t) => {
  const site = await serve(t, { 'a.test/': linking(away('b.test/seen')) });
  const seeds = new PassThrough();
  seeds.write(`${site.url('/', 'a.test')}\n`);
  for await (const page of crawl(readSeeds(seeds), { resolve: site.resolve })) {
    if (page.outcome === 'ok') seeds.end(site.url('/', 'b.test'));
  }
  t.deepEqual(site.places(), ['a.test/', 'b.test/', 'b.test/seen']);
});

test.serial('patterns apply to links and redirects, but not to seeds', async (t) => {
  const site = await serve(t, {
    '/': redirect('/home'),
    '/home': linking('/d/1', '/d/2', '/d/3.pdf', '/e'),
    '/d/2': redirect('/d/4.pdf'),
  });
  await crawled(site.url(), { include: [/\/d\//g], exclude: '\\.pdf$' });
  t.deepEqual(site.paths(), ['/', '/d/1', '/d/2', '/home']);
});

test.serial('what follow refused stays refused', async (t) => {
  const site = await serve(t, {
    '/': '<a href=/x>no</a><a href=/1>yes</a>',
    '/1': '<a href=/x>yes</a><a href=/2>yes</a>',
    '/2': redirect('/x'),
  });
  await crawled(site.url(), { keep: ['anchors'], follow: (link) => link.text !== 'no' });
  t.deepEqual(site.paths(), ['/', '/1', '/2']);
});

test.serial('with a state, follow sees the anchors that the pages do not keep', async (t) => {
  const site = await serve(t, { '/': '<a href=/x>no</a><a href=/1>yes</a>', '/1': '<p>' });
  const state = join(scratch(t), 'crawl.db');
  const pages = await crawled(site.url(), { state, follow: (link) => link.text !== 'no' });
  t.deepEqual(site.paths(), ['/', '/1']);
  t.deepEqual(pages['/'].links, [{ url: site.url('/x') }, { url: site.url('/1') }]);
});

test.serial('a follow that throws or is async fails the crawl', async (t) => {
  const site = await serve(t, { '/': linking('/1') });
  await t.throwsAsync(crawled(site.url(), { follow: () => JSON.parse('{') }), { instanceOf: SyntaxError });
  await t.throwsAsync(crawled(site.url(), { follow: async () => false }), { message: /got a promise/ });
});

test.serial('ignoreQuery fetches a URL once, without its query', async (t) => {
  const site = await serve(t, { '/': linking('/p?a', '/p?b', '/p') });
  const pages = await crawled(site.url('/?s'), { ignoreQuery: true });
  t.deepEqual(site.paths(), ['/', '/p']);
  t.deepEqual(pages['/'].links, [{ url: site.url('/p') }]);
});

test.serial('a budget of 5 with 50 requests allowed asks for 5 pages', async (t) => {
  const site = await serve(t, () => linking(...hundred));
  await crawled(site.url(), { maxPages: 5, concurrency: 50, hostConcurrency: 50 });
  t.is(site.paths().length, 5);
});

test.serial('the budget of a domain is shared with www, and refunds failures', async (t) => {
  const links = ['a.test', 'www.a.test', 'b.test'].flatMap((host) =>
    hundred.slice(0, 9).map((path) => away(host + path)),
  );
  const site = await serve(t, (path) => (path === '/0' ? undefined : linking(...links)));
  const options = { scope: 'all', resolve: site.resolve, maxPagesPerDomain: 4, hostConcurrency: 9 };
  await crawled(site.url('/', 'a.test'), options);
  const domains = site
    .places()
    .filter((place) => !place.endsWith('/0'))
    .map((place) => /\w(?=\.test)/.exec(place)[0]);
  t.is(domains.sort().join(''), 'aaaabbbb');
});

test.serial('a time limit ends the crawl normally, even with a request hanging and the seeds open', async (t) => {
  const site = await serve(t, { '/': linking('/hang'), '/hang': hang });
  const seeds = new PassThrough();
  seeds.write(`${site.url()}\n`);
  t.deepEqual(Object.keys(await crawled(readSeeds(seeds), { maxTimeMs: 1000, timeoutMs: 0 })), ['/']);
  t.true(seeds.destroyed);
});

test.serial('a host gets no more requests at once than its limit', async (t) => {
  const site = await serve(t, () => after(20, linking(...hundred.slice(0, 20))));
  await crawled(site.url(), { hostConcurrency: 3 });
  const overlaps = site.log.map(
    ({ start }) => site.log.filter((other) => other.start <= start && start < other.end).length,
  );
  t.is(Math.max(...overlaps), 3);
});

test.serial('redirects end: in a loop, at the limit, or at a page that is fetched once', async (t) => {
  const routes = {
    '/': linking('/a', '/old', '/new', '/r'),
    '/a': redirect('/b'),
    '/b': redirect('/a'),
    '/old': redirect('/new', 301),
    '/new': '',
  };
  const site = await serve(
    t,
    (path) => routes[path] ?? (path.startsWith('/r') && path !== '/robots.txt' ? redirect(`${path}r`) : undefined),
  );
  const pages = await crawled(site.url(), { maxRedirects: 2 });
  t.deepEqual(site.paths(), ['/', '/a', '/b', '/new', '/old', '/r', '/rr', '/rrr']);
  t.like(pages['/old'], { outcome: 'redirect', status: 301, redirectTo: site.url('/new'), depth: 1 });
  for (const path of ['/b', '/rrr']) t.deepEqual(ending(pages[path]), ['failed', 302, 'redirect-loop']);
});

test.serial('seeds are pulled as needed', async (t) => {
  const site = await serve(t, () => '');
  let pulled = 0;
  let isClosed = false;
  function* endless() {
    try {
      for (;;) yield site.url(`/${pulled++}`);
    } finally {
      isClosed = true;
    }
  }
  t.is(Object.keys(await crawled(endless(), { maxPages: 20 })).length, 20);
  await until(() => isClosed);
  t.true(pulled < 11_000);
});

test.serial('a fast host does not wait behind 1,000 seeds of a slow one', async (t) => {
  const site = await serve(t, (_path, host) => (host === 'slow.test' ? hang : ''));
  const seeds = Array.from({ length: 1010 }, (_, at) => site.url(`/${at}`, at < 1000 ? 'slow.test' : 'fast.test'));
  const pages = await crawl(seeds, { resolve: site.resolve, timeoutMs: 0 }).take(10).toArray();
  t.true(pages.every(({ url }) => url.includes('fast.test')));
});

test.serial('a script can add a URL while it handles the last page', async (t) => {
  const site = await serve(t, () => '');
  const urls = frontier([site.url()]);
  const answers = [];
  await pipeline(urls, fetchPages(), extractLinks(), async (pages) => {
    for await (const _page of pages) answers.push([await urls.has(site.url('/x#f')), await urls.add(site.url('/x'))]);
  });
  t.deepEqual(answers, [
    [false, true],
    [true, false],
  ]);
  await t.throwsAsync(urls.add(site.url('/y')), { message: /has ended/ });
  await t.throwsAsync(urls.add('nonsense'), { message: /not an http or https URL/ });
});

test.serial('a stage inside the loop closes the leases that it drops', async (t) => {
  const site = await serve(t, () => linking('/1', '/2', '/3'));
  const drop = chain([(visit) => (visit.url.endsWith('/1') ? visit.lease.skip().then(() => none) : visit)]);
  await pipeline(frontier(site.url(), { maxPages: 3 }), drop, fetchPages(), extractLinks(), (pages) => pages.toArray());
  t.deepEqual(site.paths(), ['/', '/2', '/3']);
});

test('no seeds make an empty crawl, a bad one a warning, and a failing source an error', async (t) => {
  const warnings = [];
  t.deepEqual(await crawled([]), {});
  t.deepEqual(await crawled(['nonsense'], { onWarning: (message) => warnings.push(message) }), {});
  t.deepEqual(warnings, ['seed "nonsense" is not an http or https URL or a domain name']);
  const failing = { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('no list')) }) };
  await t.throwsAsync(crawled(failing), { message: 'no list' });
});

test('a wrong option is refused by name', (t) => {
  t.throws(() => crawl([], { maxPages: 0 }), { message: 'maxPages: expected a whole number, 1 or more; got 0' });
  t.throws(() => crawl([], { timeout: 5 }), { message: 'timeout: no such option; use timeoutMs' });
});

test.serial('a prefix seed that proves to be a folder opens only that folder', async (t) => {
  const site = await serve(t, {
    '/docs': redirect('/docs/'),
    '/docs/': linking('a', '/blog'),
    '/docs/b': linking('c', '/blog'),
  });
  await crawled(site.url('/docs'), { scope: 'prefix' });
  await crawled(site.url('/docs/b'), { scope: 'prefix' });
  t.deepEqual(site.paths(), ['/docs', '/docs/', '/docs/a', '/docs/b', '/docs/c']);
});
