import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import { crawl } from '../../lib/index.js';
import { randomWebs, serveWeb, trueDepths } from '../support/random-web.js';
import { cli } from '../support/run.js';

const concurrency = fc.integer({ min: 1, max: 20 });

async function forWebs(t, numRuns, extras, check) {
  const property = fc.asyncProperty(randomWebs, fc.record(extras), async (nodes, extra) => {
    const web = await serveWeb(nodes);
    await check(nodes, web, extra).finally(web.close);
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 7, numRuns, endOnFailure: true }));
}

const run = (web, options) =>
  crawl(web.urlOf(0), { scope: 'all', resolve: web.resolve, threads: 1, maxRedirects: 50, ...options }).toArray();

test.serial('each URL within the depth limit is requested and emitted once', (t) =>
  forWebs(
    t,
    25,
    { concurrency, hostConcurrency: concurrency, maxDepth: fc.constantFrom(2, 3, 4, undefined) },
    async (nodes, web, options) => {
      const pages = await run(web, options);
      const expected = [...trueDepths(nodes, options.maxDepth).keys()].map((node) => `/${node}`).sort();
      assert.deepEqual(web.paths(), expected);
      assert.deepEqual(pages.map(({ url }) => new URL(url).pathname).sort(), expected);
    },
  ),
);

test.serial('a budget of N makes exactly N requests for pages', (t) =>
  forWebs(
    t,
    25,
    { concurrency, hostConcurrency: concurrency, maxPages: fc.integer({ min: 1, max: 20 }) },
    async (nodes, web, options) => {
      const pages = await run(web, options);
      const isPage = (node) => nodes[node].kind === 'page';
      const expected = Math.min(options.maxPages, [...trueDepths(nodes).keys()].filter(isPage).length);
      assert.equal(web.paths().filter((path) => isPage(path.slice(1))).length, expected);
      assert.equal(pages.filter(({ outcome }) => outcome === 'ok').length, expected);
    },
  ),
);

test.serial('the files hold the shortest depths, and the same bytes at any concurrency', (t) =>
  forWebs(
    t,
    8,
    { maxDepth: fc.constantFrom(3, 99), maxRedirects: fc.constantFrom(1, 50) },
    async (nodes, web, { maxDepth, maxRedirects }) => {
      const flags =
        `--scope all --write links,edges,tree,graphml,broken --max-depth ${maxDepth} --max-redirects ${maxRedirects}`.split(
          ' ',
        );
      const [one, many] = await Promise.all(
        ['1', '32'].map((n) =>
          cli(t, [web.urlOf(0), ...web.flags, ...flags, '--concurrency', n, '--host-concurrency', n]),
        ),
      );
      for (const file of [
        'pages.csv',
        'crawled_pages.csv',
        'pagerank_results.csv',
        'links.csv',
        'domain_links.csv',
        'tree.json',
        'domains.graphml',
        'broken_links.csv',
      ]) {
        assert.equal(many.read(file), one.read(file));
      }
      if (maxRedirects === 1) return;
      const depths = (await many.rows('pages.csv')).map(({ url, depth }) => [
        Number(url.split('/').at(-1)),
        Number(depth),
      ]);
      assert.deepEqual(new Map(depths), trueDepths(nodes, maxDepth));
    },
  ),
);
