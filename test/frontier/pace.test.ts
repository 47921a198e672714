import test from 'ava';
import fc from 'fast-check';
import { priorityHeap } from '../../lib/core/collections/heap.js';
import { bareAnswer } from '../../lib/core/http/messages.js';
import { backoffMs, retryAfterMs } from '../../lib/core/http/retry.js';
import { Pace } from '../../lib/frontier/hosts/pace.js';
import { trapIn } from '../../lib/frontier/traps/limits.js';
import { crawl } from '../../lib/index.js';
import { fastClock } from '../support/clock.js';
import { crawled, ending, listening } from '../support/run.js';
import { gaps, hang, inTurn, linking, redirect, reply, serve } from '../support/server.js';

const failing = (status, headers = {}) => ({ ...bareAnswer('failed', 'http-status', status), headers });

test.serial('a delay holds for robots.txt, pages, redirects and retries', async (t) => {
  const site = await serve(t, {
    '/robots.txt': redirect('/rules'),
    '/': linking('/go', '/flaky', '/1'),
    '/go': redirect('/2'),
    '/flaky': inTurn(reply(503), ''),
  });
  await crawled(site.url(), { delayMs: 150, hostConcurrency: 8 });
  t.is(site.log.length, 8);
  t.true(Math.min(...gaps(site.log)) >= 150);
});

test.serial('what may pass is retried, and nothing else', async (t) => {
  const cut = (_request, response) =>
    response.writeHead(200, { 'content-length': 99 }).write('<html>', () => response.destroy());
  const firsts = {
    408: reply(408),
    429: reply(429),
    500: reply(500),
    reset: (request) => request.socket.resetAndDestroy(),
    cut,
    hang,
    404: reply(404),
  };
  const routes = Object.fromEntries(Object.entries(firsts).map(([name, route]) => [`/${name}`, inTurn(route, '')]));
  const site = await serve(t, { ...routes, '/never': reply(502) });
  const seeds = [...Object.keys(routes), '/never'].map((path, at) => site.url(path, `h${at}.test`));
  const pages = await crawled(seeds, { resolve: site.resolve, timeoutMs: 1000 });
  t.deepEqual(
    Object.keys(pages)
      .filter((path) => pages[path].outcome !== 'ok')
      .sort(),
    ['/404', '/never'],
  );
  t.deepEqual(
    ['/404', '/500', '/never'].map((path) => site.paths().filter((other) => other === path).length),
    [1, 2, 3],
  );
});

test.serial('a failure whose retry a limit took away still gets its row', async (t) => {
  const site = await serve(t, { '/bad': reply(500), '/good': '' });
  const pages = await crawled([site.url('/bad'), site.url('/good')], { maxPages: 1 });
  t.deepEqual(ending(pages['/bad']), ['failed', 500, 'http-status']);
});

test.serial('Retry-After pauses the whole host, and no other', async (t) => {
  const site = await serve(t, {
    '/': linking('/busy', '/1'),
    'a.test/busy': inTurn(reply(503, { 'retry-after': '2' }), ''),
  });
  const options = { resolve: site.resolve, hostConcurrency: 1 };
  await crawled([site.url('/', 'a.test'), site.url('/', 'b.test')], options);
  const [a, b] = ['a.test', 'b.test'].map((name) => site.log.filter(({ host }) => host === name));
  t.true(gaps(a)[2] >= 2000);
  t.true(b.at(-1).start < a[3].start);
});

test.serial('a pause of minutes is kept to the full, and the crawl then goes on', async (t) => {
  const site = await serve(t, { '/': inTurn(reply(429, { 'retry-after': '240' }), '') });
  const pages = await crawled(site.url(), { ignoreRobots: true }, { clock: fastClock(1000) });
  t.deepEqual([pages['/'].outcome, gaps(site.log)[0] >= 240], ['ok', true]);
});

test.serial('a host that asks for too long a pause is given up, with a reason', async (t) => {
  const site = await serve(t, { '/': linking('/busy', '/1'), '/busy': reply(429, { 'retry-after': '86400' }) });
  const options = listening({ hostConcurrency: 1 });
  const pages = await crawled(site.url(), options);
  t.deepEqual(
    [ending(pages['/busy']), ending(pages['/1'])],
    [
      ['failed', 429, 'http-status'],
      ['skipped', null, 'rate-limited'],
    ],
  );
  t.regex(options.warnings.join(), /given up: it asks us to wait 86400s/);
});

