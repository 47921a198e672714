import { join } from 'node:path';
import test from 'ava';
import { crawlWithin } from '../../lib/crawl/crawl.js';
import { extractLinks, fetchPages, frontier } from '../../lib/index.js';
import { listening, scratch } from '../support/run.js';
import { gaps, hang, linking, redirect, serve, text, until } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const range = (length) => Array.from({ length }, (_, at) => at);
const [, postgres] = stateKinds();
const STORES = { memory: () => undefined, SQLite: (t) => join(scratch(t), 'crawl.db') };

/** The first host links to all others, each of which has a chain of pages and links to its neighbour's. */
async function serveHosts(t, hosts, pages, more = {}) {
  const site = await serve(t, (path, host) => {
    const at = Number(/\d+/.exec(host));
    if (path in more) return more[path];
    if (host === 'start.test') return linking(...range(hosts).map((it) => site.url('/0', `h${it}.test`)));
    const next = `/${Math.min(Number(path.slice(1)) + 1, pages - 1)}`;
    return linking(next, site.url(next, `h${(at + 7) % hosts}.test`));
  });
  const run = (options) =>
    crawlWithin(
      site.url('/', 'start.test'),
      { scope: 'all', resolve: site.resolve, ...options },
      { activeDomains: 8 },
    ).toArray();
  return { ...site, run, logOf: (at) => site.log.filter(({ host }) => host === `h${at}.test`) };
}

for (const [name, stateOf] of Object.entries(STORES)) {
  for (const order of ['breadth', 'rank']) {
    test.serial(`${name}: by ${order}, hosts that do not fit in memory get each URL asked for once`, async (t) => {
      const site = await serveHosts(t, 60, 25);
      const pages = await site.run({ state: stateOf(t), order });
      t.deepEqual([pages.length, site.places().length, new Set(site.places()).size], Array(3).fill(1501));
    });
  }

  test.serial(`${name}: hosts come in the order found, and large ones take turns with the rest`, async (t) => {
    const site = await serveHosts(t, 60, 1000);
    await site.run({ state: stateOf(t), maxPages: 2000, concurrency: 4 });
    const firsts = [...new Set(site.log.map(({ host }) => host))].slice(1).map((host) => Number(/\d+/.exec(host)));
    t.is(firsts.length, 60);
    t.true(
      firsts.every((at, place) => Math.abs(at - place) <= 12),
      firsts.join(),
    );
    t.true(range(60).every((at) => site.logOf(at).length > 10));
  });

  test.serial(`${name}: a delay and a budget outlast a host's time in memory`, async (t) => {
    const site = await serveHosts(t, 40, 9, { '/robots.txt': text('User-agent: *\nCrawl-delay: 0.15') });
    const state = stateOf(t);
    if (state) await site.run({ state, maxPagesPerDomain: 4, maxPages: 30 });
    const before = site.log.length;
    await site.run({ state, maxPagesPerDomain: 4 });
    t.deepEqual(
      range(40).map((at) => site.logOf(at).filter(({ path }) => path !== '/robots.txt').length),
      Array(40).fill(4),
    );
    site.log.splice(0, before);
    t.true(Math.min(...range(40).flatMap((at) => gaps(site.logOf(at)))) >= 150);
  });

  test.serial(`${name}: the best URL goes next, wherever its host is`, async (t) => {
    const site = await serveHosts(t, 300, 1);
    const priority = ({ url }) => Number(/h(\d+)/.exec(url)?.[1] ?? 0);
    const pages = await site.run({ state: stateOf(t), priority, concurrency: 1, maxPages: 41, ignoreRobots: true });
    t.true(pages.filter((page) => priority(page) >= 250).length >= 32, pages.map(priority).join());
  });

  test.serial(`${name}: sitemaps, redirects and checks end with few hosts in memory`, async (t) => {
    const site = await serve(t, (path, host) => {
      if (path === '/sitemap.xml')
        return text(
          `<urlset>${range(20)
            .map((at) => `<url><loc>/s${at}</loc></url>`)
            .join('')}</urlset>`,
        );
      if (path === '/' && !host.startsWith('www')) return redirect(site.url('/', `www.${host}`));
      return path === '/' ? linking(...range(20).map((at) => `/${at}`), site.url('/x', `out.${host}`)) : '';
    });
    const seeds = range(30).map((at) => site.url('/', `h${at}.test`));
    const options = { state: stateOf(t), resolve: site.resolve, sitemaps: true, checkLinks: true };
    t.is((await crawlWithin(seeds, listening(options), { activeDomains: 4 }).toArray()).length, 30 * 63);
  });
}

postgres.test('a worker forgets the hosts that it does not hold', async (t) => {
  const site = await serveHosts(t, 60, 5);
  t.is((await site.run({ state: postgres.fresh() })).length, 301);
});

test.serial('the queue counts URLs, and not the robots.txt files that they wait for', async (t) => {
  const site = await serve(t, (path, host) =>
    host === 'start.test' ? linking(...range(50).map((at) => site.url('/', `h${at}.test`))) : hang,
  );
  const options = { scope: 'all', resolve: site.resolve, concurrency: 2 };
  const urls = frontier(site.url('/', 'start.test'), options);
  const stages = [urls, fetchPages(options), extractLinks(options)];
  t.teardown(() => stages.forEach((stage) => stage.destroy()));
  stages.reduce((from, to) => from.pipe(to)).resume();
  await until(() => site.log.length === 4);
  t.is(urls.queueSize, 50);
});
