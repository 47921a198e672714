import test from 'ava';
import { crawl } from '../../lib/index.js';
import { cli, scratch } from '../support/run.js';
import { after, hang, html, linking, serve } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const range = (length, name) => Array.from({ length }, (_, at) => name(at));
const ONE_AT_A_TIME = { threads: 1, concurrency: 1, ignoreRobots: true };

/** Breadth comes to /hub after the forty leaves. By cash it comes before them. */
const hubSite = (t) =>
  serve(t, (path) => {
    if (path === '/') return linking('/list', '/a', '/b');
    return path === '/list'
      ? linking(...range(40, (at) => `/leaf${at}`))
      : /^\/[ab]$/.test(path)
        ? after(100, linking('/hub'))
        : '';
  });

/** Five good hosts with endless sites, and behind one link a farm of endless hosts that answer at once. */
async function farmWeb(t) {
  const site = await serve(t, (path, host) => {
    if (host === 'seed.test')
      return linking(...range(5, (at) => site.url('/', `good${at}.test`)), site.url('/', 'farm.test'));
    if (host.startsWith('good')) return after(100, html(linking(...range(3, (at) => `${path}${at}`))));
    return linking(...range(40, (at) => site.url('/', `f${at}.${host}`)));
  });
  return site;
}

const kinds = [
  { name: 'memory', fresh: () => undefined, test: (title, run) => test.serial(`memory: ${title}`, run) },
  ...stateKinds(),
];
for (const kind of kinds) {
  kind.test('a link farm cannot take the budget', async (t) => {
    const site = await farmWeb(t);
    const farmPages = async (order) => {
      const options = {
        order,
        scope: 'all',
        maxPages: 60,
        resolve: site.resolve,
        threads: 1,
        state: kind.fresh(scratch(t)),
      };
      const pages = await crawl(site.url('/', 'seed.test'), options).toArray();
      t.is(pages.length, 60);
      return pages.filter(({ url }) => url.includes('farm')).length;
    };
    t.true((await farmPages('rank')) <= 10);
    if (kind.name === 'memory') t.true((await farmPages('breadth')) > 20);
  });

  kind.test('priority gives a script its own order', async (t) => {
    const site = await serve(t, (path) => (path === '/' ? linking(...range(90, (at) => `/${(at * 7) % 90}`)) : ''));
    const priority = ({ url }) => (url.endsWith('/5') ? Infinity : -Number(url.split('/').at(-1)));
    await crawl(site.url(), { ...ONE_AT_A_TIME, priority, maxPages: 5, state: kind.fresh(scratch(t)) }).toArray();
    t.is(site.log.map(({ path }) => path).join(' '), '/ /5 /0 /1 /2');
  });

  if (kind.name === 'memory') continue;
  kind.test('cash is kept across a resume', async (t) => {
    const site = await hubSite(t);
    const cwd = scratch(t);
    const state = kind.fresh(cwd);
    await cli(t, [site.url(), '--state', state, '--order', 'rank', '--max-pages', '4'], { cwd });
    t.deepEqual(site.paths(), ['/', '/a', '/b', '/list']);
    await cli(t, ['--state', state, '--max-pages', '5'], { cwd });
    t.is(site.log.at(-1).path, '/hub');
  });
}

test.serial('a rich host that is silent holds the others back only for a moment', async (t) => {
  const site = await serve(t, {
    'a.test/': linking('http://b.test:PORT/', '/list'),
    'a.test/list': linking(...range(20, (at) => `/${at}`)),
    'b.test/': hang,
    ...Object.fromEntries(range(20, (at) => [`/${at}`, ''])),
  });
  let pages = 0;
  const options = { order: 'rank', scope: 'all', maxPages: 30, resolve: site.resolve, timeoutMs: 0 };
  for await (const page of crawl(site.url('/', 'a.test'), options)) if (page.outcome === 'ok' && ++pages === 22) break;
  t.is(pages, 22);
});

test.serial('a priority that is no number is an error', async (t) => {
  const site = await serve(t, { '/': '' });
  for (const [priority, message] of [
    [() => NaN, /got NaN/],
    [async () => 1, /got a promise/],
  ])
    await t.throwsAsync(crawl(site.url(), { priority }).toArray(), { message });
});
