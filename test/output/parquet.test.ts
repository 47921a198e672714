import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { writeParquet } from '../../lib/products/export/parquet.js';
import { BIN, cli, scratch, start } from '../support/run.js';
import { linking, redirect, serve } from '../support/server.js';

const SITE = {
  '/': `<title>Café ☕</title>${linking('/a', '/old', '/missing')}`,
  '/a': '<a href="/" rel="nofollow">Home, "sweet"</a>',
  '/old': redirect('/a'),
};

async function read(path) {
  const file = await asyncBufferFromFile(path);
  return { metadata: await parquetMetadataAsync(file), rows: await parquetReadObjects({ file }) };
}

test('the Parquet files hold the values of the CSV files, with types, from a crawl and an export', async (t) => {
  const site = await serve(t, SITE);
  const run = await cli(t, [site.url(), '--write', 'parquet']);
  const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db']);
  const exported = await cli(t, ['export', 'crawl.db', '--write', 'parquet,links'], { cwd });
  for (const name of ['pages', 'links']) {
    const { rows } = await read(join(run.cwd, `${name}.parquet`));
    const asText = (row) =>
      Object.entries(row).map(([key, value]) =>
        [key, key === 'pagerank' ? value?.toFixed(6) : value].map((it) => String(it ?? '')),
      );
    t.deepEqual(rows.map(asText), (await exported.rows(`${name}.csv`)).map(Object.entries));
    t.deepEqual(readFileSync(join(cwd, `${name}.parquet`)), readFileSync(join(run.cwd, `${name}.parquet`)));
  }
  t.like((await read(join(cwd, 'pages.parquet'))).rows, [
    { title: 'Café ☕', status: 200, depth: 0, inlinks: 1, pagerank: 0.5, reason: null },
    { title: '', depth: 1 },
    { status: 404, inlinks: null, pagerank: null },
    { redirect_to: site.url('/a') },
  ]);
});

test('a long table is cut into row groups, and an empty one keeps its types', async (t) => {
  const path = join(scratch(t), 'pages.parquet');
  const columns = ['url', 'pagerank', 'harmonic', 'indegree'];
  const rows = Array.from({ length: 70_000 }, (_, at) => ({
    url: `=${at}`,
    pagerank: '',
    harmonic: '1.5',
    indegree: at,
  }));
  await writeParquet({ columns, batches: [rows] }, path);
  const long = await read(path);
  t.deepEqual([long.metadata.row_groups.length, long.rows.length], [2, 70_000]);
  t.deepEqual(long.rows.at(-1), { url: '=69999', pagerank: null, harmonic: 1.5, indegree: 69_999 });
  await writeParquet({ columns, batches: [] }, path);
  t.like((await read(path)).metadata, {
    num_rows: 0n,
    schema: [
      { num_children: 4 },
      { converted_type: 'UTF8' },
      { type: 'DOUBLE' },
      { type: 'DOUBLE' },
      { type: 'INT32' },
    ],
  });
});

test('a failure leaves the earlier file', async (t) => {
  const folder = scratch(t, { 'pages.parquet': 'earlier' });
  function* batches() {
    yield [{ url: 'a' }];
    throw new Error('midway');
  }
  const path = join(folder, 'pages.parquet');
  await t.throwsAsync(writeParquet({ columns: ['url'], batches: batches() }, path), { message: 'midway' });
  t.deepEqual([readdirSync(folder), readFileSync(path, 'utf8')], [['pages.parquet'], 'earlier']);
});

test('only a crawl that writes Parquet loads its library', async (t) => {
  const site = await serve(t, SITE);
  const probe = "process.on('exit', () => console.log(/hyparquet/.test(Object.keys(require.cache).join())))";
  const loads = async (write) => {
    const args = ['--require', './probe.cjs', BIN, site.url(), '--write', write];
    const run = await start(t, process.execPath, args, { files: { 'probe.cjs': probe } }).done;
    t.notRegex(run.stderr, /warning/i);
    return JSON.parse(run.stdout);
  };
  t.deepEqual([await loads('links'), await loads('parquet')], [false, true]);
});
