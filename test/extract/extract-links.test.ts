import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { byDomain, crawl, extractLinks, fetchPages, frontier, linkGraph } from '../../lib/index.js';
import { BIN, crawled, start } from '../support/run.js';
import { html, linking, serve } from '../support/server.js';
import { serveTls } from '../support/tls.js';

const numbers = (length) => Array.from({ length }, (_, at) => at);

test('links stay right after a thread has met more URLs than it numbers', async (t) => {
  const hrefsOf = (page) => numbers(30_000).map((at) => `http://out.test/${at < 100 ? 'all' : page}/${at}`);
  const routes = numbers(6).map((page) => [`/${page}`, html(linking(`/${(page + 1) % 6}`, ...hrefsOf(page)))]);
  const { url } = await serve(t, Object.fromEntries(routes));
  for (const threads of [1, 2]) {
    const pages = await crawled(url('/0'), { threads });
    for (const page of numbers(6)) {
      const links = pages[`/${page}`].links.slice(1).map((link) => link.url);
      t.true(links.join() === hrefsOf(page).join());
    }
  }
});

test('a stage that kept a record can read its body after the page was parsed', async (t) => {
  const bodies = { '/': linking('/large', '/zipped'), '/large': 'l'.repeat(900_000), '/zipped': 'z'.repeat(3_000_000) };
  const { url } = await serve(t, {
    '/': html(bodies['/']),
    '/large': html(bodies['/large']),
    '/zipped': html(gzipSync(bodies['/zipped']), { 'content-encoding': 'gzip' }),
  });
  const kept = [];
  async function* keep(records) {
    for await (const record of records) {
      kept.push(record);
      yield record;
    }
  }
  await pipeline(frontier(url()), fetchPages(), keep, extractLinks(), linkGraph());
  t.is(kept.length, 3);
  for (const record of kept) t.true({ ...record }.body.toString() === bodies[new URL(record.url).pathname]);
});

test('a body that a stage replaces is the one that is parsed', async (t) => {
  const { url } = await serve(t, { '/': html(`<title>old</title>${' '.repeat(900_000)}`) });
  async function* replace(records) {
    for await (const record of records) yield Object.assign(record, { body: Buffer.from('<title>new</title>') });
  }
  const [page] = await pipeline(frontier(url()), fetchPages(), replace, extractLinks(), (pages) => pages.toArray());
  t.is(page.title, 'new');
});

test('pages that came over one TLS connection, whose reads may share memory, are all parsed', async (t) => {
  const { url, resolve } = await serveTls(t, (path) => html(`<title>${path}</title>${linking(...numbers(40))}`));
  const pages = await crawled(url('/0'), { resolve, insecure: true, hostConcurrency: 4 });
  t.deepEqual(
    numbers(40).map((at) => pages[`/${at}`].title),
    numbers(40).map((at) => `/${at}`),
  );
});

test('the graph takes the links as a stage has left them', async (t) => {
  const { url } = await serve(t, {
    '/': html(linking('http://a.test/', '/next')),
    '/next': html(linking('http://a.test/')),
  });
  async function* rewrite(pages) {
    for await (const page of pages) {
      if (page.depth === 1) page.links[0].url = 'http://b.test/';
      yield page;
    }
  }
  const graph = linkGraph();
  await pipeline(crawl(url()), rewrite, graph);
  const domains = (await byDomain(graph).toArray()).map(({ domain }) => domain);
  t.deepEqual(domains.slice(1), ['a.test', 'b.test']);
});

(process.arch === 'x64' ? test : test.skip)('a processor without vector instructions crawls the same', async (t) => {
  const { url } = await serve(t, { '/': html(`<!-- <a href="/no"> --><p>${linking('/a')}`), '/a': html('') });
  const run = await start(t, process.execPath, ['--no-enable-sse4-1', BIN, url()]).done;
  t.deepEqual((await run.rows('pages.csv')).map((row) => row.url).sort(), [url(), url('/a')]);
});

test.serial('a Refresh header and the next and previous pages are links', async (t) => {
  const head = '<base href=/b/><link rel="stylesheet" href=no><link rel="next" href=2><link href=0 rel=prev>';
  const site = await serve(t, { '/': html(Buffer.from(head), { refresh: '0; url=caf\xe9' }) });
  for (const keep of [[], ['anchors']]) {
    const { links } = (await crawled(site.url(), { maxDepth: 0, keep }))['/'];
    t.deepEqual(
      links.map(({ url }) => url),
      ['/caf%E9', '/b/2', '/b/0'].map((path) => site.url(path)),
    );
  }
});
