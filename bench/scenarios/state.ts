import { join } from 'node:path';
import { bareAnswer } from '../../lib/core/http/messages.js';
import { barePage } from '../../lib/core/records.js';
import { Folders } from '../../lib/core/url/folder.js';
import { linkRules } from '../../lib/frontier/link-rules.js';
import { Scope } from '../../lib/frontier/scope.js';
import { SqliteStore } from '../../lib/store/sqlite/sqlite-store.js';
import { openStateFile } from '../../lib/store/sqlite/state-file.js';
import type { Lookups } from '../../lib/store/sqlite/url-table.js';
import { GeneratedWeb, type WebSettings } from '../generated-web.js';
import { crawlWithKills } from '../kills.js';
import { expectCount, interleaved, median, medianRatio, withScratch } from '../measure.js';
import type { Scenario } from '../scenario.js';
import { compareCrawls } from './generated.js';

const STATE = ['--state', 'crawl.db'];
const KILLS_A_RUN = 200;
const MOST_FETCHED_TWICE = 200;

export const state: Scenario = ({ runs, web }) =>
  compareCrawls(runs, [
    { name: 'in memory', web },
    { name: 'with --state', web, flags: STATE },
  ]);

export const million: Scenario = ({ runs, web }) =>
  compareCrawls(runs, [
    { name: '100,000 pages', web: { ...web, pages: 100_000 }, flags: STATE },
    { name: '1,000,000 pages', web: { ...web, pages: 1_000_000 }, flags: STATE },
  ]);

export const kills: Scenario = async ({ runs, web }) => {
  const figures = await crawlWithKills({ ...web, pages: 2000, errors: 0.02 }, runs * KILLS_A_RUN, ['--audit']);
  expectCount('pages lost', figures.pagesLost, 0);
  if (figures.mostFetchedTwice > MOST_FETCHED_TWICE) throw new Error(`one kill cost ${figures.mostFetchedTwice} pages`);
  return [{ name: 'SIGKILL', ...figures }];
};

/** Stores the generated web without fetching it, and returns the time in the store. */
function timeStore(settings: WebSettings, hasFilter: boolean): Promise<{ ms: number; lookups: Lookups }> {
  return withScratch(async (folder) => {
    const web = new GeneratedWeb(settings, 80);
    const store = new SqliteStore(openStateFile(join(folder, 'crawl.db'), 'create'), {});
    if (!hasFilter) Object.assign(store.urls.filter, { add() {}, mayHave: () => true });
    const rules = linkRules(new Scope('all', new Folders()), {});
    await store.resume(rules);
    const { queued } = await store.addSeeds(
      [{ url: web.urlOf(0), fallbackUrl: null, isNamed: true, hasFallenBack: false }],
      rules,
    );
    let ms = 0;
    for (let at = 0; at < queued.length; ) {
      const settlements = queued.slice(at, at + 32).map((url) => {
        const { host, pathname } = new URL(url);
        const links = web.targetsOf(web.pageAt(`${host}:80`, pathname)!).map((target) => ({ url: web.urlOf(target) }));
        return { page: { ...barePage({ url, depth: 0 }, bareAnswer('ok', null, 200)), links }, details: {} };
      });
      at += settlements.length;
      const start = performance.now();
      queued.push(...(await store.settle(settlements, rules)).queued);
      ms += performance.now() - start;
    }
    await store.close();
    expectCount('pages stored', queued.length, settings.pages);
    return { ms, lookups: store.urls.lookups };
  });
}

/** What the Bloom filter saves. */
export const filter: Scenario = async ({ runs, web }) => {
  const settings = { ...web, pages: 100_000 };
  const results = await interleaved(
    runs,
    [true, false].map((hasFilter) => () => timeStore(settings, hasFilter)),
  );
  return ['with the filter', 'without'].map((name, at) => ({
    name,
    pages: settings.pages,
    ...results[at]![0]!.lookups,
    storeSeconds: median(results[at]!.map(({ ms }) => ms)) / 1000,
    timeRatio: medianRatio('ms', results[at]!, results[0]!),
  }));
};