test('Retry-After is seconds or a date, and junk is nothing', (t) => {
  const date = 'Sun, 06 Nov 1994 08:49:37 GMT';
  const waits = [
    '7',
    'Sun, 06 Nov 1994 08:49:40 GMT',
    'Sunday, 06-Nov-94 08:49:41 GMT',
    'Sun Nov  6 08:49:42 1994',
    'soon 5',
    '-1',
    '',
  ];
  t.deepEqual(
    waits.map((wait) => retryAfterMs(failing(503, { date, 'retry-after': wait }))),
    [7000, 3000, 4000, 5000, 0, 0, 0],
  );
});

test('backoff doubles, with jitter', (t) => {
  const waits = Array.from({ length: 50 }, () => backoffMs(2));
  t.true(waits.every((wait) => wait >= 1000 && wait < 3000) && new Set(waits).size > 1);
});

for (const [status, answers, reason] of [
  [429, 8, 'rate-limited'],
  [500, 20, 'host-failing'],
]) {
  test(`a host that answers ${status} is slowed, then given up, unless it recovers`, (t) => {
    const pace = new Pace({}, fastClock(1));
    const note = (answer, count) => Array.from({ length: count }, () => pace.note(answer, performance.now(), false));
    note(failing(status), answers - 1);
    note(failing(404), 1);
    note(failing(status), answers - 1);
    t.is(pace.givenUp, null);
    t.true(pace.readyAt > performance.now() + 500);
    note(failing(status), 1);
    t.is(pace.givenUp.reason, reason);
  });
}

test('requests that fail together count once', (t) => {
  const pace = new Pace({}, fastClock(1));
  for (let count = 0; count < 50; count++) pace.note(failing(429), 0, false);
  t.is(pace.givenUp, null);
});

const TRAPS = {
  'a growing query': (path) => linking(`${path}${path.includes('?') ? '' : '?'}&q=${'x'.repeat(200)}`),
  'a repeated segment': () => linking('more/'),
  'a growing path': (path) => linking(`${path.length}/`),
  'too many links': () => linking(...Array.from({ length: 50_001 }, (_, at) => `/${at}`)),
};
for (const [name, route] of Object.entries(TRAPS)) {
  test.serial(`${name} ends with a trap row`, async (t) => {
    const site = await serve(t, route);
    t.like((await crawl(site.url()).toArray()).at(-1), { outcome: 'skipped', reason: 'trap' });
    t.true(site.log.length < 40);
  });
}

test('long real URLs are no traps', (t) => {
  const paths = [
    '/java.base/java/lang/class-use/java/lang/Object.html',
    '/2024/01/01/01/01/01/x',
    `/s?token=${'x/'.repeat(1500)}`,
  ];
  t.deepEqual(
    paths.filter((path) => trapIn(`https://a.test${path}`)),
    [],
  );
});

test('the heap gives its items by priority, then by turn, also after some have moved forward', (t) => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(9), fc.nat(5)), { size: 'medium' }), (pairs) => {
    const heap = priorityHeap();
    const items = pairs.map(([priority], turn) => ({ place: -1, priority, turn }));
    for (const item of items) heap.put(item);
    for (const item of items) heap.put(Object.assign(item, { priority: item.priority + pairs[item.turn][1] }));
    return items.toSorted((a, b) => b.priority - a.priority).every((item) => heap.pop() === item) && heap.size === 0;
  });
  t.notThrows(() => fc.assert(property, { seed: 1 }));
});

test.serial(
  'a URL that is asked for again goes before the rest, so a budget does not leave it without a row',
  async (t) => {
    const sloppy = (request) => request.socket.end('HTTP/1.1 200 OK\r\nbad header\r\n\r\n<html>');
    const site = await serve(t, { '/': linking('/a', '/b'), '/a': sloppy, '/b': '' });
    t.deepEqual(Object.keys(await crawled(site.url(), { maxPages: 2 })), ['/', '/a']);
  },
);
