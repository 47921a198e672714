// What users save or type.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { writeToString } from 'fast-csv';
import { zipSync } from 'fflate';
import { parseHeaderLine } from '../../lib/core/http/header-line.js';
import { InputError } from '../../lib/core/input-error.js';
import { splitCells } from '../../lib/core/input/cells.js';
import { parseResolveEntry } from '../../lib/core/options/addresses.js';
import { parseDuration, parseNumber } from '../../lib/core/options/units.js';
import { parseSeed } from '../../lib/core/url/seed.js';
import { readSeeds } from '../../lib/frontier/seeds/read-seeds.js';
import { wholeJavaPattern } from '../../lib/products/words/java-pattern.js';
import { addressOf } from '../../lib/store/postgres/address.js';
import { readEdges } from '../support/read-edges.js';
import type { Random } from './random.js';
import { sitemapFile, someUrls } from './site-targets.js';
import { asBytes, chunksOf, type Target } from './target.js';

const QUIET = { onWarning(): void {} };
const TABLE_TOKENS = [
  '|',
  '""',
  '#N/A',
  'url',
  'source,target\n',
  'a.test',
  'http://',
  ' #',
  '<',
  '>',
  "{'k': 1}",
  '{',
  '1 2\n',
  '%%',
  '.',
];

async function allowingRefusal(read: () => unknown): Promise<void> {
  try {
    await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** A text in one of the forms that files come in. */
function saved(text: string, random: Random): string {
  const bytes = random.oneIn(8) ? Buffer.from(`\ufeff${text}`, 'utf16le') : Buffer.from(text);
  const file = random.oneIn(8)
    ? gzipSync(bytes)
    : random.oneIn(8)
      ? zipSync({ 'list.csv': [bytes, { mtime: '2020-06-01' }] })
      : bytes;
  return Buffer.from(file).toString('latin1');
}

/** fast-csv is the authority on rows: it writes them, and we have to read them. */
async function table(rows: string[][], random: Random): Promise<string> {
  const delimiter = random.of(',|;|\t');
  for (const row of rows) assert.deepEqual(splitCells(await writeToString([row], { delimiter }), delimiter), row);
  return writeToString(rows, { delimiter, rowDelimiter: random.of('\n|\r\n'), quoteColumns: random.oneIn(4) });
}

const note = (random: Random): string => random.of('x|a, b|say "hi"|two\nlines|é;è|');

export const seedLists: Target = {
  name: 'seed lists',
  tokens: TABLE_TOKENS,
  async generate(random) {
    const urls = someUrls(random);
    const rows = [['rank', 'url', 'note'], ...urls.map((url, at) => [String(at), url, note(random)])];
    const text = random.pick([urls.join('\n'), sitemapFile(random, urls), await table(rows, random)]);
    const file = saved(text, random);
    assert.deepEqual(await readSeeds(chunksOf(file, random), QUIET).toArray(), urls, text);
    return file;
  },
  read: (input, random) => allowingRefusal(() => readSeeds(chunksOf(input, random), QUIET).toArray()),
};

export const edgeLists: Target = {
  name: 'edge lists',
  tokens: TABLE_TOKENS,
  async generate(random) {
    const edges = Array.from({ length: 2 + random.below(5) }, (_, at) => [String(at + 1), String(at + 2)]);
    const lines = (tail: string): string => edges.map((edge) => `${edge.join(' ')}${tail}\n`).join('');
    const size = edges.length + 1;
    const text = random.pick([
      await table([['source', 'target', 'note'], ...edges.map((edge) => [...edge, note(random)])], random),
      `${random.of('% a, b|# From\tTo')}\n${lines(random.of("| {}| {'k': 1, 'c': 'red'}| 0.5"))}`,
      `%%MatrixMarket matrix coordinate pattern general\n% made today\n${size} ${size} ${edges.length}\n${lines('')}`,
    ]);
    const file = saved(text, random);
    const read = await readEdges(chunksOf(file, random), QUIET);
    assert.deepEqual([read.names.length, read.edges], [size, edges.map((edge) => edge.join('>'))], text);
    return file;
  },
  /** The reader of plain rows has to agree with the one that reads every line, in its warnings and refusals too. */
  async read(input, random) {
    const weighted = random.below(3) === 0;
    const outcomeOf = async (path: 'plain' | 'lines'): Promise<unknown[]> => {
      const said: unknown[] = [];
      const reading = readEdges(chunksOf(input, random), { weighted, onWarning: (text) => said.push(text) }, path);
      await allowingRefusal(() => reading);
      return [await reading.catch((error: Error) => error.message), said];
    };
    assert.deepEqual(await outcomeOf('plain'), await outcomeOf('lines'));
  },
};

/** Each value goes to the reader of every flag. */
export const flagValues: Target = {
  name: 'values of flags',
  tokens: ': @ / ? & [ ] . , ( (?i) * \\p{ { host= port= sslmode= 9 e'.split(' '),
  maxBytes: 2 ** 17,
  generate: (random) =>
    asBytes(
      random.of(
        'postgres://u:p@h:5432,[::1]/db?schema=a&sslmode=disable|*:80:127.0.0.1|X-Key: 1|1.5s|münchen.test:81/a|(?i)http://a\\.test/[a-z]+.*',
      ),
    ),
  async read(value) {
    for (const read of [
      addressOf,
      wholeJavaPattern,
      parseHeaderLine,
      parseResolveEntry,
      parseSeed,
      parseDuration,
      parseNumber,
    ])
      await allowingRefusal(() => read(value));
  },
};
