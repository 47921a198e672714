import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { browserTest } from '../support/browser.js';
import { cli, scratch, startCli } from '../support/run.js';
import { closedPort, hang, html, linking, redirect, reply, serve, text, until } from '../support/server.js';
import { inFolder, page as clean } from '../support/sites.js';
import { serveTls } from '../support/tls.js';
import {
  downloaded,
  PHONE,
  paths,
  press,
  reported,
  shows,
  startCrawl,
  startUi,
  tab,
  texts,
  wording,
} from '../support/views.js';

const isInWindow = (locator) => () =>
  locator.evaluate((element) => {
    const { top, bottom, left } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight + 1 && left >= 0 && left < innerWidth - 100;
  });

browserTest('the report speaks plainly, offers the facts, and finds a folder by its path', async (t, page) => {
  const files = {
    'index.html': clean(
      `<a href=gone.html>First words</a>\n<a href=/gone.html>Other words</a>${linking('docs/', 'api/', 'API/', 'guid.html')}`,
    ),
    'guide.html': clean('', { head: '<meta name=robots content=noindex>' }),
    'docs/index.html': clean(linking('a', 'b')),
    'api/index.html': clean(linking('c')),
    'API/index.html': clean(linking('d')),
  };
  await page.goto((await reported(t, ['check', 'docs', '--offline'], { files: inFolder(files, 'docs') })).url);
  await shows(t, wording(page.locator('header')), /^localhost\n[^]*Crawled by crawlrank on \d+ \w+ \d{4}$/);
  await shows(
    t,
    wording(page.locator('.lead')),
    /5 pages were read, and search engines may list 4.\s+Visitors can meet 7 errors on 4 pages: broken links \(7\)/,
  );
  await shows(t, wording(page.locator('.kinds li').first()), /Broken links[^]*7$/);
  await shows(t, wording(page.locator('.rows')), /about the average page/);
  t.deepEqual(await texts(page.locator('.charts h2'))(), [
    'Pages for search engines',
    'URLs by status',
    'Pages by clicks from the start',
  ]);
  t.false((await texts(page.locator('nav a:visible'))()).includes('Domains'));
  await page.emulateMedia({ media: 'print' });
  t.false(await page.getByRole('navigation').isVisible());
  await page.emulateMedia({ media: 'screen' });

  await tab(page, 'Findings');
  await page.getByLabel('Severity').selectOption('error');
  await shows(t, texts(page.locator('.group', { hasText: 'gone.html' }).locator('q, .href')), [
    'First words',
    'gone.html',
    'Other words',
    '/gone.html',
  ]);
  await shows(t, wording(page.locator('.guess')), /Did you mean http:..localhost.guide.html\?/);
  for (const [folder, count] of [
    ['/docs/', 2],
    ['/api/', 1],
    ['docs/', 7],
  ]) {
    await page.getByLabel('Folder').fill(folder);
    await shows(t, wording(page.locator('.found')), new RegExp(`^${count} finding`));
    t.is(
      (await downloaded(page, () => press(page, 'Download these findings'))).text.trim().split('\n').length,
      count + 1,
    );
  }
  await tab(page, 'Pages');
  await page.getByLabel('Indexable').check();
  await press(page.locator('thead'), 'Indexable');
  await shows(t, texts(page.locator('td.fact')), ['no', 'yes', 'yes', 'yes', 'yes']);
});

browserTest('a domain is found by its name, and a hop by its way', async (t, page) => {
  const hosts = ['hub.test', 'myhub.test', 'docs.test', 'd.test'];
  const site = await serve(t, {
    '/': linking('/a', ...hosts.map((host) => `http://${host}:PORT/`)),
    '/a': redirect('/b'),
    '/b': redirect('/c'),
  });
  const run = await reported(t, [site.url('/', 'hub.test'), '--scope', 'all', '--audit', ...site.flags]);
  await page.goto(`${run.url}#domains?q=site:docs.test:${site.port}`);
  await shows(t, texts(page.locator('tbody a')), [`docs.test:${site.port}`]);
  await tab(page, 'Graph');
  await page.locator(`.graph a[aria-label^="hub.test"]`).press('Enter');
  await shows(t, texts(page.locator('tbody a')), [`hub.test:${site.port}`]);
  for (const [path, way] of [
    ['/b', '/ /a /b'],
    ['/c', '/ /a /b /c'],
  ]) {
    await page.goto(`${run.url}#pages?url=${site.url(path, 'hub.test')}`);
    await shows(t, paths(page.locator('.chain a')), way);
    await shows(t, wording(page.locator('dialog .references')), /Broken links/);
  }
});

for (const [name, device] of Object.entries({
  'in a window': { viewport: { width: 1280, height: 800 } },
  'on a phone': PHONE,
})) {
  browserTest(
    `the graph, a deep hit and the place in a list stay in view ${name}`,
    async (t, page) => {
      const site = await serve(t, (path) => {
        const at = Number(path.slice(2));
        const links = [`/p${at + 1}`, '/p0', '/p1', '/p2'].filter((_, place) => place > 0 || at < 110);
        return path.startsWith('/p') ? `<title>Step ${at}.</title>${linking(...links, `/gone${at % 12}`)}` : undefined;
      });
      const { url } = await reported(t, [site.url('/p0')]);
      await page.goto(`${url}#graph`);
      await shows(t, async () => (await page.locator('.graph text').allTextContents()).slice(0, 3).sort(), [
        'p0',
        'p1',
        'p2',
      ]);
      await page.locator('.graph a').nth(40).focus();
      await shows(t, wording(page.locator('p.chosen')), /\/p\d+: 0\.\d+/);
      await shows(t, isInWindow(page.locator('p.chosen')), true);
      await shows(t, isInWindow(page.locator('.frame')), true);

      await page.goto(`${url}#tree?q=108.`);
      await shows(t, isInWindow(page.locator('.hit')), true);
      await page.goto(`${url}#findings`);
      const all = page.getByRole('link', { name: /^Show all/ }).nth(8);
      await all.click();
      await page.getByRole('link', { name: '← All findings' }).click();
      await shows(t, () => all.evaluate((link) => link === document.activeElement), true);
      await shows(t, isInWindow(all), true);
    },
    device,
  );
}

