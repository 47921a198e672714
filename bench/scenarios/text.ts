import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import { chance } from '../../lib/products/bench/generated-web.js';
import { search } from '../../lib/products/search/search.js';
import { htmlFiles, serveCorpus } from '../debian.js';
import { expectCount, measureCrawlrank, median, pagesWritten, withScratch } from '../measure.js';
import type { Figures, Scenario } from '../scenario.js';

const QUERIES = 200;
const UNSEEN = new Set('script style template title noscript iframe noembed noframes'.split(' '));
/** The reference names the inline elements, where the product names the blocks. */
const INLINE = new Set(
  'a abbr acronym b cite code em i img kbd q s samp small span strong sub sup tt u var object'.split(' '),
);

function textOf(node: DefaultTreeAdapterTypes.Node): string {
  if ('value' in node) return node.value;
  if (!('childNodes' in node) || UNSEEN.has(node.nodeName)) return '';
  const text = node.childNodes.map(textOf).join('');
  return INLINE.has(node.nodeName) ? text : ` ${text} `;
}

/** `words.csv` for the PostgreSQL manual, against counts from a full parse5 tree of each page. */
export const words: Scenario = () =>
  withScratch(async (cwd) => {
    const site = await serveCorpus('postgresql', cwd);
    try {
      const figures: Figures[] = [];
      for (const parallelism of ['1', '16']) {
        const flags = ['--concurrency', parallelism, '--threads', parallelism === '1' ? '1' : '3', '--write', 'words'];
        const { seconds } = await measureCrawlrank([site.seed, ...site.flags, ...flags], { cwd });
        const served = await site.takeServedPages();
        const expected = new Map<string, number>();
        for (const file of htmlFiles('postgresql').filter(({ path }) => served.has(`/${path}`))) {
          for (const run of textOf(parse(file.read().toString())).split(/\s/)) {
            const word = (run.toLowerCase().match(/[\p{L}\p{M}\p{Nd}]/gu) ?? []).join('');
            if (word !== '') expected.set(word, (expected.get(word) ?? 0) + 1);
          }
        }
        const rows = readFileSync(join(cwd, 'words.csv'), 'utf8')
          .trimEnd()
          .split('\n')
          .slice(1)
          .map((row) => row.split(','));
        for (const [word, count] of rows) expectCount(`the word "${word}"`, Number(count), expected.get(word!) ?? 0);
        expectCount('distinct words', rows.length, expected.size);
        const total = [...expected.values()].reduce((sum, count) => sum + count);
        figures.push({
          name: `${parallelism} at once`,
          pages: served.size,
          distinctWords: rows.length,
          words: total,
          seconds,
        });
      }
      return figures;
    } finally {
      site.stop();
    }
  });

/** Indexes the JDK documentation, then looks for classes by name, and for pairs of words from its pages. */
export const searching: Scenario = ({ web }) =>
  withScratch(async (cwd): Promise<Figures[]> => {
    const site = await serveCorpus('jdk', cwd);
    const launch = { cwd, keepsState: true };
    await measureCrawlrank([site.seed, ...site.flags, '--state', 'crawl.db', '--keep-pages'], launch).finally(
      site.stop,
    );
    const pages = await pagesWritten(cwd);
    const { seconds, peakMb } = await measureCrawlrank(['index', 'crawl.db'], launch);
    const again = await measureCrawlrank(['index', 'crawl.db'], launch);

    const classes = htmlFiles('jdk').filter(
      ({ path }) => /\/[A-Z][\w.]*\.html$/.test(path) && !/class-use|doc-files/.test(path),
    );
    const drawn = classes.map((file, at) => ({ file, lot: chance(web.seed, at, 0) })).sort((a, b) => a.lot - b.lot);
    const state = join(cwd, 'crawl.db');
    const found = { withRank: 0, withoutRank: 0 };
    const times: number[] = [];
    for (const [at, { file }] of drawn.slice(0, QUERIES).entries()) {
      const name = /([^/]+)\.html$/.exec(file.path)![1]!;
      for (const [kind, rankWeight] of [
        ['withRank', undefined],
        ['withoutRank', 0],
      ] as const) {
        const hits = await search(state, [name], { limit: 3, rankWeight });
        found[kind] += Number(hits.some(({ url }) => url.endsWith(`/${file.path}`)));
      }
      const prose = textOf(parse(file.read().toString())).match(/\b[a-z]{3,}\b/gi)!;
      const pair = [1, 2].map((lot) => prose[Math.floor(chance(web.seed, at, lot) * prose.length)]!);
      const start = performance.now();
      expectCount(`any hit for ${pair.join(' ')}`, Math.min((await search(state, pair)).length, 1), 1);
      times.push(performance.now() - start);
    }
    return [
      { name: 'index', pages, pagesPerSecond: pages / seconds, peakMb, secondsAgain: again.seconds },
      {
        name: 'search',
        medianQueryMs: median(times),
        inTopThree: found.withRank / QUERIES,
        withoutPageRank: found.withoutRank / QUERIES,
      },
    ];
  });
