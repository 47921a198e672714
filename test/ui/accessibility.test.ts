import axe from 'axe-core';
import { browserTest } from '../support/browser.js';
import { linking, redirect, serve } from '../support/server.js';
import { page as html } from '../support/sites.js';
import { bothOf, PHONE, reported, shows, startUi, texts, wording } from '../support/views.js';

const MANY = Array.from({ length: 60 }, (_, at) => `/docs/${at}`);

async function crawled(t) {
  const site = await serve(t, (path) => {
    if (path === '/') return html(`needle ${linking('/moved', 'http://other.test/', ...MANY)}`);
    return path === '/moved'
      ? redirect('/')
      : MANY.includes(path)
        ? html(linking('/', '/gone'), { title: '' })
        : undefined;
  });
  return Object.assign(await reported(t, [site.url(), '--audit', '--index', '--max-pages', '58']), { site });
}

async function faultsOn(page) {
  await page.locator('[aria-busy]').first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

for (const [name, device] of Object.entries({ wide: {}, 'dark phone': { ...PHONE, colorScheme: 'dark' } })) {
  browserTest(
    `axe-core finds no serious fault in any view: ${name}`,
    async (t, page) => {
      const run = await crawled(t);
      const [report, live] = await bothOf(t, run);
      const views = {
        overview: '.rows',
        findings: '.group',
        suggestions: '.list',
        pages: '.grid',
        urls: '.grid',
        domains: '.grid',
        'tree?q=docs': '.tree .hit',
        'graph?zoom=2': '.graph',
        [`pages?url=${run.site.url()}`]: 'dialog dl',
      };
      const addresses = Object.entries(views).map(([view, part]) => [
        `${name === 'wide' ? report : live}#${view}`,
        part,
      ]);
      for (const [address, part] of [
        ...addresses,
        [`${live}#pages?search=needle`, '.hits'],
        [(await startUi(t)).url, '.empty'],
      ]) {
        await page.goto(address);
        await page.locator(part).first().waitFor();
        t.deepEqual(await faultsOn(page), [], address);
      }
      await page.locator('main').evaluate((main) => main.append(main.ownerDocument.createElement('button')));
      t.regex(String(await faultsOn(page)), /^button-name/);
    },
    device,
  );
}

browserTest(
  'the keyboard alone reaches a view, pages through it, opens the details and comes back',
  async (t, page) => {
    const run = await crawled(t);
    const focused = wording(page.locator(':focus'));
    async function tabTo(text, key = 'Tab') {
      for (let presses = 0; presses < 200 && (await focused()) !== text; presses++) await page.keyboard.press(key);
      t.is(await focused(), text);
      await page.keyboard.press('Enter');
    }
    await page.goto((await startUi(t, ['crawl.db'], run.cwd)).url);
    await page.locator('.rows').waitFor();
    await tabTo('Findings');
    await page.locator('.found').waitFor();
    await tabTo('Show all 57');
    await shows(t, wording(page.locator('.position:visible')), '1–50 of 57 findings');
    await tabTo('Next');
    await shows(t, wording(page.locator('.position:visible')), '51–57 of 57 findings');
    t.is(await focused(), 'Next');

    const last = (await texts(page.locator('.references.card li > a'))()).at(-1);
    await tabTo(last, 'Shift+Tab');
    await page.getByRole('dialog').getByText('Score').waitFor();
    await page.keyboard.press('Escape');
    await shows(t, focused, last);
    await tabTo('Download', 'Shift+Tab');
    await page.keyboard.press('Tab');
    t.is(await focused(), 'pages.csv');
  },
);
