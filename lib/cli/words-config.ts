import { availableParallelism } from 'node:os';
import { explained, explaining } from '../core/files/file-errors.js';
import { InputError } from '../core/input-error.js';
import { isSameKey } from '../core/options/options.js';
import { badValue, numberWhere, oneOrMore, type Rule, textWhere, wholeNumber } from '../core/options/rules.js';
import { parseNumber } from '../core/options/units.js';
import { quoted } from '../core/printable.js';
import { notASeed, parseSeed } from '../core/url/seed.js';
import { isFolderSeed } from '../frontier/seeds/folder-seeds.js';
import { wholeJavaPattern } from '../products/words/java-pattern.js';
import { readJsonObject, nearest } from './json-file.js';

/** `startPages` leaves out those that are ignored. */
export interface WordsConfig extends Omit<Written, 'ignoredUrls' | 'ignoredWords'> {
  ignoredUrls: RegExp[];
  ignoredWords: RegExp[];
  concurrency: number;
}

const TEXT = textWhere('text', 'a text', (text) => !text.includes('\0'));
const TEXTS = { ...oneOrMore(TEXT), expected: 'a list of texts' };
const IMPLEMENTATION = textWhere('name', 'a name that ends in SequentialWebCrawler or ParallelWebCrawler', (name) =>
  /^$|(?:Sequential|Parallel)WebCrawler$/.test(name),
);

/** Each key's default and rule. */
const KEYS = {
  startPages: [[] as string[], TEXTS],
  ignoredUrls: [[] as string[], TEXTS],
  ignoredWords: [[] as string[], TEXTS],
  parallelism: [0, wholeNumber(-(2 ** 31), 10_000)],
  implementationOverride: ['', IMPLEMENTATION],
  maxDepth: [0, wholeNumber(0)],
  timeoutSeconds: [1, numberWhere('a number above 0', (value) => value > 0)],
  popularWordCount: [0, wholeNumber(0)],
  resultPath: ['', TEXT],
  profileOutputPath: ['', TEXT],
} satisfies Record<string, [unknown, Rule]>;

type Written = { [Key in keyof typeof KEYS]: (typeof KEYS)[Key][0] };

function checked(json: Record<string, unknown>, warn: (message: string) => void): Written {
  const names = Object.keys(KEYS) as (keyof Written)[];
  const values: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, KEYS[name][0]]));
  for (const [key, written] of Object.entries(json)) {
    const name = names.find((known) => isSameKey(key, known));
    if (!name) warn(`unknown key ${quoted(key)}; did you mean ${nearest(key, names)}?`);
    if (!name || written === null) continue;
    const [fallback, rule] = KEYS[name];
    const value = typeof fallback === 'number' && typeof written === 'string' ? parseNumber(written) : written;
    if (!rule.accepts(value))
      throw badValue(key, rule, quoted(typeof written === 'string' ? written : JSON.stringify(written)));
    values[name] = Array.isArray(fallback) ? [value].flat() : value;
  }
  return values as Written;
}

function patterns(key: string, written: string[]): RegExp[] {
  return written.map((text) => {
    try {
      return wholeJavaPattern(text);
    } catch (error) {
      throw explained(error, `${key}: ${quoted(text)}`);
    }
  });
}

/** Reads a configuration file of the Java crawler from Udacity's course. */
export function readWordsConfig(path: string, warn: (message: string) => void): Promise<WordsConfig> {
  return explaining(path, async () => {
    const written = checked(await readJsonObject(path), (message) => warn(`${path}: ${message}`));
    const ignoredUrls = patterns('ignoredUrls', written.ignoredUrls);
    const startPages = written.startPages.filter((page) => !ignoredUrls.some((pattern) => pattern.test(page)));
    const bad = startPages.find((page) => !parseSeed(page) && !isFolderSeed(page));
    if (bad !== undefined) throw new InputError(`startPages: ${notASeed(bad)}`);
    const parallelism = written.parallelism >= 1 ? written.parallelism : availableParallelism();
    const concurrency = written.implementationOverride.endsWith('SequentialWebCrawler') ? 1 : parallelism;
    return {
      ...written,
      startPages,
      ignoredUrls,
      ignoredWords: patterns('ignoredWords', written.ignoredWords),
      concurrency,
    };
  });
}
