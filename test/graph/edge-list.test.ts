import { gzipSync } from 'node:zlib';
import test from 'ava';
import { zipSync } from 'fflate';
import { targetsOf } from '../../lib/graph/digraph.js';
import { readEdgeList } from '../../lib/sources/edge-list.js';

async function edges(text, onWarning = () => {}) {
  const graph = await readEdgeList([Buffer.from(text)], { onWarning });
  return graph.names
    .flatMap((name, node) => [...targetsOf(graph, node)].map((to) => `${name}>${graph.names[to]}`))
    .join(' ');
}

const FORMS = {
  'no header': 'a,b\nb,c',
  'a header, a byte-order mark and CRLF': '\ufeffSource,Target\r\na,b\r\nb,c\r\n',
  'carriage returns': 'from,to\ra,b\rb,c',
  semicolons: 'sep=;\nsource;target\na;b\nb;c\n',
  tabs: 'a\tb\nb\tc\n',
  'spaces and comments': '# A graph, made today\na  b\nb c\n',
  'quotes and padding': '"source", "target"\n"a" , "b"\n b,c \n',
  'a title and empty rows': 'Links, all of them;;\n;;\nSOURCE;TARGET;\na;b;\n\n;;\nb;c;\n',
  'empty columns on the left': ',a,b\n,b,c\n',
  'other columns, in another order': 'Type,Destination,Source,Text\nx,b,a,"two\nlines, ""quoted"""\nx,c,b,\n',
  "networkx's attributes": "a b {'k': 1, 'c': 'red'}\nb c {}\n",
  'the same after commas': "a,b,{'k': 1, 'c': 'red'}\nb,c,{}\n",
  'comments after percent signs': '% asym, unweighted\n%2 3 3\na b\n%\nb c\n',
  'a note in the empty first column': 'see,a,b\n,b,c\n,a,b\n',
  'row numbers as pandas writes them': ',citing,cited\n0,a,b\n1,b,c\n',
  'an empty first column under an unknown header': ',page,links to\n0,a,b\n1,b,c\n'.replaceAll(',', '\t'),
  'a gzipped file': gzipSync('# From\tTo\na\tb\nb\tc\n'),
  'a zipped file': zipSync({ 'edges.txt': Buffer.from('a b\nb c\n') }),
  'a repeated header': 'source,target\na,b\nsource,target\nb,c\n',
};

for (const [name, text] of Object.entries(FORMS)) {
  test(`reads ${name}`, async (t) => t.is(await edges(text), 'a>b b>c'));
}

test('an unknown header is known by the names below it', async (t) => {
  t.is(await edges('page,links to\na.test,b.test'), 'a.test>b.test');
});

test('names may hold the other separators', async (t) => {
  t.is(await edges('"a,1",New York\nNew York,b;2'), 'New York>b;2 a,1>New York');
});

test('a skipped title is named', async (t) => {
  const warnings = [];
  t.is(await edges('My links\na,b\nb,c', (text) => warnings.push(text)), 'a>b b>c');
  t.deepEqual(warnings, ['line 1: skipped "My links" as a title']);
});

test('a line that cannot be read is named', async (t) => {
  await t.throwsAsync(edges('a,b\n\nc\nd,e'), { message: 'line 3: expected a source and a target; got "c"' });
  await t.throwsAsync(edges('a,b\n"c,d\ne,f'), { message: 'line 2: a quote is never closed' });
  await t.throwsAsync(edges(Buffer.from('a,b\né,c', 'latin1')), { message: /^line 2: not UTF-8/ });
});

test('a name may start with an escape', async (t) => {
  t.is(await edges('%C3%A9 a\na b'), '%C3%A9>a a>b');
});

test('a column that is not used is named, once', async (t) => {
  const warnings = [];
  for (const text of ['a b 1\nb c 2', 'source,target,weight\na,b,1', 'a,b,\nb,c,'])
    await edges(text, (warning) => warnings.push(warning));
  t.deepEqual(warnings, [
    'the third column was not used: every edge counts the same',
    'the third column ("weight") was not used: every edge counts the same',
  ]);
});

test('in a Matrix Market file the size is no edge, every row is a node, and symmetric means both ways', async (t) => {
  const file = (kind, body = '4 4 2\n2 1\n3 2\n') =>
    `%%MatrixMarket matrix coordinate pattern ${kind}\n% made today\n${body}`;
  t.deepEqual([await edges(file('general')), await edges(file('symmetric'))], ['2>1 3>2', '1>2 2>1 2>3 3>2']);
  t.deepEqual((await readEdgeList([file('general')], {})).names, ['1', '2', '3', '4']);
  await t.throwsAsync(edges(file('general', '4 4 2\n2 1\n')), { message: /announces 2 entries, and the file has 1/ });
  await t.throwsAsync(edges(file('general', '4 4 1\n5 1\n')), { message: /^line 4: expected two numbers from 1 to 4/ });
});

test('a long name with many dots is read in linear time', async (t) => {
  const name = `${'.'.repeat(900_000)} x`;
  t.deepEqual((await readEdgeList([`a,b\n"${name}",c\n`], {})).names, [name, 'a', 'b', 'c']);
});
