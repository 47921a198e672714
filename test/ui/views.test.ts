import { rankInWords } from '../../lib/core/format.js';
import { app, RENDER_LIGHTLY } from '../support/apps.js';
import { browserTest } from '../support/browser.js';
import { cli } from '../support/run.js';
import { linking, redirect, reply, serve } from '../support/server.js';
import { page as html } from '../support/sites.js';
import { bothOf, PHONE, pagedThrough, paths, press, reported, shows, tab, texts, wording } from '../support/views.js';

const HOSTILE = '</script><img src=x onerror=alert(1)><!--';
const ESCAPED = HOSTILE.replaceAll('<', '&lt;');
const SITE = {
  '/': html(
    `${linking('/a', '/caf%C3%A9', '/x/intro', '/y/intro', '/1')}<a href="/gone'><svg/onload=alert(2)>">${ESCAPED}</a><a href="javascript:alert(3)">x</a>`,
    { name: 'Home' },
  ),
  '/a': html(linking('/deep', '/', '/gone'), { title: HOSTILE, description: ESCAPED }),
  '/caf%C3%A9': html(),
  '/x/intro': html(),
  '/y/intro': html(),
  '/deep': html(linking('/')),
  '/1': redirect('/2'),
  '/2': redirect('/a'),
};

const cellsOf = (page) => () =>
  page
    .locator('.grid tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [
        row.querySelector('a').textContent,
        ...[...row.cells].slice(1).map((cell) => cell.textContent.replaceAll(',', '')),
      ]),
    );

browserTest(
  'the report opens from disk, asks for nothing, and keeps hostile text as text',
  async (t, page, requests) => {
    await page.goto((await reported(t, [(await serve(t, SITE)).url(), '--audit'])).url);
    await shows(t, async () => (await texts(page.locator('q'))()).includes(HOSTILE), true);
    await tab(page, 'Pages');
    await page.getByLabel('Filter pages').fill('ONERROR');
    await shows(t, texts(page.locator('tbody .title')), [HOSTILE]);
    await page.locator('tbody a').click();
    await shows(t, texts(page.locator('dialog h2')), [HOSTILE]);
    await page.keyboard.press('Escape');
    for (const name of ['Findings', 'Other URLs', 'Tree', 'Graph']) await tab(page, name);
    await shows(t, () => page.locator('.node').count(), 6);
    t.deepEqual([await page.locator('img, a[href^=javascript]').count(), requests.length], [0, 1]);
  },
);

