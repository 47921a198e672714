import { crawlWithKills } from '../kills.js';
import { expectCount } from '../measure.js';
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
