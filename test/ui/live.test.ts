import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseString } from 'fast-csv';
import { browserTest } from '../support/browser.js';
import { useCluster } from '../support/postgres.js';
import { cli, scratch, startCli } from '../support/run.js';
import { after, closedPort, html, linking, redirect, serve, until } from '../support/server.js';
import {
  askUi,
  downloaded,
  PHONE,
  paths,
  press,
  shows,
  startCrawl,
  startUi,
  tab,
  texts,
  wording,
} from '../support/views.js';

const db = useCluster();
const STATES = { SQLite: () => 'new.db', ...(!db.isSkipped && { PostgreSQL: db.fresh }) };

const counters = (page) => wording(page.locator('.counters'));

async function pagesFile(page) {
  await page.getByText('Download', { exact: true }).click();
  return (await downloaded(page, () => page.getByRole('link', { name: 'pages.csv', exact: true }).click())).text;
}

browserTest('the page starts a crawl, shows it growing, stops it, and keeps the results', async (t, page) => {
  const site = await serve(t, (path) => after(40, linking(`${path}a`, `${path}b`)));
  const ui = await startUi(t);
  await page.goto(`${ui.url}#tree`);
  await page.getByText('No crawl yet').waitFor();
  await startCrawl(page, 'javascript:alert(1)');
  await page.getByRole('alert').getByText('is not a web address').waitFor();

  await page.getByLabel('URL').fill(site.url());
  await page.getByLabel('Depth').fill('20');
  await page.getByLabel('Page limit').fill('');
  await page.getByLabel('Follow external sites').check();
  t.is(await page.locator('.command').textContent(), `crawlrank ${site.url()} --max-depth 20 --scope all`);
  await page.getByRole('button', { name: 'Start' }).dblclick();
  await page.locator('.twisty[aria-expanded=false]').first().click();
  await page.locator('.tree li[aria-level="3"]').first().waitFor();
  await shows(t, counters(page), /^Crawling \d{2,} pages/);
  t.deepEqual([await page.locator('.error').textContent(), ui.stderr.match(/Crawling into/g).length], ['', 1]);

  // What has the keyboard stays in its place, and nothing speaks of an end.
  await page.keyboard.press('Tab');
  const focused = await page.locator('.tree :focus').elementHandle();
  await shows(t, wording(page.locator('.age')), /are [2-9] seconds old/);
  t.true(await focused.evaluate((element) => element.isConnected));
  await tab(page, 'Findings');
  await shows(t, wording(page.locator('.notice')), /the crawl is still running/);
  t.notRegex(await wording(page.locator('.view'))(), /ended/);
  await tab(page, 'Tree');
  await page.locator('.twisty[aria-expanded=false]').first().click();

  await press(page, 'Stop');
  await shows(t, counters(page), /^Results/);
  const final = await counters(page)();
  await page.reload();
  await page.locator('.tree li[aria-level="3"]').first().waitFor();
  t.deepEqual([await counters(page)(), await page.getByLabel('URL').inputValue()], [final, site.url()]);
  await shows(t, wording(page.locator('.notice')), /These results are partial/);
  t.is((await pagesFile(page)).match(/,ok,200,/g).length, Number(/\d+/.exec(final)[0]));
});

browserTest('the form offers the audit, and the counter of failures equals the table', async (t, page) => {
  const site = await serve(t, {
    '/': `<img src=/none.png>${linking('/1', 'http://other.test:PORT/gone')}`,
    '/1': redirect('/2'),
    '/2': redirect('/1'),
  });
  await page.goto((await startUi(t, site.flags)).url);
  await page.getByLabel('Audit the pages').check();
  await page.getByLabel('Check links to other sites').check();
  await startCrawl(page, site.url());
  await shows(t, counters(page), 'Results 1 page, 0 waiting, 3 failed');
  await page.getByRole('link', { name: /^Failed/ }).click();
  await shows(t, paths(page.locator('tbody a')), '/1 /2 /gone');
  await tab(page, 'Findings');
  await shows(t, wording(page.locator('.group h3')), /Broken assets/);
});

