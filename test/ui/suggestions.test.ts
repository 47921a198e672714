import { browserTest } from '../support/browser.js';
import { cli } from '../support/run.js';
import { linking, serve } from '../support/server.js';
import { bothOf, downloaded, paths, press, reported, shows, tab, texts, wording } from '../support/views.js';

const SITE = {
  '/': `<nav>${linking('/starter', '/rye')}</nav><main>Posts`,
  '/starter': '<title>Sourdough starter</title><h2 id=feed>Feeding</h2><p>A sourdough starter is fed flour and water.',
  '/rye': '<title>Rye</title><p>Mix &lt;b>flour&lt;/b>, water and the sourdough starter.',
};

browserTest('links to add are shown by target, by source and on a page, and can be downloaded', async (t, page) => {
  const site = await serve(t, SITE);
  const run = await reported(t, [site.url(), '--index']);
  const { read } = await cli(t, ['export', 'crawl.db', '--write', 'suggestions'], { cwd: run.cwd });
  for (const url of await bothOf(t, run)) {
    await page.goto(url);
    await tab(page, 'Links to add');
    await shows(t, texts(page.locator('.sentence')), ['Mix <b>flour</b>, water and the sourdough starter.']);
    await shows(t, texts(page.locator('mark')), ['sourdough starter']);
    await shows(t, paths(page.locator('.view h3 a')), '/starter');
    await page.getByLabel('Grouped').selectOption('source');
    await shows(t, paths(page.locator('.view h3 a')), '/rye');
    t.deepEqual(await downloaded(page, () => press(page, 'Download these links')), {
      name: 'suggestions.csv',
      text: read('suggestions.csv'),
    });
    await page.locator('.view h3 a').click();
    await shows(t, texts(page.locator('dialog mark')), ['sourdough starter']);
  }
  await page.keyboard.press('Escape');
  await page.getByLabel('Search the pages').fill('How is feeding done?');
  await page.keyboard.press('Enter');
  await shows(t, wording(page.locator('.answers li')), /^Feeding\s+\S+\/starter#feed\s+Feeding\s+A sourdough/);
});
