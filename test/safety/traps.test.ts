import { join } from 'node:path';
import test from 'ava';
import { smallHash } from '../../lib/core/hashes.js';
import { cli, crawled, listening, scratch } from '../support/run.js';
import { linking, serve } from '../support/server.js';
import { prose as proseOf } from '../support/sites.js';
import { stateKinds } from '../support/states.js';

const range = (count) => Array.from({ length: count }, (_, at) => at);
const prose = (name, words) => proseOf(smallHash(name), words);
const article = (path, links = '') => `<title>${path}</title><h1>${path}</h1><p>${prose(path, 40)}</p>${links}`;
const fetched = (pages) => Object.keys(pages).filter((path) => pages[path].outcome === 'ok');

/** A chain of real pages, the last of which lies far deeper than a trap's first pages. */
const REAL = range(40).map((at) => `/real/${'abcdefghij'[at % 10]}${'wxyz'[Math.floor(at / 10)]}`);
function beside(entry, trap) {
  return (path) => {
    if (path === '/robots.txt') return undefined;
    if (path === '/') return article(path, linking(entry, REAL[0]));
    return REAL.includes(path) ? article(path, linking(REAL[REAL.indexOf(path) + 1] ?? '/')) : trap(path);
  };
}

const DISOWNED = '<meta name=robots content="noindex,nofollow">';

const calendar = (path) => {
  const day = Date.parse(path.slice('/events/'.length));
  const on = (days) => new Date(day + days * 864e5).toISOString().slice(0, 10);
  return `<title>Events</title><h1>Events on ${on(0)}</h1><p>Nothing is planned.</p>${linking(...[-30, -1, 1, 30].map((days) => `/events/${on(days)}`))}`;
};

const TRAPS = {
  'filters in every combination': [
    '/shop',
    (path) => {
      const chosen = [...new URL(path, 'http://a.test').searchParams.keys()];
      const further = range(20).map((at) => `/shop?${[...new Set([...chosen, `f${at}`])].sort().join('=1&')}=1`);
      const products = range(30).filter((at) => !chosen.includes(`f${at % 20}`));
      return `<link rel=canonical href=/shop><h1>Shop</h1><p>${products.length} products</p><ul>${products.map((at) => `<li>${prose(`p${at}`, 3)}`).join('')}</ul>${linking(...further)}`;
    },
  ],
  'tools that are kept from robots, each with text of its own': [
    '/tool?name=a&action=edit',
    (path) =>
      DISOWNED + article(path, linking(...['x', 'y'].map((it) => `/tool?name=${smallHash(path + it)}&action=edit`))),
  ],
  'a calendar without end': ['/events/2024-05-01', calendar],
  'an answer for every path, with relative links': [
    '/any/',
    () => `<h1>Welcome</h1><p>${prose('same', 30)}</p>${linking('about/', 'news/', 'team/', 'shop/')}`,
  ],
};

for (const [name, [entry, trap]] of Object.entries(TRAPS)) {
  test(`the crawl ends by itself with every real page, despite ${name}`, async (t) => {
    const site = await serve(t, beside(entry, trap));
    const options = listening({ maxPages: 15_000 });
    const pages = await crawled([site.url()], options);
    t.true(fetched(pages).length < 12_500, `${fetched(pages).length} pages`);
    t.deepEqual(
      REAL.filter((path) => pages[path]?.outcome !== 'ok'),
      [],
    );
    t.true(Object.values(pages).some(({ reason }) => reason === 'trap'));
    const exclude = options.warnings.map((warning) => /^a trap at .*--exclude '(.*?)'/.exec(warning)[1]);
    const kept = fetched(await crawled([site.url()], { exclude, maxPages: 15_000 }));
    t.true(kept.length < 1500 && REAL.every((path) => kept.includes(path)), `${kept.length} with ${exclude.join()}`);
  });
}