browserTest('the local page follows a crawl from the keyboard, and Back leads to the crawl before', async (t, page) => {
  const held = [];
  const site = await serve(t, {
    '/a': `<title>Of A</title>${linking('/held')}`,
    '/held': (...call) => held.push(call),
    '/b': '<title>Of B</title>',
  });
  await page.goto(`${(await startUi(t)).url}#pages`);
  await page.getByLabel('URL', { exact: true }).fill(site.url('/a'));
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await until(() => held.length > 0);
  await press(page, 'Update now');
  await shows(t, paths(page.locator('tbody a')), '/a');
  html('')(...held[0]);
  await shows(t, paths(page.locator('tbody a')), '/held /a');
  await page.getByLabel('Filter pages').fill('of a');
  await page.getByRole('link', { name: site.url('/a') }).click();
  await press(page, 'Close');
  await startCrawl(page, site.url('/b'));
  await shows(t, paths(page.locator('tbody a')), '/b');
  t.is(await page.getByLabel('Filter pages').inputValue(), '');
  await page.goBack();
  await page.goBack();
  await shows(t, wording(page.locator('dialog h2')), 'Of A');
});

browserTest('the page says why a site is dead, or a crawl partial', async (t, page) => {
  let isDown = false;
  const site = await serve(t, (path, host) => {
    const dying = () =>
      isDown ? (request) => request.socket.destroy() : path === '/1' ? ((isDown = true), linking('/2')) : linking('/1');
    const routes = {
      good: () => (path === '/' ? '<img alt src=/slow.png>' : path === '/slow.png' ? hang : undefined),
      app: () => '<div id=root></div><script></script>',
      hangs: () => hang,
      busy: () => reply(503),
      missing: () => reply(404),
      closed: () => text('User-agent: *\nDisallow: /'),
      dying,
    };
    return routes[host.replace('.test', '')]();
  });
  const untrusted = await serveTls(t, {});
  const at = (name) => site.url('/', `${name}.test`);
  const [error, notices] = [wording(page.getByRole('alert')), wording(page.locator('.notice:visible'))];
  await page.goto(
    (await startUi(t, [...site.flags, ...untrusted.flags, '--audit', '--retries', '0', '--timeout', '3s'])).url,
  );
  await startCrawl(page, at('app'));
  await shows(t, notices, /Warning: .*empty without JavaScript[^]*what visitors see there was not checked/);
  await shows(t, wording(page.locator('.counters')), /^Results/);
  const dead = [
    [`http://127.0.0.1:${await closedPort()}/`, /took no connection/],
    [untrusted.url(), /no secure connection/],
    [at('busy'), /failed while it answered/],
    [at('missing'), /no such page/],
    [at('closed'), /robots.txt keeps it out/],
    [at('hangs'), /did not answer in time/],
  ];
  for (const [url, reason] of dead) {
    await startCrawl(page, url);
    await shows(t, error, reason);
    t.false(await page.getByRole('navigation').isVisible());
  }

  for (const [name, path, read, expected] of [
    ['hangs', '/robots.txt', error, /Partial, because the crawl was stopped before its first page/],
    ['good', '/slow.png', notices, /partial, because the crawl was stopped/],
  ]) {
    site.log.length = 0;
    await startCrawl(page, at(name));
    await until(() => site.log.some((entry) => entry.path === path));
    await press(page, 'Stop');
    await shows(t, read, expected);
  }
  await startCrawl(page, at('dying'));
  await shows(t, notices, /Warning: dying.test.*wait/);
  await press(page, 'Stop');
  await shows(t, wording(page.locator('.counters')), /^Results/);
});

browserTest('the page says that an index is behind after a kill, and that its state is gone', async (t, page) => {
  const site = await serve(t, { '/': `river ${linking('/a')}`, '/a': `lake ${linking('/b')}`, '/b': hang });
  const cwd = scratch(t, { 'file.json': '' });
  await cli(t, [site.url(), '--state', 'crawl.db', '--index', '--max-pages', '1'], { cwd });
  const resumed = startCli(t, ['--state', 'crawl.db', '--max-pages', '9'], { cwd });
  await until(() => site.paths().includes('/b'));
  resumed.child.kill('SIGKILL');
  await resumed.done;
  await page.goto(`${(await startUi(t, ['crawl.db'], cwd)).url}#pages?search=lake`);
  await shows(t, wording(page.locator('dialog')), /The index is behind/);
  await press(page, 'Close');
  for (const name of ['crawl.db', 'crawl.db-wal', 'crawl.db-shm']) rmSync(join(cwd, name), { force: true });
  await shows(t, wording(page.getByRole('alert')), /crawl.db is gone/);
  t.false(await page.getByText('Download', { exact: true }).isVisible());
  const refused = await cli(t, ['ui', 'file.json/x.db'], { cwd });
  t.deepEqual([refused.status, refused.stderr], [1, 'crawlrank: file.json/x.db: not a directory\n']);
});
