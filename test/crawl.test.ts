import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { chain, none } from 'stream-chain';
import batch from 'stream-chain/utils/batch.js';
import { crawlWithin } from '../lib/crawl/crawl.js';
import * as library from '../lib/index.js';
import { LIBRARY, start } from './support/run.js';
import { hang, linking, serve, until } from './support/server.js';
import { watchedRun } from './support/standstill.js';

const { crawl, linkGraph, pageRank } = library;

/** In a narrower tree, a fetcher without backpressure would soon run out of URLs, and so stop as well. */
const WIDE = 6;

/** A tree of pages, spread over hosts. */
function tree(size, width = 2, filler = '') {
  return (path) => {
    const first = Number(path.slice(1)) * width + 1;
    const children = Array.from({ length: width }, (_, at) => first + at).filter((child) => child < size);
    return linking(...children.map((child) => `http://host${child % 50}.test:PORT/${child}`)) + filler;
  };
}

const crawlOf = (site, options, context = {}) =>
  crawlWithin(site.url('/0', 'host0.test'), { scope: 'all', resolve: site.resolve, ...options }, context);

test('the library exports its stages and nothing else', (t) => {
  t.is(
    Object.keys(library).join(' '),
    'ask buildIndex byDomain countWords crawl csvSink edgeGraph extractLinks fetchPages frontier linkGraph pageRank parsePage readCache readSeeds readState readWarc recrawl renderPages savePages search suggestLinks writeResults',
  );
});

test.serial('a page is plain data', async (t) => {
  const site = await serve(t, { '/': '<title>T</title><a href="http://b.test/" rel=me>B</a>' });
  const [page] = await crawl(site.url()).toArray();
  const links = [{ url: 'http://b.test/' }];
  t.deepEqual(page, {
    url: site.url(),
    outcome: 'ok',
    status: 200,
    reason: null,
    depth: 0,
    redirectTo: null,
    title: 'T',
    links,
    cached: false,
  });
  const [kept] = await crawl(site.url(), { keep: ['anchors', 'text', 'html'] }).toArray();
  t.like(kept, {
    links: [{ text: 'B', rel: 'me' }],
    text: 'B',
    html: '<title>T</title><a href="http://b.test/" rel=me>B</a>',
  });
});

test.serial('a stalled reader stops the fetching within 400 pages, and can go on', async (t) => {
  const site = await serve(t, tree(4000, WIDE));
  const { context, standstill } = watchedRun();
  const pages = crawlOf(site, {}, context)[Symbol.asyncIterator]();
  await pages.next();
  await standstill(50);
  const fetched = site.paths().length;
  t.log(`fetched ${fetched}`);
  t.true(fetched <= 400);
  let count = 1;
  while (!(await pages.next()).done) count++;
  t.is(count, 4000);
});

test.serial('a stalled reader of large pages stops the fetching by bytes', async (t) => {
  const site = await serve(t, tree(500, WIDE, ' '.repeat(2 ** 21)));
  const { context, standstill } = watchedRun();
  const pages = crawlOf(site, { keep: ['html'], concurrency: 4 }, context);
  await standstill(5);
  const fetched = site.paths().length;
  pages.destroy();
  t.log(`fetched ${fetched}`);
  t.true(fetched <= 24);
});

test.serial('filtering and batching stages do not hang the crawl', async (t) => {
  const site = await serve(t, tree(95));
  const graph = linkGraph();
  await pipeline(crawlOf(site), chain([(page) => (page.depth < 2 ? none : page), batch(10)]), graph);
  t.is((await pageRank(graph).toArray()).length, 92);
});

const EXITS = {
  break: 'for await (const page of crawl(seed, options)) if (isEnough()) break;',
  throw: `await pipeline(frontier(seed, options), fetchPages(options), extractLinks(options),
    chain([(page) => { if (isEnough()) throw new Error('mine'); return page; }]), linkGraph()).catch(expect('mine'));`,
  'throw after crawl': `await pipeline(crawl(seed, options),
    chain([(page) => { if (isEnough()) throw new Error('mine'); return page; }]), linkGraph()).catch(expect('mine'));`,
  abort: `const stopper = new AbortController();
    await crawl(seed, { ...options, signal: stopper.signal }).forEach(() => isEnough() && stopper.abort()).catch(expect('aborted'));`,
  'abort beforehand':
    "await crawl(seed, { ...options, signal: AbortSignal.abort() }).toArray().catch(expect('aborted'));",
};

for (const [name, code] of Object.entries(EXITS)) {
  test.serial(`${name} leaves no socket, timer or worker behind`, async (t) => {
    const pages = tree(Infinity);
    const site = await serve(t, (path) => (path.endsWith('7') ? hang : pages(path)));
    const script = `
      import { pipeline } from 'node:stream/promises';
      import { chain } from '${import.meta.resolve('stream-chain')}';
      import { crawl, extractLinks, fetchPages, frontier, linkGraph } from '${LIBRARY}';
      const seed = '${site.url('/0', 'host0.test')}';
      const options = { scope: 'all', resolve: '${site.resolve}', threads: 2, timeoutMs: 1e7, maxTimeMs: 1e7 };
      let count = 0;
      let workers = 0;
      process.on('worker', (worker) => { workers++; worker.on('exit', () => workers--); });
      const isEnough = () => ++count >= 50;
      const expect = (word) => (error) => { if (!error.message.includes(word)) throw error; };
      ${code}
      while (workers > 0) await new Promise((resolve) => setTimeout(resolve, 10));
      console.log('stopped');
      process.stdin.resume();`;
    const run = start(t, process.execPath, ['--input-type=module', '-e', script], { stdin: null });
    await until(() => run.stdout !== '' || run.child.exitCode !== null);
    // The process is still there, so it was the crawl that closed them.
    await until(() => site.sockets.size === 0);
    run.child.stdin.end();
    t.like(await run.done, { status: 0, stdout: 'stopped\n', stderr: '' });
  });
}

test("a misspelt option gets a warning, and a name of the script's own does not", async (t) => {
  const warnings = [];
  await library.crawl([], { maxpages: 1, headers: {}, mine: 1, onWarning: (text) => warnings.push(text) }).toArray();
  t.deepEqual(
    warnings.map((text) => text.replace(/:.* /, ' ')),
    ['maxpages maxPages?', 'headers header?'],
  );
});
