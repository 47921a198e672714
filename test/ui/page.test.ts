import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { browserTest } from '../support/browser.js';
import { cli, scratch, startCli } from '../support/run.js';
import { after, linking, redirect, serve, text, until } from '../support/server.js';

const HOSTILE = '</script><img src=x onerror=alert(1)><!--';
const ESCAPED = HOSTILE.replaceAll('<', '&lt;');
const SITE = {
  '/': `<title>Home</title>${linking('/a', '/b', '/c', '/1')}<a href="/gone'><svg/onload=alert(2)>">${ESCAPED}</a><a href="javascript:alert(3)">x</a>`,
  '/a': `<title>${HOSTILE}</title>${ESCAPED} needle ${linking('/deep', '/')}`,
  '/b': '<title>Twin</title>',
  '/c': '<title>Twin</title>',
  '/deep': linking('/'),
  '/1': redirect('/2'),
  '/2': redirect('/a'),
  '/listed': '<title>=1+1</title>',
  '/sitemap.xml': text('<urlset><url><loc>/listed</loc></url></urlset>'),
};

const tab = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
const paths = async (locator) => (await locator.allTextContents()).map((url) => new URL(url).pathname).join(' ');

async function startUi(t, args = [], cwd = scratch(t)) {
  const run = startCli(t, ['ui', ...args], { cwd, env: { TMPDIR: cwd } });
  await until(() => run.stdout.endsWith('\n') || run.child.exitCode !== null);
  return Object.assign(run, { url: run.stdout.trim() });
}

browserTest(
  'the report opens from disk, asks for nothing, and keeps hostile text as text',
  async (t, page, requests) => {
    const site = await serve(t, SITE);
    const run = await cli(t, [site.url(), '--sitemaps', '--write', 'report']);
    t.regex(run.read('pages.csv'), /,'=1\+1,/);
    await page.goto(pathToFileURL(join(run.cwd, 'report.html')).href);
    t.deepEqual(await page.locator('.figures dd').allTextContents(), ['6', '1', '2', '1', '0']);
    t.is(await page.locator('.chart').count(), 3);

    await tab(page, 'Pages');
    await page.getByRole('button', { name: 'Page', exact: true }).click();
    t.is(await paths(page.locator('tbody a')), '/ /a /b /c /deep /listed');
    await page.keyboard.press('Enter');
    t.is(await paths(page.locator('tbody a')), '/listed /deep /c /b /a /');
    await page.getByLabel('Filter pages').fill('ONERROR');
    t.deepEqual(await page.locator('tbody .title').allTextContents(), [HOSTILE]);

    await tab(page, 'Tree');
    await page.getByRole('button', { name: `Pages under ${HOSTILE}` }).click();
    t.is(await paths(page.locator('.tree a')), '/ /a /deep /b /c');

    await tab(page, 'Findings');
    await page.locator('summary').first().waitFor();
    const headings = await page.locator('summary h2').allTextContents();
    t.deepEqual(headings.toSorted(), [
      'Broken links',
      'Duplicate pages',
      'Missing titles',
      'Pages that nothing links to',
      'Redirect chains',
      'Repeated titles',
    ]);
    t.true((await page.locator('q').allTextContents()).includes(HOSTILE));

    await tab(page, 'Graph');
    await page.locator('circle').first().waitFor();
    t.deepEqual([await page.locator('circle').count(), await page.locator('img').count(), requests.length], [6, 0, 1]);
  },
);

browserTest('the page starts a crawl, shows it growing, stops it, and keeps the results', async (t, page) => {
  const site = await serve(t, (path) => after(40, `<title>${HOSTILE}</title>${linking(`${path}a`, `${path}b`)}`));
  const ui = await startUi(t);
  await page.goto(`${ui.url}#tree`);
  await page.getByText('No crawl yet').waitFor();
  await page.getByLabel('URL').fill('javascript:alert(1)');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('is not a web address').waitFor();

  await page.getByLabel('URL').fill(site.url());
  await page.getByLabel('Depth').fill('20');
  await page.getByLabel('Page limit').fill('');
  await page.getByLabel('Follow external sites').check();
  t.is(await page.locator('code').textContent(), `crawlrank ${site.url()} --max-depth 20 --scope all`);
  await page.getByRole('button', { name: 'Start' }).click();
  await page.locator('.twisty[aria-expanded=false]').first().click();
  await page.locator('.tree li[aria-level="3"]').first().waitFor();
  await page
    .locator('.counters')
    .getByText(/Crawling\d{2,} pages/)
    .waitFor();

  await page.getByRole('button', { name: 'Stop' }).click();
  await page.locator('.counters .done').waitFor();
  const counters = await page.locator('.counters').textContent();
  await page.reload();
  await page.locator('.tree').waitFor();
  t.deepEqual(
    [await page.locator('.counters').textContent(), await page.getByLabel('URL').inputValue()],
    [counters, site.url()],
  );

  await page.getByText('Download').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'pages.csv', exact: true }).click(),
  ]);
  t.is(readFileSync(await download.path(), 'utf8').match(/,ok,200,/g).length, Number(/\d+/.exec(counters)[0]));
});

browserTest('a stored crawl can be searched, and a click on a page explains it', async (t, page) => {
  const site = await serve(t, SITE);
  const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db', '--index']);
  await page.goto((await startUi(t, ['crawl.db'], cwd)).url);
  await page.getByLabel('Search the pages').fill('needle');
  await page.keyboard.press('Enter');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('link', { name: site.url('/a') }).click();
  await dialog.getByText('A page at depth 1').waitFor();
  t.deepEqual(await dialog.getByRole('heading').allTextContents(), [
    HOSTILE,
    'Shortest chain from a seed',
    'Its rank comes from',
    'Links in',
    'Links out',
  ]);
  t.deepEqual(
    [await paths(dialog.locator('ul').last().locator('a')), await page.locator('img').count()],
    ['/deep /', 0],
  );
  await page.keyboard.press('Escape');
  t.false(await dialog.isVisible());
});

test.serial('the server refuses a foreign Host or Origin, and a command without the token', async (t) => {
  const site = await serve(t, {});
  const ui = await startUi(t);
  const { origin, port, searchParams } = new URL(ui.url);
  async function status(method, path, headers) {
    const [response] = await once(
      request(origin + path, { method, headers, agent: false }).end(
        method === 'POST' ? JSON.stringify({ url: site.url() }) : '',
      ),
      'response',
    );
    t.regex(response.resume().headers['content-security-policy'], /^default-src 'none'; script-src 'sha256-/);
    return response.statusCode;
  }
  const token = { 'x-token': searchParams.get('token') };
  const refused = [
    await status('GET', '/', { host: `evil.test:${port}` }),
    await status('GET', '/api/status', { origin: 'http://evil.test' }),
    await status('POST', '/api/start', { ...token, origin: 'null' }),
    await status('POST', '/api/start', {}),
    await status('POST', '/api/stop', { 'x-token': 'x'.repeat(32) }),
  ];
  t.deepEqual([refused, site.log], [Array(5).fill(403), []]);
  t.deepEqual(
    [await status('GET', '/files/crawl.db'), await status('POST', '/api/start', { ...token, origin })],
    [404, 200],
  );
  await until(() => site.paths().length > 0);
  t.regex((await cli(t, ['ui', '--port', port])).stderr, /^crawlrank: --port: \d+ is in use; choose another.*\n$/);
  ui.child.kill('SIGINT');
  t.is((await ui.done).status, 130);
});
