import assert from 'node:assert/strict';
import fc from 'fast-check';
import { crawl, frontier, readState } from '../../lib/index.js';
import { useCluster } from '../support/postgres.js';
import { randomWebs, serveWeb, trueDepths } from '../support/random-web.js';
import { cli, startCli } from '../support/run.js';
import { after, gaps, hang, html, inTurn, linking, redirect, reply, serve, text, until } from '../support/server.js';

const db = useCluster();

/** Workers in this process, one for each list of seeds. Gives all that they emit. */
async function fleet(seedLists, options) {
  const emitted = await Promise.all(seedLists.map((seeds) => crawl(seeds, { threads: 1, ...options }).toArray()));
  return emitted.flat();
}

function forWebs(title, extras, check) {
  db.dbTest(title, async (t) => {
    const property = fc.asyncProperty(randomWebs, fc.record(extras), async (nodes, extra) => {
      const web = await serveWeb(nodes);
      const options = { state: db.fresh(), scope: 'all', resolve: web.resolve, maxRedirects: 50, ...extra };
      const pages = await fleet(Array(3).fill(web.urlOf(0)), options).finally(web.close);
      await check(nodes, web, options, pages);
    });
    await t.notThrowsAsync(fc.assert(property, { seed: 3, numRuns: 4, endOnFailure: true }));
  });
}

forWebs(
  'each URL is requested and emitted once in the fleet, and stored at its shortest depth',
  { maxDepth: fc.constantFrom(3, 4, undefined), order: fc.constantFrom('breadth', 'rank') },
  async (nodes, web, { state, maxDepth }, pages) => {
    const depths = trueDepths(nodes, maxDepth);
    const paths = [...depths.keys()].map((node) => `/${node}`).sort();
    assert.deepEqual([web.paths(), pages.map(({ url }) => new URL(url).pathname).sort()], [paths, paths]);
    const stored = await readState(state).toArray();
    assert.deepEqual(new Map(stored.map(({ url, depth }) => [Number(url.split('/').at(-1)), depth])), depths);
  },
);

forWebs(
  'a budget of N makes N requests for pages in the fleet',
  { maxPages: fc.integer({ min: 2, max: 14 }) },
  (nodes, web, { maxPages }) => {
    const isPage = (node) => nodes[node].kind === 'page';
    const expected = Math.min(maxPages, [...trueDepths(nodes).keys()].filter(isPage).length);
    assert.equal(web.paths().filter((path) => isPage(path.slice(1))).length, expected);
  },
);

db.dbTest("a domain's budget holds across workers and runs, and can be raised", async (t) => {
  const site = await serve(t, (path, host) =>
    linking(`${path}a`, `${path}b`, site.url('/', `www.${host.replace('www.', '')}`)),
  );
  const seeds = ['a.test', 'b.test', 'c.test'].map((host) => site.url('/', host));
  const options = { state: db.fresh(), resolve: site.resolve, ignoreRobots: true };
  for (const maxPagesPerDomain of [5, 5, 8]) {
    await fleet([seeds, seeds], { ...options, maxPagesPerDomain });
    const counts = ['a', 'b', 'c'].map((name) => site.log.filter(({ host }) => host.endsWith(`${name}.test`)).length);
    t.deepEqual(counts, Array(3).fill(maxPagesPerDomain));
  }
});

db.dbTest("one worker's seeds, and where they land, are in scope for all", async (t) => {
  const at = (host, path) => `http://${host}.test:PORT${path}`;
  const site = await serve(t, {
    'a.test/': linking(at('c', '/early'), at('d', '/never'), '/slow'),
    'a.test/slow': after(700, (...args) => html(linking(site.url('/late', 'c.test')))(...args)),
    'b.test/': after(300, (...args) => redirect(site.url('/', 'c.test'))(...args)),
    'c.test/': linking(at('a', '/back')),
  });
  await fleet([[site.url('/', 'a.test')], [site.url('/', 'b.test')]], { state: db.fresh(), resolve: site.resolve });
  t.is(site.places().join(' '), 'a.test/ a.test/back a.test/slow b.test/ c.test/ c.test/early c.test/late');
});

db.dbTest(
  'subrequests keep the delay of a host that another worker holds, and each link is checked once',
  async (t) => {
    const outside = Array.from({ length: 6 }, (_, at) => `http://out${at % 2}.test:PORT/${at}`);
    const site = await serve(t, (path, host) => {
      if (path === '/robots.txt' && host === 'a.test') return redirect(site.url('/rules', 'b.test'));
      if (path === '/rules') return text(`User-agent: *\nDisallow: /secret\nSitemap: ${site.url('/map', 'b.test')}`);
      if (path === '/map') return text(site.url('/listed', 'a.test'));
      if (path === '/robots.txt' || path === '/sitemap.xml') return undefined;
      return linking(...Array.from({ length: 12 }, (_, at) => `/page${at}`), '/secret', ...outside);
    });
    const seeds = ['b.test', 'a.test'].map((host) => site.url('/', host));
    const options = { state: db.fresh(), resolve: site.resolve, delayMs: 40, sitemaps: true, checkLinks: true };
    const pages = await fleet([seeds, seeds, seeds], options);
    t.deepEqual([site.places().includes('a.test/listed'), site.places().includes('a.test/secret')], [true, false]);
    t.deepEqual(
      [
        site.places().filter((place) => place.startsWith('out')).length,
        pages.filter(({ outcome }) => outcome === 'checked').length,
      ],
      [6, 6],
    );
    for (const name of ['a.test', 'b.test', 'out0.test'])
      t.true(Math.min(...gaps(site.log.filter(({ host }) => host === name))) >= 40, name);
  },
);

