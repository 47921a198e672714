import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { AUDITING, readPage } from '../../test/support/read-page.js';
import { type CORPORA, htmlFiles } from '../debian.js';
import type { Figures, Scenario } from '../scenario.js';

const CONTENT_TYPES = { jdk: ['text/html'], postgresql: ['text/html', 'application/xhtml+xml'], python: ['text/html'] };

const READINGS = { links: {}, anchors: { keep: ['anchors'] }, text: { keep: ['text'] }, audit: AUDITING } as const;

async function compare(
  corpus: keyof typeof CORPORA,
  contentType: string,
  reading: keyof typeof READINGS,
): Promise<Figures> {
  const ms = { skim: 0, sax: 0 };
  const files = htmlFiles(corpus);
  let bytes = 0;
  let links = 0;
  for (const file of files) {
    const source = { url: `http://corpus.test/${file.path}`, contentType, body: file.read() };
    const read = (parser: 'skim' | 'sax'): { urls: string[] } => {
      const start = performance.now();
      const content = readPage(source, READINGS[reading], parser);
      ms[parser] += performance.now() - start;
      return content;
    };
    const skimmed = read('skim');
    if (!isDeepStrictEqual(skimmed, read('sax'))) throw new Error(`the skimmer and parse5 disagree on ${file.path}`);
    bytes += source.body.length;
    links += skimmed.urls.length;
    // parse5's streams, and the pages that they read, are freed only once the event loop turns.
    await setImmediate();
  }
  const rate = (time: number): number => bytes / 2 ** 20 / (time / 1000);
  const name = [corpus, contentType, reading].join(', ');
  return { name, pages: files.length, links, skimmerMbPerSecond: rate(ms.skim), parse5MbPerSecond: rate(ms.sax) };
}

/** The skimmer against parse5 alone on every page of the real corpora. Any difference fails. */
export const skimmer: Scenario = async () => {
  const rows: Figures[] = [];
  for (const corpus of Object.keys(CONTENT_TYPES) as (keyof typeof CONTENT_TYPES)[]) {
    for (const type of CONTENT_TYPES[corpus]) {
      for (const reading of Object.keys(READINGS) as (keyof typeof READINGS)[])
        rows.push(await compare(corpus, type, reading));
    }
  }
  return rows;
};

/** Markup that never closes what it opens, as a prefix and a unit that is repeated. */
const UNCLOSED: Record<string, [string, string]> = {
  tags: ['', '<a '],
  brackets: ['', '<'],
  quotes: ['', '<a href="'],
  'one quote': ['<p title="', '<a href=x>'],
  attributes: ['<p', ' a=b'],
  spaces: ['<p', ' '],
  comments: ['', '<!--'],
  dashes: ['<!--', '-'],
  scripts: ['', '<script><!--'],
  titles: ['', '<title>'],
  noscripts: ['', '<noscript>'],
  svg: ['', '<svg><g>'],
  anchors: ['', '<a href=x><b>&lt;'],
  'unsure tags': ['', '<p a="x ">'],
  'unsure leaps': ['<p a=">', '<b><a>'],
  bangs: ['<!--', '!>'],
  templates: ['', '<template>'],
};

/** Reads each at two sizes. Linear time takes 8 times as long for the larger, and quadratic time 64. */
export const unclosed: Scenario = async ({ runs }) =>
  Object.entries(UNCLOSED).map(([name, [prefix, unit]]) => {
    const [smallMs, largeMs] = [1, 8].map((megabytes) => {
      const body = Buffer.from(prefix + unit.repeat((megabytes * 2 ** 20) / unit.length));
      const times = Array.from({ length: runs }, () => {
        const start = performance.now();
        for (const options of Object.values(READINGS)) {
          readPage({ url: 'http://corpus.test/', contentType: 'application/xhtml+xml', body }, options);
        }
        return performance.now() - start;
      });
      return Math.min(...times);
    }) as [number, number];
    if (largeMs / smallMs > 32) throw new Error(`unclosed ${name}: ${smallMs} ms for 1 MB, ${largeMs} ms for 8 MB`);
    return { name, msFor1Mb: smallMs, msFor8Mb: largeMs, timeRatio: largeMs / smallMs };
  });
