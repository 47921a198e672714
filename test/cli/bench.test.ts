import { readdirSync } from 'node:fs';
import test from 'ava';
import { useCluster } from '../support/postgres.js';
import { cli, scratch } from '../support/run.js';
import { html, linking, serve, text } from '../support/server.js';

const db = useCluster();

const treeOf =
  (count, body = '') =>
  (path) => {
    const at = Number(path.slice(1));
    return Number.isNaN(at) ? undefined : body + linking(...[1, 2, 3].map((child) => `/${(3 * at + child) % count}`));
  };

async function bench(t, site, args, files = {}) {
  const cwd = scratch(t, files);
  const { stdout, stderr } = await cli(t, ['bench', site.url('/0'), '--json', ...args], { cwd });
  t.deepEqual(readdirSync(cwd), Object.keys(files), stderr);
  return JSON.parse(stdout);
}

test.serial('a slow server is named, with every figure', async (t) => {
  const site = await serve(
    t,
    (path) => treeOf(6)(path) && ((...exchange) => setTimeout(html(treeOf(6)(path)), 1000, ...exchange)),
  );
  const figures = await bench(t, site, []);
  t.deepEqual(Object.keys(figures), ['pages', 'pagesPerSecond', 'cpuMsPerPage', 'peakMb', 'stages', 'bottleneck']);
  t.like(figures, { pages: 6, bottleneck: 'server' });
  t.deepEqual(
    figures.stages.map(({ name }) => name),
    ['frontier', 'fetch', 'extract', 'store', 'rank', 'output'],
  );
});

test.serial('so is a delay that robots.txt asks for', async (t) => {
  const site = await serve(t, (path) =>
    path === '/robots.txt' ? text('User-agent: *\nCrawl-delay: 1\nDisallow: /3') : treeOf(4)(path),
  );
  t.like(await bench(t, site, []), { pages: 3, bottleneck: 'politeness' });
});

test.serial('so is a slow stage, of any kind', async (t) => {
  const site = await serve(t, treeOf(4));
  const wait = 'new Promise((done) => setTimeout(done, 600))';
  const stages = [
    `import { Transform } from 'node:stream'; export default () => new Transform({ objectMode: true, transform: (page, _, done) => void ${wait}.then(() => done(null, page)) });`,
    `export default () => async function* (pages) { for await (const page of pages) yield await ${wait}.then(() => page); };`,
  ];
  for (const stage of stages)
    t.like(await bench(t, site, ['--stage', 's.mjs'], { 's.mjs': stage }), { pages: 4, bottleneck: 'stage' });
  t.regex((await cli(t, ['bench', '--stage', 'none.mjs'])).stderr, /--stage none.mjs: no such file/);
});

test.serial('so is Markdown, which leaves no file', async (t) => {
  const site = await serve(t, treeOf(8, '<p>A <b>word</b>'.repeat(20_000)));
  t.like(await bench(t, site, ['--write', 'markdown']), { pages: 8, bottleneck: 'extract' });
});

db.dbTest('so is a state, which is measured beside the one that is named', async (t) => {
  const away = (path) => linking(...Array.from({ length: 2000 }, (_, at) => `http://b.test${path}/${at}`));
  const site = await serve(t, (path) => treeOf(20, away(path))(path));
  for (const state of ['crawl.db', db.fresh()])
    t.like(await bench(t, site, ['--state', state]), { pages: 20, bottleneck: 'store' });
  t.deepEqual(await db.cluster.query("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'crawlrank_scratch%'"), []);
});

test.serial('without a URL it crawls a generated web, and a site that gives no page is an error', async (t) => {
  t.regex(
    (await cli(t, ['bench', '--max-pages', '20', '--runs', '2'])).stdout,
    /^20 pages at [^]*\nextract +\d+ ms[^]*\.\n$/,
  );
  const run = await cli(t, ['bench', (await serve(t, {})).url()]);
  t.is(run.status, 1);
  t.regex(run.stderr, /no page was crawled: .*404/);
});
