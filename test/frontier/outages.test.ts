import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { crawl } from '../../lib/index.js';
import { fastClock } from '../support/clock.js';
import { cli as cliAtSpeed, crawled as crawledBy, ending, listening, scratch } from '../support/run.js';
import { closedPort, hang, html, inTurn, linking, reply, serve, text, until } from '../support/server.js';
import { memory, stateKinds } from '../support/states.js';

const FILES = ['pages.csv', 'links.csv', 'crawled_pages.csv', 'pagerank_results.csv'];
const SPEED = 4;
const cli = (t, args) => cliAtSpeed(t, args, { speed: SPEED });
const crawled = (seeds, options) => crawledBy(seeds, options, { clock: fastClock(SPEED) });
/** Longer than all the retries of a URL take. */
const OUTAGE_MS = 3500 / SPEED;
const TIMEOUT_MS = 1000;
const PAGES = 120;
const kinds = stateKinds();
const unbrokenByHosts = {};

/**
 * A tree of pages on some hosts. `trouble` is called once a third of them have been served. `unbroken` holds the files
 * of a crawl without any.
 */
async function serveTree(t, hosts) {
  const web = { trouble: null, instead: null };
  let served = 0;
  const urlOf = (page) => web.url(`/${page}`, `h${page % hosts}.test`);
  const site = await serve(t, (path) => {
    if (web.trouble && ++served === PAGES / 3) web.trouble();
    if (path === '/robots.txt') return (hosts > 1 && web.instead) || text('User-agent: *\nDisallow: /no');
    const page = Number(path.slice(1));
    return web.instead ?? linking(...[3 * page + 1, 3 * page + 2, 3 * page + 3].filter((it) => it < PAGES).map(urlOf));
  });
  Object.assign(web, site);
  web.args = [urlOf(0), ...site.flags, '--scope', 'all', '--write', 'links,stats'];
  // The port is masked, so that one crawl without trouble stands for all with as many hosts.
  web.filesOf = (run) => FILES.map((name) => run.read(name).replaceAll(`.test:${site.port}`, '.test:PORT'));
  web.unbroken = unbrokenByHosts[hosts] ??= web.filesOf(await cli(t, web.args));
  return web;
}

const OUTAGES = {
  'refuses connections': (web) => {
    web.close();
    void setTimeout(OUTAGE_MS).then(web.reopen);
  },
  'answers 502': (web) => {
    web.instead = reply(502);
    void setTimeout(OUTAGE_MS).then(() => (web.instead = null));
  },
  'resets its connections': (web) => {
    web.instead = (request) => request.socket.resetAndDestroy();
    void setTimeout(OUTAGE_MS).then(() => (web.instead = null));
  },
  'is silent': (web) => {
    web.instead = hang;
    void setTimeout(6 * TIMEOUT_MS + OUTAGE_MS).then(() => (web.instead = null));
  },
};

for (const kind of [memory, ...kinds]) {
  for (const [hosts, name] of [
    [1, 'one site'],
    [60, 'a server of many sites'],
  ]) {
    for (const [how, begin] of Object.entries(OUTAGES).slice(0, kind === memory ? 4 : 1)) {
      // These mostly wait, so those in memory run side by side.
      const declare = kind === memory ? test : kind.test;
      declare(`${name} that ${how} for a while costs only time`, async (t) => {
        const web = await serveTree(t, hosts);
        web.trouble = () => begin(web);
        const state = kind.fresh(scratch(t));
        const run = await cli(t, [...web.args, '--timeout', `${TIMEOUT_MS}ms`, ...(state ? ['--state', state] : [])]);
        t.deepEqual([run.status, web.filesOf(run)], [0, web.unbroken]);
        t.regex(run.stderr, /stopped answering; waiting for up to 300s/);
        t.notRegex(run.stderr + run.read('stats.json'), /incomplete/);
      });
    }
  }
}

for (const kind of kinds) {
  for (const [hosts, command] of [
    [1, 'resume'],
    [60, 'resume'],
    [60, 'recrawl'],
  ]) {
    kind.test(`without patience ${hosts} hosts are given up, which is said, and a ${command} mends it`, async (t) => {
      const web = await serveTree(t, hosts);
      web.trouble = web.close;
      const state = kind.fresh(scratch(t));
      const args = [...web.args, '--state', state, '--patience', '0', '--fail-on-broken', '--quiet'];
      const broken = await cli(t, args);
      const { lost } = JSON.parse(broken.read('stats.json')).incomplete;
      t.deepEqual([broken.status, lost], [2, broken.read('pages.csv').match(/,skipped,/g).length]);
      t.regex(broken.stderr, new RegExp(`^crawlrank: the crawl is incomplete: ${lost} URLs lost.*\n$`));
      t.regex((await cli(t, ['export', state])).stderr, /incomplete/);
      await web.reopen();
      const mended = await cli(t, command === 'resume' ? args : ['recrawl', state, '--write', 'links']);
      t.deepEqual([mended.status, web.filesOf(mended)], [0, web.unbroken]);
      t.notRegex(mended.stderr, /incomplete/);
    });
  }

  kind.test('a crawl that is resumed during an outage waits for the hosts of its earlier run', async (t) => {
    const web = await serveTree(t, 30);
    const args = [...web.args, '--state', kind.fresh(scratch(t))];
    await cli(t, [...args, '--max-pages', '10']);
    OUTAGES['refuses connections'](web);
    t.deepEqual(web.filesOf(await cli(t, args)), web.unbroken);
  });

  kind.test('a resume asks again for what was rate-limited, and not for what is bad', async (t) => {
    const site = await serve(t, {
      '/': linking('/bad', '/busy', '/1'),
      '/bad': reply(500),
      '/busy': inTurn(reply(429, { 'retry-after': '86400' }), ''),
      '/1': '',
    });
    const options = listening({ state: kind.fresh(scratch(t)), hostConcurrency: 1, retries: 0 });
    await crawled(site.url(), options);
    const pages = await crawled(site.url(), options);
    t.deepEqual(
      Object.entries(pages)
        .map(([path, { outcome }]) => `${path} ${outcome}`)
        .sort(),
      ['/1 ok', '/busy ok'],
    );
  });

  kind.test('what a recrawl could not revisit is said, and is due at once', async (t) => {
    const site = await serve(t, { '/': linking('/1'), '/1': '' });
    const state = kind.fresh(scratch(t));
    await cli(t, [site.url(), '--state', state, '--retries', '0']);
    site.close();
    t.regex(
      (await cli(t, ['recrawl', state, '--all'])).stderr,
      /incomplete: 2 URLs not revisited.*; a recrawl asks again/,
    );
    await site.reopen();
    t.notRegex((await cli(t, ['recrawl', state])).stderr, /incomplete/);
    t.deepEqual(site.paths(), ['/', '/', '/1', '/1']);
  });
}

