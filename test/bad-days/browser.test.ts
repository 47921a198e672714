import { join } from 'node:path';
import { crawl, readState, recrawl } from '../../lib/index.js';
import { app, json, RENDER_LIGHTLY, renderingLightly } from '../support/apps.js';
import { browserTest, renderTest } from '../support/browser.js';
import { cli, scratch } from '../support/run.js';
import { linking, reply, serve } from '../support/server.js';
import { stateKinds } from '../support/states.js';
import { askUi, shows, startCrawl, startUi, wording } from '../support/views.js';

const FILL = `document.querySelector('#app').append((await (await fetch('/data')).json()).text)`;
const shop = () => ({ '/': app(FILL, linking('/bare')), '/bare': app(FILL), '/data': json({ text: 'In stock' }) });

for (const kind of stateKinds().filter(({ isSkipped }) => !isSkipped))
  renderTest(`${kind.name}: a page whose data request fails does not replace the stored one`, async (t) => {
    const routes = shop();
    const site = await serve(t, routes);
    const state = kind.fresh(scratch(t));
    const options = renderingLightly({ retries: 0, threads: 1, keep: ['text'] });
    await crawl(site.url(), { ...options, state }).toArray();
    routes['/data'] = reply(503);
    t.deepEqual(await recrawl(state, { ...options, all: true }).toArray(), []);
    for await (const { text } of readState(state, { keep: ['text'], threads: 1 })) t.regex(text, /In stock/);
    t.regex(options.warnings.join(), /data gave status 503/);
  });

renderTest('in a first crawl it is retried, counted as incomplete, and replaces no file', async (t) => {
  const routes = shop();
  const site = await serve(t, routes);
  const args = [site.url(), ...RENDER_LIGHTLY, '--retries', '1', '--write', 'markdown,stats', '--fail-on-broken'];
  const { cwd } = await cli(t, args);
  routes['/data'] = reply(503);
  site.log.length = 0;
  const run = await cli(t, args, { cwd });
  t.deepEqual([run.status, JSON.parse(run.read('stats.json')).incomplete.partlyRendered], [2, 2], run.stderr);
  t.deepEqual(
    (await run.rows('pages.csv')).map(({ reason }) => reason),
    ['', 'empty-shell'],
  );
  t.true(site.paths().filter((path) => path === '/data').length >= 6);
  for (const name of ['index', 'bare'])
    t.regex(run.read(join(`markdown/127.0.0.1_${site.port}`, `${name}.md`)), /In stock/);
});

browserTest("the local page shows the command's warnings once, and nothing without its token", async (t, page) => {
  const site = await serve(t, { '/': app(FILL) });
  const ui = await startUi(t);
  await page.goto(ui.url);
  await startCrawl(page, site.url());
  await shows(t, wording(page.getByRole('log')), /^Warning: [^\n]*empty without JavaScript[^\n]*$/);
  await page.getByText('Results', { exact: true }).waitFor();
  for (const path of ['/files/pages.csv', '/api/status', '/page/summary', `/api/why?url=${site.url()}`]) {
    const statuses = [await fetch(new URL(path, ui.url)), await askUi(ui.url, path)].map(({ status }) => status);
    t.deepEqual(statuses, [403, 200], path);
  }
});
