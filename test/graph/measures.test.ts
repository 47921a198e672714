import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import test from 'ava';
import fc from 'fast-check';

import { teleportsOf } from '../../lib/graph/edge-lists/teleports.js';
import { EdgeStore } from '../../lib/graph/edge-store.js';
import { exactHarmonic } from '../../lib/graph/measures/harmonic.js';
import { estimatedHarmonic } from '../../lib/graph/measures/hyper-ball.js';
import { printedScore, roundingFor } from '../../lib/graph/score-format.js';
import { NameTable } from '../../lib/graph/storage/name-table.js';
import { edgeGraph, pageRank } from '../../lib/index.js';
import { Random } from '../fuzz/random.js';
import { cli, scratch } from '../support/run.js';

async function ranked(edges, options = {}) {
  const graph = edgeGraph(options);
  await pipeline([edges], graph);
  return pageRank(graph, options).toArray();
}

/** The definitions, with a matrix. */
function reference(edges, { weighted, reverse, teleport }) {
  const names = [...new Set(edges.flatMap(({ source, target }) => [source, target]))];
  const weights = names.map(() => names.map(() => null));
  for (const { source, target, weight } of edges) {
    const [from, to] = (reverse ? [target, source] : [source, target]).map((name) => names.indexOf(name));
    if (from !== to) weights[from][to] = weighted ? weights[from][to] + weight : 1;
  }
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const parts = names.map((name) => (teleport ? (teleport[name] ?? 0) : 1));
  const jumps = parts.map((part) => part / sum(parts));
  const steps = weights.map((row) => (sum(row) > 0 ? row.map((weight) => weight / sum(row)) : jumps));
  let scores = jumps;
  for (let round = 0; round < 200; round++)
    scores = names.map((_, to) => 0.15 * jumps[to] + 0.85 * sum(scores.map((score, from) => score * steps[from][to])));
  const distances = weights.map((row) => row.map((weight) => (weight === null ? Infinity : 1)));
  for (const via of names.keys())
    for (const row of distances)
      for (const to of names.keys()) row[to] = Math.min(row[to], row[via] + distances[via][to]);
  return names.map((node, to) => ({
    node,
    score: scores[to],
    harmonic: sum(distances.map((row, from) => (from === to ? 0 : 1 / row[to]))),
    indegree: weights.filter((row) => row[to] !== null).length,
  }));
}

test('every measure and option agrees with its definition, in memory and on disk', async (t) => {
  const name = fc.nat(39).map((number) => `n${number}`);
  const edges = fc.array(fc.record({ source: name, target: name, weight: fc.constantFrom(0, 0.1, 1, 7) }), {
    minLength: 1,
    maxLength: 90,
    size: 'max',
  });
  const switches = fc.record({
    weighted: fc.boolean(),
    reverse: fc.boolean(),
    memoryBytes: fc.constantFrom(1, undefined),
  });
  const property = fc.asyncProperty(edges, switches, fc.boolean(), async (list, given, teleports) => {
    const teleport = teleports ? { [list[0].source]: 1, [list.at(-1).target]: 3 } : undefined;
    const options = { ...given, teleport, tolerance: 1e-14, measure: ['indegree', 'harmonic'] };
    const rows = await ranked(list, options);
    const expected = reference(list, options);
    const isClose = (want) =>
      ['score', 'harmonic', 'indegree'].every(
        (key) => Math.abs(rows.find(({ node }) => node === want.node)[key] - want[key]) < 1e-12,
      );
    return rows.length === expected.length && expected.every(isClose);
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 5, numRuns: 60 }));
});

function randomGraph(nodes, edges, options = {}) {
  const random = new Random(7);
  const store = new EdgeStore(options, false);
  for (let node = 0; node < nodes; node++) store.names.idOf(`n${node}`);
  for (let edge = 0; edge < edges; edge++) store.add(random.below(nodes), random.below(random.below(nodes) + 1), 1);
  return store.rankable(options).whole;
}

test('estimated harmonic centrality is within 5% on average, and the same each time', (t) => {
  const [exact, estimate] = [exactHarmonic(randomGraph(3000, 6000)), estimatedHarmonic(randomGraph(3000, 6000), {})];
  const errors = Array.from(exact, (value, node) => Math.abs(estimate[node] - value) / (value || 1));
  t.true(errors.reduce((sum, error) => sum + error) / errors.length < 0.05);
  t.deepEqual(estimatedHarmonic(randomGraph(3000, 6000, { memoryBytes: 1 }), {}), estimate);
});