const REAL_SITES = {
  'terse products': [
    2501,
    (path) =>
      path === '/'
        ? linking(...range(2500).map((at) => `/p?id=${at}`))
        : `<h1>Product ${path.slice(6)}</h1><p>In stock</p>`,
  ],
  'a long list that alone leads to its items': [
    3301,
    (path) => {
      if (path.startsWith('/item')) return article(path);
      const at = Number(path.split('=')[1] ?? -1);
      return `<h1>All items</h1>${linking(...(at < 299 ? [`/list?page=${at + 1}`] : []), ...range(at < 0 ? 0 : 10).map((it) => `/item/${10 * at + it}`))}`;
    },
  ],
  'a staging site, which keeps robots from every page': [
    600,
    (path) => DISOWNED + article(path, linking(`/?view=article&id=${(Number(path.split('id=')[1] ?? 0) % 599) + 1}`)),
  ],
  'a chain of tables of numbers': [
    1501,
    (path) => {
      const at = Number(path.split('/')[2] ?? 0);
      const cells = range(8).map((it) => `<tr><td>${(at * 7919 + it * 104_729) % 99_991}<td>${(at * it) / 8}`);
      return `<h1>Readings</h1><table>${cells.join('')}</table>${at < 1500 ? linking(`/table/${at + 1}`) : ''}`;
    },
  ],
};

for (const [name, [count, route]] of Object.entries(REAL_SITES)) {
  test(`no trap is seen in ${name}`, async (t) => {
    const site = await serve(t, (path) => (path === '/robots.txt' ? undefined : route(path)));
    const options = listening();
    t.is(fetched(await crawled([site.url()], options)).length, count);
    t.deepEqual(options.warnings, []);
  });
}

for (const kind of stateKinds()) {
  kind.test(
    'a resume goes on with what was known of a trap, why explains it, and --follow-traps goes on',
    async (t) => {
      const site = await serve(t, beside(...TRAPS['filters in every combination']));
      const cwd = scratch(t);
      const state = kind.fresh(cwd);
      await cli(t, [site.url(), '--state', state, '--max-pages', '800'], { cwd });
      const run = await cli(t, [site.url(), '--state', state, '--max-pages', '1700'], { cwd });
      t.regex(run.stderr, /a trap at .*\/shop/);
      const rows = await run.rows('pages.csv');
      const count = rows.filter((row) => row.outcome === 'ok').length;
      t.true(count < 1500, `${count} pages`);
      const why = await cli(t, ['why', state, rows.find((row) => row.reason === 'trap').url]);
      t.regex(why.stdout, /crawler trap \(.*shop/);
      const more = await cli(t, [site.url(), '--state', state, '--max-pages', '1600', '--follow-traps'], { cwd });
      t.regex(more.stderr, /holds 1,600 pages/);
    },
  );
}

test('a crawl that would outgrow the heap stops, writes its files and names --state', async (t) => {
  const site = await serve(t, (path) => {
    const links = range(100).map((at) => `/${Math.random().toString(36).slice(2)}/${'long'.repeat(40)}${at}`);
    return path === '/robots.txt' ? undefined : article(path, linking(...links));
  });
  const run = await cli(t, [site.url()], { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  t.is(run.status, 1);
  t.regex(run.stderr, /incomplete.*outgrow its 64 MB.*--state/);
  t.true((await run.rows('pages.csv')).length > 100);
});

test('the summary names a parameter by which many pages differ, but not one that names the page', async (t) => {
  const site = await serve(t, (path) => {
    const id = /id=(\d+)/.exec(path)?.[1];
    const links = range(15).flatMap((at) => [`/?id=${at}`, `/?id=${at}&reply=${at}`]);
    return path === '/robots.txt' ? undefined : `<title>Post ${id}</title>${linking(...links)}`;
  });
  const { stderr, cwd } = await cli(t, [site.url(), '--state', 's.db']);
  t.regex(stderr, /15 of 31 pages differ from another only by the parameter "reply".*--ignore-param reply/);
  t.notRegex(stderr, /--ignore-param id/);
  t.regex((await cli(t, ['export', join(cwd, 's.db')])).stderr, /--ignore-param reply/);
});
