import test from 'ava';
import { bareAnswer } from '../../lib/core/http/messages.js';
import { RobotsCache } from '../../lib/frontier/robots/cache.js';
import { crawl } from '../../lib/index.js';
import { crawled, ending, listening } from '../support/run.js';
import { closedPort, gaps, hang, inTurn, linking, redirect, reply, serve, text } from '../support/server.js';

const NO_SECRET = text('User-agent: *\nDisallow: /secret');
const REFUSED = ['skipped', null, 'robots'];

test.serial('a forbidden link or redirect gets a row and no request', async (t) => {
  const site = await serve(t, {
    '/robots.txt': NO_SECRET,
    '/': linking('/secret', '/go'),
    '/go': redirect('/secret2'),
  });
  const pages = await crawled(site.url());
  t.deepEqual(
    site.log.map(({ path }) => path),
    ['/robots.txt', '/', '/go'],
  );
  t.deepEqual([ending(pages['/secret']), ending(pages['/secret2'])], [REFUSED, REFUSED]);
});

test.serial('the agent picks the group, and ignoreRobots does not ask', async (t) => {
  const site = await serve(t, { '/robots.txt': text('User-agent: mybot\nDisallow: /'), '/': '' });
  t.is((await crawled(site.url(), { userAgent: 'MyBot/1.0', ignoreRobots: true }))['/'].outcome, 'ok');
  t.is(site.log.length, 1);
  t.is((await crawled(site.url()))['/'].outcome, 'ok');
  t.deepEqual(ending((await crawled(site.url(), { userAgent: 'MyBot/1.0' }))['/']), REFUSED);
});

const ANSWERS = {
  404: [reply(404), 1, true],
  403: [reply(403), 1, true],
  'a redirect loop': [redirect('/robots.txt'), 11, true],
  '503, then 404': [inTurn(reply(503), reply(404)), 2, true],
  503: [reply(503), 2, false],
  429: [reply(429), 2, false],
  nothing: [hang, 2, false],
  'rules 500 KiB in, and more': [
    text(`User-agent: *\n${'#\n'.repeat(255_000)}Disallow: /\n${'#\n'.repeat(1e6)}`),
    1,
    false,
  ],
};
for (const [name, [route, requests, isAllowed]] of Object.entries(ANSWERS)) {
  test.serial(`robots.txt answers ${name}: ${isAllowed ? 'all' : 'nothing'} is fetched`, async (t) => {
    const site = await serve(t, { '/robots.txt': route, '/': '' });
    const pages = await crawled(site.url(), listening({ retries: 1, timeoutMs: route === hang ? 400 : 30_000 }));
    t.deepEqual(ending(pages['/']), isAllowed ? ['ok', 200, null] : REFUSED);
    t.is(site.log.length, requests + Number(isAllowed));
  });
}

test.serial('a robots.txt on another host rules the first, and is not fetched again for its own', async (t) => {
  const site = await serve(t, (path, host) => {
    if (host === 'a.test') return redirect(site.url(path, 'www.a.test'));
    return path === '/robots.txt' ? NO_SECRET : '';
  });
  const pages = await crawled([site.url('/', 'a.test'), site.url('/secret', 'a.test')], { resolve: site.resolve });
  t.deepEqual(ending(pages['/secret']), REFUSED);
  t.deepEqual(
    site.log.map(({ host, path }) => host + path),
    ['a.test/robots.txt', 'www.a.test/robots.txt', 'a.test/', 'www.a.test/'],
  );
});

test.serial("a host's URLs take the reason for which its robots.txt cannot be reached", async (t) => {
  const plain = await serve(t, {});
  const seeds = [`http://127.0.0.1:${await closedPort()}/closed`, `https://127.0.0.1:${plain.port}/plain`];
  const pages = await crawled(seeds, { retries: 0 });
  t.deepEqual(
    [ending(pages['/closed']), ending(pages['/plain'])],
    [
      ['failed', null, 'connection'],
      ['failed', null, 'tls'],
    ],
  );
});

test.serial('Crawl-delay spaces the requests', async (t) => {
  const site = await serve(t, { '/robots.txt': text('User-agent: *\nCrawl-delay: 0.3'), '/': linking('/1', '/2') });
  await crawled(site.url());
  t.deepEqual(
    gaps(site.log).map((gap) => gap >= 300),
    [true, true, true],
  );
});

test.serial('a Crawl-delay past the cap skips the host with a warning', async (t) => {
  const site = await serve(t, { '/robots.txt': text('User-agent: *\nCrawl-delay: 86400'), '/': '' });
  const options = listening();
  t.deepEqual(ending((await crawled(site.url(), options))['/']), REFUSED);
  t.regex(options.warnings.join(), /asks for 86400s between requests, and the limit is 60s/);
});

test.serial('a small budget does not ask every host for its robots.txt', async (t) => {
  const site = await serve(t, { '/': '' });
  await crawl(
    Array.from({ length: 200 }, (_, at) => site.url('/', `h${at}.test`)),
    { resolve: site.resolve, maxPages: 3 },
  ).toArray();
  t.true(site.paths().length === 3 && site.log.length < 30);
});

test.serial('rules are asked for again within a day', async (t) => {
  const subrequests = [];
  const gate = new RobotsCache({}, { request: (_url, subrequest) => subrequests.push(subrequest), decided() {} });
  t.is(gate.verdictOn('http://a.test'), undefined);
  await subrequests[0].finish('http://a.test/robots.txt', bareAnswer('ok', null, 200));
  t.truthy(gate.verdictOn('http://a.test'));
  const now = Date.now.bind(Date);
  t.teardown(() => (Date.now = now));
  Date.now = () => now() + 24 * 3_600_000;
  t.is(gate.verdictOn('http://a.test'), undefined);
  t.is(subrequests.length, 2);
});

test.serial('an agent given as a header picks the group too', async (t) => {
  const site = await serve(t, { '/robots.txt': text('User-agent: mybot\nDisallow: /'), '/': '' });
  t.deepEqual(ending((await crawled(site.url(), { header: 'User-Agent: MyBot/1' }))['/']), REFUSED);
});

test.serial(
  'a robots.txt that cannot be read is named, and a silent one does not hold up a small budget',
  async (t) => {
    const site = await serve(t, { 'silent.test/robots.txt': hang, 'sick.test/robots.txt': reply(503), '/': '' });
    const options = listening({ resolve: site.resolve, maxPages: 1, retries: 0, timeoutMs: 0 });
    const seeds = ['silent', 'good'].map((name) => site.url('/', `${name}.test`));
    t.like(await crawl(seeds, options).toArray(), [{ url: seeds[1], outcome: 'ok' }]);
    await crawled(site.url('/', 'sick.test'), options);
    t.regex(options.warnings.join(), /robots.txt cannot be read \(status 503\)/);
  },
);