for (const signal of ['SIGINT', 'SIGKILL']) {
  db.dbTest(`Retry-After holds when a host changes hands after ${signal}`, async (t) => {
    const site = await serve(t, { '/': inTurn(reply(429, { 'retry-after': '3' }), '') });
    const state = db.fresh();
    const first = startCli(t, [site.url(), '--state', state, '--lease', '1s']);
    await until(
      async () => site.paths().length > 0 && (await db.sql(state, 'SELECT FROM leases WHERE free_at > 0')).length > 0,
    );
    first.child.kill(signal);
    t.is((await cli(t, ['--state', state])).status, 0);
    t.true(gaps(site.log)[1] >= 3000);
  });
}

db.dbTest('a host that one worker gave up is not asked by the next', async (t) => {
  const site = await serve(t, { 'a.test/': reply(429, { 'retry-after': '9999' }), 'b.test/': hang });
  const state = db.fresh();
  const first = startCli(t, [site.url('/', 'a.test'), site.url('/', 'b.test'), ...site.flags, '--state', state]);
  await until(
    async () =>
      site.paths().length === 2 && (await db.sql(state, "SELECT FROM leases WHERE given_up != '{}'")).length > 0,
  );
  const second = startCli(t, ['--state', state], { stdin: null });
  await until(async () => (await db.sql(state, 'SELECT FROM workers')).length === 2);
  first.child.kill('SIGINT');
  await first.done;
  second.child.stdin.end(site.url('/more', 'a.test'));
  await until(async () => (await db.sql(state, "SELECT FROM pages WHERE reason = 'rate-limited'")).length > 0);
  t.false(site.paths().includes('/more'));
});

db.dbTest('a sitemap that a killed worker was reading is read by another', async (t) => {
  const site = await serve(t, {
    '/': '',
    '/listed': '',
    '/feed': inTurn(hang, (...args) => text(site.url('/listed'))(...args)),
    '/start': '<link rel=alternate type=application/rss+xml href=/feed>',
  });
  const state = db.fresh();
  const first = startCli(t, [site.url('/start'), '--sitemaps', '--state', state, '--lease', '2s', '--ndjson']);
  await until(() => site.paths().includes('/feed') && first.stdout !== '');
  const second = startCli(t, ['--state', state]);
  await until(async () => (await db.sql(state, 'SELECT FROM workers')).length === 2);
  first.child.kill('SIGKILL');
  t.regex((await second.done).read('pages.csv'), /\/listed,ok/);
});

db.dbTest('a cookie gate and a fallback to http work as they do alone', async (t) => {
  const gated = (request, response) => (request.headers.cookie ? html('in') : redirect('/set'))(request, response);
  const site = await serve(t, { '/': gated, '/set': reply(302, { location: '/', 'set-cookie': 'in=1' }) });
  const args = [`a.test:${site.port}`, ...site.flags];
  const [alone, shared] = await Promise.all([cli(t, args), cli(t, [...args, '--state', db.fresh()])]);
  t.is(shared.read('pages.csv'), alone.read('pages.csv'));
  t.regex(shared.read('pages.csv'), /\/,ok,200/);
});

db.dbTest('while workers run, other limits and a recrawl are refused by name', async (t) => {
  const site = await serve(t, { '/': linking('/hang'), '/hang': hang });
  const state = db.fresh();
  startCli(t, [site.url(), '--state', state, '--delay', '10ms', '--max-pages', '9', '--user-agent', 'bot/1 (one)']);
  await until(() => site.paths().includes('/hang'));
  for (const change of ['--delay 0', '--max-pages 10', '--host-concurrency 9', '--scope all', '--user-agent other']) {
    const run = await cli(t, ['--state', state, ...change.split(' ')]);
    t.is(run.status, 1);
    t.regex(run.stderr, new RegExp(`^crawlrank: postgres:\\S+ ${change.split(' ')[0]} (?:is|was) .*\n$`));
  }
  t.regex((await cli(t, ['recrawl', state])).stderr, /in use by a crawl/);
  t.like(await (await cli(t, ['export', state])).rows('pages.csv'), [{ url: site.url() }]);

  const joiner = frontier([], { state, userAgent: 'bot/2 (two)' }).resume();
  t.teardown(() => joiner.destroy());
  t.true(await joiner.has(site.url('/hang')));
  await until(() => joiner.progress.fleet !== null);
  t.like(joiner.progress.fleet, { workers: 2, pages: 1, waiting: 1 });
});

db.dbTest('a worker that wakes to other limits is refused', async (t) => {
  const site = await serve(t, { '/': hang });
  const state = db.fresh();
  const paused = startCli(t, [site.url(), '--state', state, '--lease', '1s']);
  await until(() => site.paths().length === 1);
  paused.child.kill('SIGSTOP');
  await until(async () => (await db.sql(state, 'SELECT FROM workers WHERE expires_at < now_ms()')).length > 0);
  startCli(t, ['--state', state, '--max-pages', '5']);
  await until(() => site.paths().length === 2);
  paused.child.kill('SIGCONT');
  t.regex((await paused.done).stderr, /--max-pages is 5 for the workers/);
});

db.dbTest('crawls in two schemas do not meet, however the schema is named', async (t) => {
  const site = await serve(t, { '/a': '', '/b': '', '/c': '' });
  const base = db.fresh().split('?')[0];
  const states = [`${base}?schema=My%20%22crawl`, `${base}?options=-csearch_path%3Dpathed`, base];
  await Promise.all(states.map((state, at) => fleet([[site.url(`/${'abc'[at]}`)]], { state })));
  for (const [at, state] of [states[0], db.cluster.urlOf('pathed'), db.cluster.urlOf('crawlrank')].entries())
    t.deepEqual(
      (await readState(state).toArray()).map(({ url }) => url),
      [site.url(`/${'abc'[at]}`)],
    );
});