browserTest('a route has details of its own, and is the page that why and --add-links mean by it', async (t, page) => {
  const site = await serve(t, { '/': app(`document.title = location.hash || 'Home'; link('#/about')`) });
  const files = { 'add.csv': `a.test:${site.port}/#/about,a.test:${site.port}\n` };
  const run = await reported(t, [site.url('/', 'a.test'), ...site.flags, ...RENDER_LIGHTLY], { files });
  await page.goto(run.url);
  await tab(page, 'Pages');
  await page.locator('tbody a', { hasText: 'about' }).click();
  await shows(t, texts(page.locator('dialog h2')), ['#/about']);
  const why = ['why', 'crawl.db', `a.test:${site.port}`, '--add-links', 'add.csv'];
  t.regex((await cli(t, why, { cwd: run.cwd })).stdout, /Its rank comes from:\n.*#\/about/);
  t.regex((await cli(t, ['why', 'crawl.db', `a.test:${site.port}/#/about`], { cwd: run.cwd })).stdout, /^\S+#\/about /);
});

browserTest('every count and score equals the CSV files, to the last page of each list', async (t, page) => {
  const site = await serve(t, (path, host) => {
    const at = Number(path.slice(1));
    if (Number.isNaN(at) || at % 13 === 12) return reply(404);
    const targets = [2 * at + 1, 2 * at + 2, at >> 2].filter((it) => it < 400 && host === '127.0.0.1');
    return at % 17 === 16
      ? redirect('/0')
      : html(linking(...targets.map((it) => `/${it}`), `http://site${at % 60}.test/`));
  });
  const run = await reported(t, [site.url('/0'), '--audit']);
  const [rows, findings, ranks, visits] = await Promise.all(
    ['pages', 'findings', 'pagerank_results', 'crawled_pages'].map((name) => run.rows(`${name}.csv`)),
  );
  const having = (outcome) => rows.filter((row) => row.outcome === outcome);
  const ofSeverity = (severity) => findings.filter((row) => row.severity === severity);
  t.true(having('ok').length > 100 && ranks.length > 50);
  for (const url of await bothOf(t, run)) {
    await page.goto(url);
    const lists = [
      having('ok'),
      having('redirect'),
      having('failed'),
      having('skipped'),
      ofSeverity('error'),
      ofSeverity('warning'),
      ofSeverity('notice'),
    ];
    await shows(
      t,
      texts(page.locator('.figures strong')),
      lists.map(({ length }) => String(length)),
    );
    const bars = (at) => texts(page.locator('.chart').nth(at).locator('.number'))();
    t.deepEqual(
      await bars(1),
      ['200', '302', '404'].map((status) => String(rows.filter((row) => row.status === status).length)),
    );
    const depths = [...new Set(having('ok').map(({ depth }) => depth))].sort((a, b) => a - b);
    t.deepEqual(
      await bars(2),
      depths.map((depth) => String(having('ok').filter((row) => row.depth === depth).length)),
    );
    await shows(
      t,
      () => page.locator('.rows .rank').evaluateAll((all) => all.map(({ title }) => title)),
      having('ok')
        .slice(0, 5)
        .map((row) => row.pagerank),
    );

    const all = () => pagedThrough(page.locator('.list'), cellsOf(page));
    await tab(page, 'Pages');
    t.deepEqual(
      await all(),
      having('ok').map((row) => [
        row.url,
        row.depth,
        row.inlinks,
        row.outlinks,
        rankInWords(Number(row.pagerank), having('ok').length),
      ]),
    );
    await page.goto(`${url}#domains`);
    await shows(t, wording(page.locator('thead th').first()), /^Domain/);
    const visitsOf = (domain) => visits.find((row) => row.domain === domain);
    t.deepEqual(
      await all(),
      ranks.map(({ domain, pagerank_score }) => [
        domain,
        visitsOf(domain).visit_count,
        visitsOf(domain).outgoing_links,
        pagerank_score,
      ]),
    );
    await page.goto(`${url}#urls?outcome=failed`);
    t.deepEqual(
      await all(),
      having('failed').map((row) => [row.url, 'failed']),
    );
    await tab(page, 'Graph');
    const [best] = having('ok');
    t.is(await page.locator('.graph a').first().getAttribute('aria-label'), `${best.url}: ${best.pagerank}`);
  }
});

browserTest('a filter reads escapes, and each view has an address that Back and reload keep', async (t, page) => {
  for (const url of await bothOf(t, await reported(t, [(await serve(t, SITE)).url()]))) {
    await page.goto(`${url}#pages`);
    const listed = paths(page.locator('tbody a'));
    await press(page, 'Page');
    await shows(t, listed, '/ /a /café /deep /x/intro /y/intro');
    await page.keyboard.press('Enter');
    await shows(t, listed, '/y/intro /x/intro /deep /café /a /');
    for (const filter of ['café', 'CAFE\u0301', 'caf%c3%a9', 'cafe']) {
      await page.getByLabel('Filter pages').fill(filter);
      await shows(t, listed, '/café');
    }
    await page.locator('tbody a').click();
    await page.reload();
    await page.getByRole('dialog').getByText('Score').waitFor();
    await page.goBack();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    t.deepEqual([await listed(), await page.getByLabel('Filter pages').inputValue()], ['/café', 'cafe']);
    await page.goBack();
    await shows(t, listed, '/y/intro /x/intro /deep /café /a /');
  }
});

browserTest('a click on any URL shows its path, findings, facts and links', async (t, page) => {
  const site = await serve(t, SITE);
  const run = await reported(t, [site.url(), '--audit']);
  const row = (await run.rows('pages.csv')).find(({ url }) => url === site.url('/a'));
  const dialog = page.getByRole('dialog');
  const section = (name) => dialog.locator('section', { has: page.getByRole('heading', { name }) });
  const urlsIn = (name) => paths(section(name).locator('li > a'));
  for (const url of await bothOf(t, run)) {
    await page.goto(`${url}#tree`);
    await page.getByRole('link', { name: site.url('/a') }).click();
    await shows(t, async () => (await texts(dialog.locator('dd'))()).slice(0, 10), [
      'about the average page',
      row.pagerank,
      '3 of 6',
      '1',
      row.inlinks,
      row.outlinks,
      'true',
      'none',
      'none',
      HOSTILE,
    ]);
    await shows(t, urlsIn('Path from a seed'), '/ /a');
    await shows(t, urlsIn('Links in'), '/');
    await shows(t, urlsIn('Links out'), '/ /deep /gone');
    await shows(t, wording(section('Findings')), /Broken links\s+This page\s*line 4/);
    await section('Links out').getByRole('link', { name: '/gone' }).click();
    await shows(t, urlsIn('Path from a seed'), '/ /a /gone');
    await shows(t, wording(dialog), /The server has no such page http-status 404\s+Correct the address/);
  }
  await shows(t, texts(section('Links in').locator('q')), ['link']);
});

browserTest('the tree can be searched, and is indented at any depth', async (t, page) => {
  const site = await serve(t, (path) => {
    const at = Number(path.slice(1));
    return at <= 30
      ? html(linking(`/${at + 1}`, `/leaf${at}`), { name: `Step ${at}.` })
      : path.startsWith('/leaf')
        ? html()
        : reply(404);
  });
  for (const url of await bothOf(t, await reported(t, [site.url('/0')]))) {
    await page.goto(`${url}#tree`);
    await press(page, 'Pages under Step 1.');
    await page.reload();
    await shows(
      t,
      async () => (await paths(page.locator('.tree a'))()).split(' ').sort().join(' '),
      '/0 /1 /2 /leaf0 /leaf1',
    );
    await page.getByLabel('Search the tree').fill('step 30.');
    await shows(t, paths(page.locator('.tree .hit a')), '/30');
    const lefts = await page
      .locator('.tree li')
      .evaluateAll((lines) => lines.map((it) => it.getBoundingClientRect().left));
    t.is(lefts.filter((left, at) => at === 0 || left > lefts[at - 1]).length, 31);
  }
});

browserTest(
  'the graph has distinct, readable labels, and takes the keyboard and touch',
  async (t, page) => {
    const site = await serve(t, SITE);
    await page.goto(`${(await reported(t, [site.url()])).url}#graph`);
    await press(page, 'Zoom in');
    const labels = async () => (await page.locator('.graph text').allTextContents()).sort();
    await shows(t, labels, [`127.0.0.1:${site.port}/`, 'a', 'café', 'deep', 'x/intro', 'y/intro']);
    await press(page, 'Zoom out');
    await page.locator('.graph a').first().focus();
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowDown');
    await shows(t, wording(page.locator('p.chosen')), /\/a: 0\.\d{6}$/);
    await page.keyboard.press('Enter');
    await shows(t, texts(page.locator('dialog h2')), [HOSTILE]);
    await page.keyboard.press('Escape');

    const node = page.getByRole('link', { name: '/café' }).locator('.node');
    await node.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await node.boundingBox();
    await page.touchscreen.tap(x + width + 2, y + height / 2);
    await shows(t, paths(page.locator('dialog h2 + p a')), '/café');
  },
  PHONE,
);

browserTest('a link from one view leads to just what it names in another', async (t, page) => {
  const site = await serve(t, {
    '/': html(`<img alt="" src=/none.png>${linking('/1', '/10')}`),
    '/1': html(),
    '/10': html(),
  });
  const seeds = ['a.test', 'data.test'].map((host) => site.url('/', host));
  const run = await reported(t, [...seeds, site.url('/dead', 'a.test'), ...site.flags, '--audit']);
  const dialog = page.getByRole('dialog');
  for (const url of await bothOf(t, run)) {
    await page.goto(`${url}#domains`);
    await page
      .locator('tbody')
      .getByRole('link', { name: `a.test:${site.port}`, exact: true })
      .click();
    await shows(t, wording(page.locator('.position')), '1–3 of 3 pages');
    await page.getByRole('link', { name: `${seeds[0]}1`, exact: true }).click();
    await dialog.getByRole('link', { name: 'Show in the tree' }).click();
    await shows(t, texts(page.locator('.tree .hit a')), [`${seeds[0]}1`]);
    t.is(await page.locator('.twisty').first().getAttribute('aria-expanded'), 'true');

    await press(page, '2 more');
    await shows(t, paths(dialog.locator('li a')), '/ /dead /');
    await page.goto(`${url}#findings?url=${seeds[0]}none.png`);
    await shows(t, wording(dialog), /no such page[^]*Broken assets/);
    t.notRegex(await wording(dialog)(), /nothing links|No link/);
    await page.goto(`${url}#findings`);
    await page.locator('.checks a').first().click();
    await shows(t, wording(page.locator(':focus')), 'What to mend first');
  }
});

browserTest('with --links content the views say which links carry no rank', async (t, page) => {
  const site = await serve(t, { '/': `<nav>${linking('/menu')}</nav>${linking('/cited')}`, '/menu': '', '/cited': '' });
  const run = await reported(t, [site.url(), '--links', 'content', '--precision', '3']);
  for (const url of await bothOf(t, run)) {
    await page.goto(`${url}#pages?url=${site.url()}`);
    await shows(t, paths(page.locator('dialog li', { hasText: 'carries no rank' }).locator('a')), '/menu');
    await shows(t, wording(page.locator('header')), /ranked with --links content/);
    await shows(
      t,
      () => page.locator('tbody .rank').evaluateAll((all) => all.map(({ title }) => title)),
      (await run.rows('pages.csv')).map((row) => row.pagerank),
    );
  }
});
