// The fixtures are named after the programs that wrote them: pyarrow 25 and DuckDB 1.5.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { InputError } from '../../lib/core/input-error.js';
import { edgeColumns } from '../../lib/graph/edge-lists/parquet-columns.js';
import { readParquetEdges } from '../../lib/graph/edge-lists/parquet-edges.js';
import { ROOT } from '../support/run.js';

const fixture = (name) => join(ROOT, 'test/sources/fixtures', `${name}.parquet`);
const EDGES = [
  ['a', 'b', 1, 1],
  ['a', 'é', 2, 2.5],
  ['b', 'é', 3, 3],
  ['é', 'a', 4, 4],
];

async function read(file, isWeighted = false) {
  const found = { edges: [], unused: [] };
  const sink = { addEdge: (...edge) => found.edges.push(edge), noteUnused: (what) => found.unused.push(what) };
  await readParquetEdges(file, sink, isWeighted);
  return found;
}

for (const name of [
  ...['snappy', 'zstd', 'gzip', 'brotli', 'none'].map((codec) => `pyarrow-${codec}`),
  'duckdb-zstd',
]) {
  test(`${name} is read by path and from bytes`, async (t) => {
    for (const file of [fixture(name), readFileSync(fixture(name))])
      t.deepEqual(await read(file, true), { edges: EDGES, unused: [] });
  });
}

test('a weight that was not asked for is noted', async (t) => {
  t.deepEqual(await read(fixture('pyarrow-snappy')), {
    edges: EDGES.map((edge) => edge.with(3, undefined)),
    unused: ['the column "Weight" was'],
  });
});

test("whole numbers keep all their digits, and pandas' index is passed over", async (t) => {
  t.deepEqual((await read(fixture('pyarrow-pandas-index'), true)).edges, [
    ['1', '9007199254740993', 1, 5],
    ['-2', '1', 2, 6],
  ]);
});

test('without known names, columns go by their places', (t) => {
  t.like(edgeColumns(['Unnamed: 0', 'a', 'b', 'c']), { source: 'a', target: 'b', weight: 'c' });
  t.like(edgeColumns(['weight', 'a', 'b']), { source: 'a', target: 'b', weight: 'weight' });
  t.is(edgeColumns(['id', 'source', 'target']).weight, undefined);
  t.throws(() => edgeColumns(['a', 'a']), { message: 'two columns are named "a"' });
});

for (const [name, isWeighted, message] of [
  ['null', false, 'row 2: expected a name or a whole number in the column "target"; got null'],
  ['list', false, /row 1: .* got a list/],
  ['one-column', false, /expected a source and a target column; got "url"/],
  ['lz4', false, /compressed with LZ4/],
  ['null', true, /no weights/],
]) {
  test(`${name}${isWeighted ? ', weighted,' : ''} is refused with its cause`, (t) =>
    t.throwsAsync(read(fixture(`pyarrow-${name}`), isWeighted), { instanceOf: InputError, message }));
}

test('a file that is cut short or damaged is refused', async (t) => {
  const bytes = readFileSync(fixture('duckdb-zstd'));
  for (const file of [bytes.subarray(0, 0), bytes.subarray(0, 200), Buffer.from(bytes).fill(7, 4, 60)])
    await t.throwsAsync(read(file), { instanceOf: InputError, message: /damaged or cut short/ });
  await t.throwsAsync(read(fixture('absent')), { code: 'ENOENT' });
});
