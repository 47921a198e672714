import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folders } from '../../lib/core/url/folder.js';
import { linkRules } from '../../lib/frontier/link-rules.js';
import { Scope } from '../../lib/frontier/scope.js';
import { chance, type GeneratedWeb } from '../../lib/products/bench/generated-web.js';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import { SqliteStore } from '../../lib/store/sqlite/sqlite-store.js';
import { openStateFile } from '../../lib/store/sqlite/state-file.js';
import type { Lookups } from '../../lib/store/sqlite/url-table.js';
import {
  crawlFigures,
  expectCount,
  interleaved,
  measureCrawlrank,
  median,
  pagesWritten,
  withScratch,
} from '../measure.js';
import type { Scenario } from '../scenario.js';

const FLAGS = ['--state', 'crawl.db', '--memory', '2GB', '--write', 'stats'];
const FILTER_ROUNDS = 200;
const URLS_A_STEP = 256;

/** Microseconds to add a new URL to the finished state: with the Bloom filter, and without it. */
async function timeNewUrls(state: string, web: GeneratedWeb, pages: number): Promise<number[]> {
  const store = new SqliteStore(openStateFile(state, 'write'), { options: {}, facts: [] });
  const rules = linkRules(new Scope('all', new Folders({})), {});
  const { filter } = store.urls;
  const mayHave = filter.mayHave.bind(filter);
  let count = 0;
  // Each sorts next to a random page.
  const newUrl = (): string => `${web.urlOf(Math.floor(chance(0, ++count, 0) * pages))}?${count}`;
  const step = (hasFilter: boolean) => async (): Promise<number> => {
    filter.mayHave = hasFilter ? mayHave : () => true;
    const listings = Array.from({ length: URLS_A_STEP }, () => ({ url: newUrl(), modifiedAt: null }));
    const start = performance.now();
    expectCount('URLs queued', (await store.addListed(listings, rules)).queued.length, URLS_A_STEP);
    return ((performance.now() - start) * 1000) / URLS_A_STEP;
  };
  return (await interleaved(FILTER_ROUNDS, [step(true), step(false)]).finally(() => store.close())).map(median);
}

/** One crawl of `--pages` with a state: how its rate holds, and what the Bloom filter saves at that size. */
export const longCrawl: Scenario = ({ web }) =>
  withScratch(async (cwd) => {
    const site = await startGeneratedWeb(web);
    try {
      const usage = await measureCrawlrank([site.seed, ...site.flags, ...FLAGS], { cwd, keepsState: true });
      expectCount('pages written', await pagesWritten(cwd), site.web.pageCount);
      const rates = await site.ratesByTenth();
      const { lookups, stageMs } = JSON.parse(readFileSync(join(cwd, 'stats.json'), 'utf8')) as {
        lookups: Lookups;
        stageMs: Record<'store' | 'rank' | 'output', number>;
      };
      const [withFilter, without] = await timeNewUrls(join(cwd, 'crawl.db'), site.web, web.pages);
      return [
        {
          ...crawlFigures('with --state', site.web.pageCount, [usage]),
          ratesByTenth: rates.map(Math.round).join(' '),
          lastToFirst: rates.at(-1)! / rates[0]!,
          storeSeconds: stageMs.store / 1000,
          rankSeconds: stageMs.rank / 1000,
          outputSeconds: stageMs.output / 1000,
          ...lookups,
          newUrlMicros: withFilter!,
          withoutFilterMicros: without!,
        },
      ];
    } finally {
      site.stop();
    }
  });
