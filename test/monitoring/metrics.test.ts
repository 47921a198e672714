import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { crawl, frontier } from '../../lib/index.js';
import { AS_PROMETHEUS, gate, samples, scrape } from '../support/metrics.js';
import { useCluster } from '../support/postgres.js';
import { cli, scratch, startCli } from '../support/run.js';
import { closedPort, html, linking, redirect, reply, serve, text, until } from '../support/server.js';

const db = useCluster();

/** Has each kind of row that changes after it was first stored. */
async function trickySite(t) {
  const last = gate(html('last'));
  const site = await serve(t, {
    '/robots.txt': text('User-agent: *\nDisallow: /no'),
    '/': linking(
      ...'/last /no /404 /moved /home /self /b /a /c /into /long /login /text http://out.test:PORT/text'.split(' '),
    ),
    '/last': (request, response) => site.last.route(request, response),
    '/moved': redirect('/page'),
    '/page': 'page',
    '/home': redirect('/'),
    '/self': redirect('/self'),
    '/a': redirect('/b'),
    '/b': redirect('/c'),
    '/c': redirect('/a'),
    '/into': redirect('/a'),
    ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`/long${at || ''}`, redirect(`/long${at + 1}`)])),
    '/login': (request, response) => (request.headers.cookie ? html('in') : redirect('/cookie'))(request, response),
    '/cookie': reply(302, { location: '/login', 'set-cookie': 'a=1' }),
    '/text': text('plain'),
  });
  return Object.assign(site, { last });
}

/** Scrapes a command while it waits for `/last`, and once it has written its files. */
async function watched(t, site, args, options) {
  const last = (site.last = gate(html('last')));
  const run = startCli(t, [...args, ...site.flags, '--private-addresses=allow', '--threads=1'], options);
  await until(() => (last.isReached && run.stderr !== '') || run.status !== undefined);
  const url = /Metrics are at (\S+)/.exec(run.stderr)?.[1];
  t.truthy(url, run.stderr);
  const running = await scrape(url, AS_PROMETHEUS);
  last.open();
  await until(() => run.stderr.includes('Wrote '));
  // The command ends with the first such scrape that follows its last line.
  let final;
  await until(() =>
    scrape(url, AS_PROMETHEUS).then(
      (text) => void (final = text),
      () => true,
    ),
  );
  return Object.assign(await run.done, { url, running, final });
}

const above0 = (text, name) =>
  Object.fromEntries(
    Object.entries(samples(text)).filter(([series, value]) => series.startsWith(`${name}{`) && value > 0),
  );

function countsOf(rows, name, ...labels) {
  const counts = {};
  for (const row of rows.filter((row) => labels.every((label) => row[label]))) {
    const series = `${name}{${labels.map((label) => `${label}="${row[label]}"`).join(',')}}`;
    counts[series] = (counts[series] ?? 0) + 1;
  }
  return counts;
}

async function equalsPages(t, more) {
  const site = await trickySite(t);
  const run = await watched(t, site, [site.url(), '--metrics=0', '--check-links', '--write=stats', ...more]);
  const rows = await run.rows('pages.csv');
  t.is(run.status, 0, run.stderr);
  t.regex(run.url, /^http:\/\/127\.0\.0\.1:/);
  t.true(rows.filter(({ reason }) => reason === 'redirect-loop').length >= 5);
  t.true(rows.some(({ outcome }) => outcome === 'checked'));
  for (const name of ['crawlrank_urls_total', 'crawlrank_result_urls'])
    t.deepEqual(above0(run.final, name), countsOf(rows, name, 'outcome'));
  const reasons = 'crawlrank_url_reasons_total';
  t.deepEqual(above0(run.final, reasons), countsOf(rows, reasons, 'outcome', 'reason'));
  const [running, final] = [run.running, run.final].map(samples);
  t.true(running.crawlrank_requests_in_flight >= 1);
  t.true(running.process_resident_memory_bytes > 2 ** 20);
  t.is(final.crawlrank_request_duration_seconds_count, site.log.length);
  t.is(final.crawlrank_body_bytes_total, JSON.parse(run.read('stats.json')).bytes);
  t.is(final.crawlrank_queued_urls, 0);
  t.notRegex(run.final, /127\.0\.0\.1|out\.test/);
}

test.serial('the final counts equal pages.csv', (t) => equalsPages(t, []));
test.serial('the final counts equal pages.csv with a state', (t) => equalsPages(t, ['--state=crawl.db']));
db.dbTest('the final counts equal pages.csv on PostgreSQL', (t) => equalsPages(t, ['--state', db.fresh()]));

