import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { finishedState } from '../../lib/crawl/finished/finished-crawl.js';
import { inFolder, matcher, folded, readable } from '../../lib/products/report/catalog/matching.js';
import { packed } from '../../lib/products/report/packed.js';
import { pageShell } from '../../lib/products/report/page-shell.js';
import { reading } from '../../lib/store/open-state.js';
import { browserTest } from '../support/browser.js';
import { linking, serve } from '../support/server.js';
import { page as html, prose } from '../support/sites.js';
import { downloaded, press, reported, shows, wording } from '../support/views.js';

browserTest(
  'a report that cannot hold everything stays within its size, and names the file with the rest',
  async (t, page) => {
    const site = await serve(t, (path) => {
      const at = Number(path.slice(1));
      const hrefs = [2 * at + 1, 2 * at + 2, 0].filter((it) => it < 900).map((it) => `/${it}`);
      const outside = Array.from(
        { length: 5 },
        (_, link) => `http://${prose(5 * at + link, 4).replaceAll(' ', '-')}.test/`,
      );
      return at >= 0
        ? html(linking(...hrefs, `/gone/${prose(at, 20).replaceAll(' ', '-')}`, '/legal', ...outside), {
            title: prose(at, 40),
          })
        : undefined;
    });
    const run = await reported(t, [site.url('/0'), '--audit']);
    const findings = (await run.rows('findings.csv')).length;
    const data = await reading(join(run.cwd, 'crawl.db'), {}, async (opened) =>
      packed(await finishedState(opened.store, opened.options), 130_000),
    );
    t.true(JSON.stringify(data).length <= 130_100);
    writeFileSync(join(run.cwd, 'small.html'), pageShell(data).html);
    const url = pathToFileURL(join(run.cwd, 'small.html')).href;
    const numberIn = async (selector, pattern) =>
      Number(pattern.exec(await wording(page.locator(selector))())[1].replaceAll(',', ''));

    const files = {
      pages: 'pages.csv',
      tree: 'tree.txt',
      domains: 'pagerank_results.csv',
      urls: 'pages.csv',
      findings: 'findings.csv',
    };
    for (const [view, file] of Object.entries(files)) {
      await page.goto(`${url}#${view}`);
      await shows(t, wording(page.locator('.rest:visible')), new RegExp(`leaves out [\\d,]+ more; ${file}`));
      if (view === 'pages')
        t.is((await numberIn('.position', /of (\S+)/)) + (await numberIn('.rest', /out (\S+)/)), 900);
    }
    t.is(await numberIn('.found', /^(\S+)/), findings);
    t.is((await downloaded(page, () => press(page, 'Download these findings'))).name, 'findings-partial.csv');
    await page.goto(`${url}#pages?url=${site.url('/0')}`);
    await shows(t, wording(page.getByRole('dialog')), /leaves out \d+ more; links.csv/);

    // The whole report has packed parts too, and lacks nothing.
    await page.goto(`${run.url}#pages?page=99`);
    await shows(t, wording(page.locator('.position')), '851–900 of 900 pages');
    t.regex(run.read('report.html'), /"pages":"H4sI/);
    t.is(await page.locator('.rest').textContent(), '');
  },
);

test('a URL is shown with its letters, but nothing that hides or misleads is decoded', (t) => {
  const shown = [
    '/caf%C3%A9%20noir',
    '/%E6%97%A5%E6%9C%AC',
    '/a%2Fb%3F%25',
    '/%E2%80%AEgpj',
    '/%0A%E2%80%8B',
    '/caf%E9',
    '/a%20',
  ].map(readable);
  t.deepEqual(shown, ['/café noir', '/日本', '/a%2Fb%3F%25', '/%E2%80%AEgpj', '/%0A%E2%80%8B', '/caf%E9', '/a%20']);
});

test('a filter finds a host in Punycode, and a folder takes only what lies in it', (t) => {
  t.deepEqual(
    ['bücher.test', 'bucher.test'].map((word) => matcher(word)(folded('http://xn--bcher-kva.test/'))),
    [true, false],
  );
  const folders = ['/docs', 'docs/', 'http://a.test/docs/', 'site/docs', '/doc', '/a'];
  t.deepEqual(
    folders.map((folder) => inFolder(folder)('http://a.test/docs/a', 'site/docs/a.html')),
    [true, true, true, true, false, false],
  );
});