test('names are sorted as JavaScript sorts them, and found again', (t) => {
  const unit = fc.constantFrom('a', 'b', '\0', 'é', '\ue000', '\uffff', '😀');
  const property = fc.property(
    fc.uniqueArray(fc.string({ unit, maxLength: 11 }), { maxLength: 900, size: 'max' }),
    (texts) => {
      const table = new NameTable();
      const isNumbered = [...texts, ...texts].every((text, at) => table.idOf(text) === at % texts.length);
      return (
        isNumbered &&
        table.find('c') === -1 &&
        String(Array.from(table.sorted(), (id) => table.nameOf(id))) === String(texts.toSorted())
      );
    },
  );
  t.notThrows(() => fc.assert(property, { seed: 2, numRuns: 60 }));
});

test('scores are put in order as they are printed, at a half too', (t) => {
  for (const score of [0.0000005, 0.0000015, 0.1234565, 0.9999995, 1 / 3])
    t.is(roundingFor({ decimals: 6 })(score), Number(printedScore(score, { decimals: 6 }).replace('.', '')));
});

test('edgeGraph takes numbers and the text of a CSV parser, and names what it cannot take', async (t) => {
  const rows = await ranked(
    [
      { source: 1, target: 2, weight: '3' },
      { source: '1', target: 3 },
    ],
    { weighted: true, damping: 1, iterations: 1, precision: 2 },
  );
  t.deepEqual(rows, [
    { node: '2', score: 0.47 },
    { node: '3', score: 0.31 },
    { node: '1', score: 0.22 },
  ]);
  await t.throwsAsync(ranked([{ source: 'a', target: 'b', weight: -1 }]), { message: /weight of 0 or more; got .*-1/ });
  await t.throwsAsync(ranked([{ source: 'a', target: 'b' }], { teleport: ['c'] }), {
    message: /no node has any of its names, such as "c"/,
  });
});

test.serial('many blocks and threads give the same bytes from disk, and leave no file', async (t) => {
  const random = new Random(3);
  const lines = Array.from(
    { length: 1_200_000 },
    () => `${random.below(150_000)}\t${random.below(random.below(150_000) + 1)}\n`,
  );
  const [cwd, TMPDIR] = [scratch(t, { 'edges.tsv': lines.join('') }), scratch(t)];
  const run = (...flags) =>
    cli(t, ['rank', 'edges.tsv', '--precision', '17', '--iterations', '5', ...flags], { cwd, env: { TMPDIR } });
  const { stdout } = await run();
  const scores = stdout
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => Number(line.split(',')[1]));
  t.true(Math.abs(scores.reduce((sum, score) => sum + score) - 1) < 1e-9);
  t.true(scores.every((score, at) => at === 0 || score <= scores[at - 1]));
  t.true((await run('--memory', '1MB')).stdout === stdout);
  t.deepEqual(readdirSync(TMPDIR), []);
  const refused = await cli(t, ['rank', 'edges.tsv', '--memory', '1MB'], { cwd, env: { TMPDIR: `${TMPDIR}/none` } });
  t.regex(
    refused.stderr,
    /^crawlrank: .*cannot write to the temporary folder .*none: no such file.*TMPDIR names another\n$/,
  );
});

test.serial('rank takes vertices, a teleport file and further measures', async (t) => {
  const files = {
    'vertices.txt': '0\tcom.a\t3\n1\tcom.b\t1\n2\tcom.alone\t1\n',
    'edges.txt': '0\t1\n',
    'start.csv': '\ufeffDomain;Weight\r\n"com.a";0,5\r\ncom.gone;1\r\n',
  };
  const flags =
    '--vertices vertices.txt --teleport start.csv --measure indegree,harmonic --damping 0.5 --precision 3'.split(' ');
  t.like(await cli(t, ['rank', 'edges.txt', ...flags], { files }), {
    stdout: 'node,pagerank_score,harmonic,indegree\ncom.a,0.667,0.00,0\ncom.b,0.333,1.00,1\ncom.alone,0.00,0.00,0\n',
    stderr: 'crawlrank: warning: teleport: 1 of its 2 names match no node, such as "com.gone"\n',
  });
  const unknown = await cli(t, ['rank', '--vertices', 'vertices.txt'], { files, stdin: '0 1\n1 0\n1 7\n' });
  t.is(unknown.stderr, 'crawlrank: stdin: line 3: the vertices have no id "7"\n');
});

test('a teleport file reads the same however it was saved, and a bad weight is named', async (t) => {
  const read = (text) => teleportsOf({ teleport: join(scratch(t, { 'start.csv': text }), 'start.csv') });
  const forms = [
    'a.test 1.5\nb.test',
    'weight,node\n1.5,a.test\n,b.test',
    'My seeds;\n;\nURL;Weight\na.test;1,5\nb.test;',
    '# start\n,a.test,1.5\n,b.test,',
  ];
  for (const text of forms)
    t.deepEqual(await read(text), [
      ['a.test', 1.5],
      ['b.test', 1],
    ]);
  t.deepEqual(await read('Domain\nNew York\n'), [['New York', 1]]);
  await t.throwsAsync(read('a.test,NaN\nb.test,2'), { message: /line 1: expected a weight of 0 or more; got "NaN"/ });
});
