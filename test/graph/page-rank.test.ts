import { pipeline } from 'node:stream/promises';
import test from 'ava';
import fc from 'fast-check';
import { EdgeStore } from '../../lib/graph/edge-store.js';
import { rank } from '../../lib/graph/ranking.js';
import { byDomain, linkGraph, pageRank } from '../../lib/index.js';
import { moved, page } from '../support/pages.js';

const [A, B, C, D] = ['a', 'b', 'c', 'd'].map((name) => `http://${name}.test/`);

function ranking(names, edges) {
  const store = new EdgeStore({}, false);
  for (const name of names) store.names.idOf(name);
  for (const [from, to] of edges) store.add(from, to, 1);
  return rank(store, {});
}

async function graphOf(...pages) {
  const graph = linkGraph();
  await pipeline(pages, graph);
  return graph;
}

async function scores(graph, options) {
  return (await pageRank(graph, options).toArray()).map(({ node, score }) => [node, Number(score.toFixed(6))]);
}

test('one round follows the formula, without repeated edges, self-links or links to what is no page', async (t) => {
  const graph = await graphOf(page(A, B, B, A, D), page(B), { ...page(D), outcome: 'failed' });
  // Each gets 0.15/2 and half of 0.85 times B's 0.5; B also gets 0.85 times A's 0.5.
  t.deepEqual(await scores(graph, { iterations: 1 }), [
    [B, 0.7125],
    [A, 0.2875],
  ]);
  t.deepEqual(await scores(graph, { tolerance: 1e-12 }), [
    [B, 0.649123],
    [A, 0.350877],
  ]);
});

test('a tolerance that is not met is a warning', async (t) => {
  const warnings = [];
  await scores(await graphOf(page(A, B), page(B)), {
    tolerance: 1e-9,
    iterations: 2,
    onWarning: (text) => warnings.push(text),
  });
  t.regex(warnings.join(), /did not meet the tolerance of 1e-9/);
});

test('a link to a redirect counts where it ends, and a loop ends nowhere', async (t) => {
  const direct = await graphOf(page(A, D), page(D));
  const loop = [moved(`${A}x`, `${A}y`), moved(`${A}y`, `${A}x`)];
  t.deepEqual(
    await scores(await graphOf(moved(C, D), page(A, B, `${A}x`), moved(B, C), page(D), ...loop)),
    await scores(direct),
  );
});

test('domains include those only linked to, and can be grouped by site', async (t) => {
  const graph = await graphOf(
    page('http://www.b.test/', B, `${B}out`, 'http://sub.b.test/'),
    page(B, C),
    moved(`${B}out`, A),
  );
  t.deepEqual(await byDomain(graph).toArray(), [
    { domain: 'b.test', outgoingLinks: 3, visitCount: 2 },
    ...['a.test', 'c.test', 'sub.b.test'].map((domain) => ({ domain, outgoingLinks: 0, visitCount: 0 })),
  ]);
  t.deepEqual(
    (await scores(byDomain(graph, { groupBy: 'site' }))).map(([node]) => node),
    ['a.test', 'c.test', 'b.test'],
  );
});

test('scores sum to 1, and have the same bits in any order of edges and nodes', async (t) => {
  const names = Array.from({ length: 30 }, (_, at) => `n${at}`);
  const edgeLists = fc.array(fc.tuple(fc.nat(29), fc.nat(29)), { maxLength: 200, size: 'max' });
  const property = fc.asyncProperty(edgeLists, async (edges) => {
    const { scores } = await ranking(names, edges);
    const mirrored = await ranking(names.toReversed(), edges.map((edge) => edge.map((node) => 29 - node)).reverse());
    return (
      Math.abs(scores.reduce((sum, score) => sum + score) - 1) < 1e-12 &&
      scores.every((score, at) => score === mirrored.scores[at])
    );
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 3 }));
});

test('the lowest score keeps three significant digits', async (t) => {
  const printed = async (count) =>
    (
      await ranking(
        Array.from({ length: count }, (_, at) => `n${at}`),
        [],
      )
    ).printed(0);
  t.deepEqual(await Promise.all([3, 10_000, 30_000].map(printed)), ['0.333333', '0.000100', '0.0000333']);
});
