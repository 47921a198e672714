import test from 'ava';
import { targetsOf } from '../../lib/graph/digraph.js';
import { readEdgeList } from '../../lib/graph/edge-list.js';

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
