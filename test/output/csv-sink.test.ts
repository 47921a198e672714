import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { writeToString } from 'fast-csv';
import { csvSink, linkGraph, pageRank } from '../../lib/index.js';
import { scratch } from '../support/run.js';

async function written(t, source, options) {
  const path = join(scratch(t), 'rows.csv');
  await pipeline(source, csvSink(path, options));
  return readFileSync(path, 'utf8');
}

test('text stays text, and numbers stay numbers', async (t) => {
  const cells = ['=1+1', '+x', '-x', '@x', ' =x', '\t=x', 'a "b", c', 'a\u001bb', -1, '-2', null];
  const text = await written(
    t,
    cells.map((cell, at) => ({ at, cell })),
  );
  t.is(text, `at,cell\n0,'=1+1\n1,'+x\n2,'-x\n3,'@x\n4,' =x\n5,'\t=x\n6,"a ""b"", c"\n7,ab\n8,-1\n9,-2\n10,\n`);
});

test('a file without rows has its header', async (t) => {
  t.is(await written(t, [], { columns: ['a', 'b'] }), 'a,b\n');
  t.is(await written(t, pageRank(linkGraph())), 'node,score\n');
});

test('a failure leaves the old file and no other', async (t) => {
  const folder = scratch(t, { 'rows.csv': 'old' });
  function* rows() {
    for (let at = 0; at < 50_000; at++) yield { at };
    throw new Error('midway');
  }
  const sink = csvSink(join(folder, 'rows.csv'));
  const closed = new Promise((resolve) => sink.on('close', resolve));
  await t.throwsAsync(pipeline(rows(), sink), { message: 'midway' });
  await closed;
  t.deepEqual(readdirSync(folder), ['rows.csv']);
  t.is(readFileSync(join(folder, 'rows.csv'), 'utf8'), 'old');
});

test('a path that cannot be written fails the pipeline', async (t) => {
  await t.throwsAsync(pipeline([{ a: 1 }], csvSink(join(scratch(t, { file: '' }), 'file', 'rows.csv'))), {
    message: /EEXIST|ENOTDIR/,
  });
});

test('rows that skip the formatter have the bytes that it would give', async (t) => {
  const cells = Array.from({ length: 95 }, (_, at) => `a${String.fromCharCode(32 + at)}b`);
  const rows = cells.map((cell) => ({ cell, empty: null, count: 1.5 }));
  t.is(await written(t, rows), await writeToString(rows, { headers: true, includeEndRowDelimiter: true }));
});

test('a cell that repeats the one above it is written as that was', async (t) => {
  const cells = ['x', 'x', '=x', '=x', 'a,b', 'a,b', 0, 0, null, undefined, undefined];
  const rows = cells.map((cell) => ({ same: 'y', cell }));
  t.is(await written(t, rows), `same,cell\ny,x\ny,x\ny,'=x\ny,'=x\ny,"a,b"\ny,"a,b"\ny,0\ny,0\ny,\ny,\ny,\n`);
});