for (const [kind, fresh] of Object.entries(STATES)) {
  browserTest(`${kind}: a crawl by another process shows as running, and its end within moments`, async (t, page) => {
    const held = [];
    const many = Array.from({ length: 300 }, (_, at) => `/${at}`);
    const site = await serve(t, (path) =>
      path === '/'
        ? linking('/held')
        : path === '/held'
          ? (...call) => held.push(call)
          : path === '/robots.txt'
            ? undefined
            : '',
    );
    const [state, cwd] = [fresh(), scratch(t)];
    const ui = await startUi(t, [state], cwd);
    const crawl = startCli(t, [site.url(), '--state', state, '--timeout', '0'], { cwd });
    await page.goto(`${ui.url}#pages`);
    await shows(t, counters(page), 'Crawling 1 page, 1 waiting, 0 failed');
    await shows(t, wording(page.locator('.age')), /The views below are \d+ seconds? old/);
    t.true(await page.getByRole('button', { name: 'Stop' }).isDisabled());

    await until(() => held.length > 0);
    html(linking(...many))(...held[0]);
    await crawl.done;
    // The very next answer is final, however long the server meant to rest.
    t.like(await (await askUi(ui.url, '/api/status')).json(), {
      phase: 'done',
      counts: { pages: 302 },
      viewsAgeMs: null,
    });
    await shows(t, wording(page.locator('.position')), '1–50 of 302 pages');
    await shows(t, () => page.locator('.age').isVisible(), false);
    t.is(await pagesFile(page), crawl.read('pages.csv'));
  });

  browserTest(
    `${kind}: a dead address does not use up the state, and an earlier crawl can be shown again`,
    async (t, page) => {
      const [first, second] = [await serve(t, { '/': linking('/a'), '/a': '' }), await serve(t, { '/': '' })];
      const state = fresh();
      const ui = await startUi(t, [state, '--retries', '0']);
      await page.goto(`${ui.url}#pages`);
      await startCrawl(page, `http://127.0.0.1:${await closedPort()}/`);
      await shows(
        t,
        wording(page.getByRole('alert')),
        /no page was crawled.*its host took no connection.*Check the port/,
      );
      t.false(existsSync(join(ui.cwd, 'new.db')));

      await page.getByLabel('Audit the pages').check();
      await startCrawl(page, first.url());
      await shows(t, counters(page), 'Results 2 pages, 0 waiting, 0 failed');
      const stored = await (await cli(t, ['export', state], { cwd: ui.cwd })).rows('pages.csv');
      t.deepEqual(stored.map(({ url }) => url).sort(), [first.url(), first.url('/a')]);

      await startCrawl(page, second.url());
      await shows(t, texts(page.locator('tbody a')), [second.url()]);
      await page.getByLabel('Crawl shown').selectOption('0');
      await page.reload();
      await shows(t, texts(page.locator('tbody a')), [first.url('/a'), first.url()]);
      t.deepEqual(await parseString(await pagesFile(page), { headers: true }).toArray(), stored);
      await page.getByLabel('Crawl shown').focus();
      await page.goBack();
      await shows(t, texts(page.locator('tbody a')), [second.url()]);
      t.is(await page.getByLabel('Crawl shown').inputValue(), '1');
    },
  );
}

browserTest('a search gives more hits on request, and warns when the index is behind', async (t, page) => {
  const many = Array.from({ length: 80 }, (_, at) => `/${at}`);
  const site = await serve(t, (path) =>
    path === '/robots.txt' ? undefined : `needle ${path} ${path === '/' ? linking(...many) : ''}`,
  );
  const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db', '--index', '--max-pages', '70']);
  await page.goto((await startUi(t, ['crawl.db'], cwd)).url);
  await page.getByLabel('Search the pages').fill('needle');
  await page.keyboard.press('Enter');
  const dialog = page.getByRole('dialog');
  for (const count of [30, 60]) {
    await shows(t, () => dialog.locator('li').count(), count);
    await press(dialog, 'More hits');
  }
  await shows(t, () => dialog.locator('li').count(), 70);
  t.deepEqual([await dialog.getByText('More hits').count(), await dialog.locator('.notice').isVisible()], [0, false]);

  await cli(t, ['--state', 'crawl.db', '--max-pages', '100'], { cwd });
  await shows(t, wording(dialog.locator('.notice')), /The index is behind the crawl.*crawlrank index crawl.db/);
  await dialog.getByRole('link').first().click();
  await dialog.getByText('Path from a seed').waitFor();
  await page.goBack();
  await shows(t, () => dialog.locator('li').count(), 70);
});

browserTest(
  'on a phone the download menu, and every view, stay on the screen',
  async (t, page) => {
    const long = `/${'long'.repeat(40)}`;
    const site = await serve(t, { '/': linking(long, `${long}/gone`), [long]: `<title>${long}</title>` });
    for (const flags of [[], ['--index']]) {
      const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db', '--audit', ...flags]);
      await page.goto((await startUi(t, ['crawl.db'], cwd)).url);
      await page.getByText('Download', { exact: true }).tap();
      const { x, width } = await page.locator('.menu .card').boundingBox();
      t.true(x >= 0 && x + width <= PHONE.viewport.width);
      await page.keyboard.press('Escape');
    }
    for (const name of await texts(page.locator('nav a:visible'))()) {
      await tab(page, name);
      await page.locator('.view :is(.grid, .group, .tree, .graph, .list)').first().waitFor();
      t.is(await page.locator('html').evaluate((root) => root.scrollWidth), PHONE.viewport.width, name);
    }
  },
  PHONE,
);
