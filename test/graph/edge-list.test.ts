import { gzipSync } from 'node:zlib';
import test from 'ava';
import { zipSync } from 'fflate';
import { Random } from '../fuzz/random.js';
import { readEdges } from '../support/read-edges.js';

async function edges(text, onWarning = () => {}, weighted = false) {
  return (await readEdges([Buffer.from(text)], { onWarning, weighted })).edges.join(' ');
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
  t.deepEqual((await readEdges([file('general')], {})).names, ['1', '2', '3', '4']);
  await t.throwsAsync(edges(file('general', '4 4 2\n2 1\n')), { message: /announces 2 entries, and the file has 1/ });
  await t.throwsAsync(edges(file('general', '4 4 1\n5 1\n')), { message: /^line 4: expected two numbers from 1 to 4/ });
});

test('a long name with many dots is read in linear time', async (t) => {
  const name = `${'.'.repeat(900_000)} x`;
  t.deepEqual((await readEdges([`a,b\n"${name}",c\n`], {})).names, [name, 'a', 'b', 'c']);
});

test('weights come from their column, attributes or values, and repeats add up', async (t) => {
  const forms = [
    'a,b,1\nb,c,2\na,b,0.5',
    'Weight;Target;Source\n1,5;b;a\n2e0;c;b',
    "a b {'weight': 1.5, 'k': 3}\nb c {}\nb c {'k': 5}",
    'source,target,kind,weight\na,b,x,1.5\nb,c,y,2',
  ];
  for (const text of forms) t.is(await edges(text, undefined, true), 'a>b:1.5 b>c:2');
  t.is(
    await edges('%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.25', undefined, true),
    '1>2:0.25 2>1:0.25',
  );
  const refusals = {
    'a,b,1\nb,c': 'line 2: expected a weight of 0 or more; got none',
    'a,b,-1': 'line 1: expected a weight of 0 or more; got "-1"',
    'a;b;1,500': /^line 1: the comma in "1,500" may mark decimals or thousands/,
  };
  for (const [text, message] of Object.entries(refusals))
    await t.throwsAsync(edges(text, undefined, true), { message });
});

test('rows that never become strings are read as the others are, across blocks and line ends', async (t) => {
  const random = new Random(4);
  const cells = [
    'a',
    'b!',
    '"a"',
    ' a',
    'é',
    'a b',
    '\u00a0b',
    '日本',
    '"x,y"',
    'a#',
    'source',
    'a}',
    'https://a.test/long/path',
  ];
  const row = () =>
    `${random.pick(cells)}${random.below(50) || ''},${random.pick(cells)}${random.pick(['\n', '\r\n', '\r', '\n\n'])}`;
  const rows = Array.from({ length: 40_000 }, row).filter((line) => !/"\d/.test(line));
  const file = Buffer.from(`source,target\n${rows.join('')}lost\n`);
  const chunks = (end) =>
    Array.from({ length: end / 999 + 1 }, (_, at) => file.subarray(999 * at, Math.min(999 * (at + 1), end)));
  const whole = chunks(file.length - 'lost\n'.length);
  t.deepEqual(await readEdges(whole, {}), await readEdges(whole, {}, 'lines'));
  const lines = String(file).split(/\r\n?|\n/).length - 1;
  await t.throwsAsync(readEdges(chunks(file.length), {}), { message: new RegExp(`^line ${lines}: expected a source`) });
});
