import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import test from 'ava';
import { ROOT } from './support/run.js';

/** From the bottom up. A part may import from lower layers only. */
const LAYERS = [
  ['input-error', 'package-files', 'meter'],
  ['version', 'url', 'stream', 'file-errors', 'files'],
  ['records'],
  ['options'],
  ['option-rules'],
  ['store'],
  ['frontier', 'fetch', 'extract', 'graph', 'text', 'search', 'output'],
  ['crawl', 'read-cache', 'read-state', 'results'],
  ['index', 'ui'],
  ['cli'],
  ['bin'],
];

const partOf = (file) => (file.startsWith('bin/') ? 'bin' : file.split('/')[1].replace(/\.ts$/, ''));
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));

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

test('imports point down the layers, and stages do not meet', (t) => {
  t.true(imports.length > files.length);
  t.deepEqual(
    files.filter((file) => layerOf(file) < 0),
    [],
  );
  const wrong = imports.filter(({ from, to }) => partOf(from) !== partOf(to) && layerOf(to) >= layerOf(from));
  t.deepEqual(
    wrong.map(({ from, to }) => `${from} imports ${to}`),
    [],
  );
});

test('no code imports in a circle', (t) => {
  let edges = imports.filter(({ isType }) => !isType);
  for (let count; count !== edges.length; ) {
    count = edges.length;
    const importers = new Set(edges.map(({ from }) => from));
    edges = edges.filter(({ to }) => importers.has(to));
  }
  t.deepEqual(edges, []);
});