test.serial('many bad URLs in a row do not cost a host that is there', async (t) => {
  const bad = Array.from({ length: 40 }, (_, at) => `/bad${at}`);
  const site = await serve(t, (path) =>
    path.startsWith('/bad') ? reply(500) : path === '/' ? linking(...bad, '/good') : '',
  );
  const options = listening({ retries: 0 });
  const pages = await crawled(site.url(), options);
  t.deepEqual([pages['/good'].outcome, options.warnings], ['ok', []]);
  t.deepEqual(
    bad.map((path) => ending(pages[path])),
    Array(40).fill(['failed', 500, 'http-status']),
  );
  t.is(site.paths().filter((path) => path.startsWith('/bad')).length, 40);
});

test.serial('many dead hosts are no outage, and are not waited for', async (t) => {
  const port = await closedPort();
  const dead = Array.from({ length: 100 }, (_, at) => `http://dead${at}.test:${port}/`);
  const site = await serve(t, { '/': linking(...dead) });
  const options = listening({ scope: 'all', resolve: `*:${port}:127.0.0.1`, patienceMs: 3_600_000 });
  const pages = await crawl(site.url(), options).toArray();
  t.deepEqual([pages.slice(1).map(ending), options.warnings], [Array(100).fill(['failed', null, 'connection']), []]);
  t.deepEqual(site.paths(), ['/']);
});

test.serial('a URL that takes its server down each time fails in the end', async (t) => {
  const crash = () => {
    site.close();
    void setTimeout(300 / SPEED).then(site.reopen);
  };
  const site = await serve(t, { '/': linking('/crash', '/1'), '/crash': crash, '/1': html('') });
  const pages = await crawled(site.url(), listening({ retries: 0, hostConcurrency: 1 }));
  t.deepEqual([ending(pages['/crash']), pages['/1'].outcome], [['failed', null, 'connection'], 'ok']);
});

test.serial('a time limit ends the wait, and what was held is no broken link', async (t) => {
  const web = await serveTree(t, 1);
  web.trouble = web.close;
  const run = await cliAtSpeed(t, [...web.args, '--max-time', '4s']);
  t.regex(run.stderr, / 0 failed[^]*still queued[^]*incomplete/);
});

test.serial('an outage that ends between two attempts and a probe costs no URL', async (t) => {
  let busy = 3;
  const page = (body) => (request, response) =>
    (site.paths().length > 1 && busy-- > 0 ? reply(503, { 'retry-after': '1' }) : html(body))(request, response);
  const site = await serve(t, { '/': page(linking('/1')), '/1': page('') });
  t.is((await crawled(site.url(), listening()))['/1'].outcome, 'ok');
});

test.serial(
  'nothing is waited for on account of a HEAD, a host that was given up, or a pause past the patience',
  async (t) => {
    const port = await closedPort();
    const site = await serve(t, {
      '/': linking('http://b.test:PORT/odd', `http://127.0.0.1:${port}/dead`, '/busy'),
      '/odd': (request, response) => reply(request.method === 'HEAD' ? 405 : 503)(request, response),
      '/busy': reply(429, { 'retry-after': '86400' }),
      '/resting': linking('/later'),
      '/later': reply(503, { 'retry-after': '250' }),
    });
    for (const ignoreRobots of [false, true]) {
      const pages = await crawled(
        site.url(),
        listening({ checkLinks: true, ignoreRobots, resolve: site.resolve, retries: 0 }),
      );
      t.deepEqual(
        [ending(pages['/odd']), ending(pages['/dead'])],
        [
          ['failed', 503, 'http-status'],
          ['failed', null, 'connection'],
        ],
      );
    }
    const pages = await crawled(site.url('/resting'), listening({ retries: 0, patienceMs: 0 }));
    t.deepEqual(ending(pages['/later']), ['skipped', null, 'host-failing']);
  },
);

kinds[1].test('a worker that has had no answer yet learns of an outage from the pages of the others', async (t) => {
  const web = await serveTree(t, 120);
  web.trouble = () => OUTAGES['resets its connections'](web);
  const args = [...web.args, '--state', kinds[1].fresh(), '--concurrency', '2'];
  const first = cli(t, args);
  await until(() => web.instead);
  t.deepEqual((await Promise.all([first, cli(t, args)])).map(web.filesOf), [web.unbroken, web.unbroken]);
});
