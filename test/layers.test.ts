import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import test from 'ava';
import { ROOT } from './support/run.js';

/** From the bottom up. A folder imports only from the levels below its own, so no stage imports another. */
const LEVELS = [
  ['core'],
  ['store'],
  ['frontier', 'fetch', 'extract', 'graph', 'sinks'],
  ['crawl'],
  ['products'],
  ['cli', 'index.ts'],
];

/** What a product may import of the others. */
const PRODUCTS = {
  bench: ['export'],
  diff: ['report'],
  links: ['audit'],
  mcp: ['audit', 'links', 'markdown', 'search', 'ui'],
  export: ['audit', 'links', 'markdown', 'report', 'words'],
  markdown: ['audit'],
  report: ['audit', 'links'],
  ui: ['audit', 'export', 'links', 'report', 'search'],
};

const files = ['lib'].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(folder, name.replaceAll('\\', '/'))),
);
const imports = files.flatMap((from) =>
  Array.from(
    readFileSync(join(ROOT, from), 'utf8').matchAll(/(?:(import type[^;]*?)?from |import\()'(\.[^']*)\.js'/g),
    ([, isType, path]) => ({
      from,
      to: join(dirname(from), `${path}.ts`),
      isType: isType !== undefined,
    }),
  ),
);

/** The imports that are left once those that lead into no circle have been taken away. */
function circular(given, nodeOf) {
  let edges = given.filter(({ from, to }) => nodeOf(from) !== nodeOf(to));
  for (let count; count !== edges.length; ) {
    count = edges.length;
    const [importers, imported] = ['from', 'to'].map((end) => new Set(edges.map((edge) => nodeOf(edge[end]))));
    edges = edges.filter(({ from, to }) => importers.has(nodeOf(to)) && imported.has(nodeOf(from)));
  }
  return edges.map(({ from, to }) => `${from} imports ${to}`);
}

const crossing = (depth) => imports.filter(({ from, to }) => from.split('/')[depth] !== to.split('/')[depth]);

test('imports go down only', (t) => {
  t.deepEqual(readdirSync(join(ROOT, 'lib')).sort(), LEVELS.flat().sort());
  const levelOf = (file) => LEVELS.findIndex((level) => level.includes(file.split('/')[1]));
  t.true(crossing(1).length > files.length);
  t.deepEqual(
    crossing(1).filter(({ from, to }) => levelOf(from) <= levelOf(to)),
    [],
  );
});

test('products import each other only as listed', (t) => {
  const between = crossing(2).filter(({ from, to }) => [from, to].every((it) => it.startsWith('lib/products/')));
  t.true(between.length > 0);
  t.deepEqual(
    between.filter(({ from, to }) => !PRODUCTS[from.split('/')[2]]?.includes(to.split('/')[2])),
    [],
  );
});

test('no files import each other for values', (t) => {
  const values = imports.filter(({ isType }) => !isType);
  t.deepEqual(circular(values, String), []);
  t.not(circular([...values, { from: values[0].to, to: values[0].from }], String).length, 0);
});

test('all SQL stands in the store', (t) => {
  const SQL = /\b(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|CREATE (?:TEMP )?TABLE) \S|'(?:BEGIN|COMMIT)'/;
  const withSql = files.filter((file) => SQL.test(readFileSync(join(ROOT, file), 'utf8')));
  t.true(withSql.length > 0);
  t.deepEqual(
    withSql.filter((file) => !file.startsWith('lib/store/')),
    [],
  );
});