test.serial('a resume and a recrawl count their own work, and give the whole crawl at the end', async (t) => {
  const routes = { '/': linking('/last', '/a'), '/a': 'a', '/new': 'new' };
  const site = await serve(t, (path) => (path === '/last' ? site.last.route : routes[path]));
  const { cwd } = await cli(t, [site.url(), '--state=crawl.db', '--max-pages=1'], {
    files: { 'c.json': '{"metrics":0}' },
  });
  const oks = ({ final }) =>
    ['urls_total', 'result_urls'].map((name) => samples(final)[`crawlrank_${name}{outcome="ok"}`]);
  t.deepEqual(oks(await watched(t, site, [site.url(), '--state=crawl.db', '--config=c.json'], { cwd })), [2, 3]);
  routes['/a'] = linking('/new');
  t.deepEqual(oks(await watched(t, site, ['recrawl', 'crawl.db', '--all', '--metrics=0'], { cwd })), [4, 4]);
});

const hasPromtool = !spawnSync('promtool', ['--version']).error;
if (!hasPromtool && !process.env.CI) test.skip('promtool accepts the metrics (promtool is not installed)', () => {});
else
  test.serial('promtool accepts the metrics of a check', async (t) => {
    const site = await trickySite(t);
    const { running, final } = await watched(t, site, ['check', site.url(), '--out=.', '--metrics=0']);
    for (const input of [running, final]) {
      const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
      t.deepEqual([status, stderr], [0, '']);
    }
  });

test.serial('a port in use, or a bad address, is refused before the first request', async (t) => {
  const site = await serve(t, { '/': 'home' });
  const run = await cli(t, [site.url(), '--metrics', String(site.port)]);
  t.deepEqual(
    [run.status, run.stderr],
    [1, `crawlrank: --metrics: 127.0.0.1:${site.port} is in use; choose another port\n`],
  );
  const state = join(scratch(t), 'crawl.db');
  await t.throwsAsync(crawl(site.url(), { metrics: site.port, state }).toArray(), { message: /is in use/ });
  for (const metrics of ['', 'localhost', ':80', '::1:80', '[x]:80', 65_536, -1, 1.5, true])
    t.throws(() => crawl(site.url(), { metrics }), { message: /^metrics: expected PORT or HOST:PORT/ });
  t.deepEqual(site.log, []);
  t.is((await crawl(site.url(), { state }).toArray()).length, 1);
});

test.serial('the library shows the queue and the hosts that wait, and closes with the crawl', async (t) => {
  const site = await serve(t, {
    'slow.test/robots.txt': text('User-agent: *\nCrawl-delay: 20'),
    'busy.test/': reply(429, { 'retry-after': '60' }),
  });
  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === '::1');
  const metrics = `${hasIpv6 ? '[::1]' : '127.0.0.1'}:${await closedPort()}`;
  const url = `http://${metrics}/metrics`;
  const stopper = new AbortController();
  const seeds = ['slow.test', 'busy.test'].map((host) => site.url('/', host));
  const done = crawl(seeds, { metrics, resolve: site.resolve, stopSignal: stopper.signal, threads: 1 }).toArray();
  let now;
  await until(async () => {
    now = samples(await scrape(url, AS_PROMETHEUS).catch(() => ''));
    return (
      now['crawlrank_waiting_hosts{cause="retry-after"}'] === 1 && now['crawlrank_waiting_hosts{cause="pace"}'] === 1
    );
  });
  t.is(now.crawlrank_queued_urls, 2);
  t.is(now['crawlrank_urls_total{outcome="ok"}'], 0);
  t.is((await fetch(`http://${metrics}/`)).status, 404);
  stopper.abort();
  await done;
  await t.throwsAsync(scrape(url));
});

test.serial('reasons that a stage invents make few series', async (t) => {
  const metrics = await closedPort();
  const seeds = Array.from({ length: 200 }, (_, at) => `http://127.0.0.1:${metrics}/${at}`);
  let count = 0;
  let reasons;
  for await (const { url, lease } of frontier(seeds, { metrics, ignoreRobots: true })) {
    if (++count === 200)
      reasons = above0(await scrape(`http://127.0.0.1:${metrics}/metrics`), 'crawlrank_url_reasons_total');
    await lease.skip(count === 199 ? 'trap' : count % 2 ? `rule-${count}` : url);
  }
  t.is(Object.keys(reasons).length, 34);
  t.is(reasons['crawlrank_url_reasons_total{outcome="skipped",reason="trap"}'], 1);
  t.is(reasons['crawlrank_url_reasons_total{outcome="skipped",reason="other"}'], 166);
});
