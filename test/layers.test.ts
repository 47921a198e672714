import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import test from 'ava';
import { ROOT } from './support/run.js';

const STAGES = ['frontier', 'fetch', 'render', 'extract', 'graph'];

/** A file directly in lib/ stands for itself. */
const folderOf = (file) => (file.split('/').length > 2 ? dirname(file) : file);
const topFolderOf = (file) => file.split('/').slice(0, 2).join('/');

const files = ['lib', 'bin'].flatMap((folder) =>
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

test('no folders import each other, even for types, and no files for values', (t) => {
  t.true(imports.length > files.length);
  t.deepEqual(circular(imports, folderOf), []);
  t.deepEqual(circular(imports, topFolderOf), []);
  t.deepEqual(
    circular(
      imports.filter(({ isType }) => !isType),
      String,
    ),
    [],
  );
  t.not(circular([...imports, { from: 'lib/store/store.ts', to: 'lib/store/sql/sql.ts' }], folderOf).length, 0);
});

test('the stages do not import each other', (t) => {
  const stageOf = (file) => STAGES.find((stage) => file.startsWith(`lib/${stage}/`));
  t.deepEqual(
    imports.filter(({ from, to }) => stageOf(from) && stageOf(to) && stageOf(from) !== stageOf(to)),
    [],
  );
});
