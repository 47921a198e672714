import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WebSettings } from '../../lib/products/bench/generated-web.js';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import { startCluster } from '../../test/support/cluster.js';
import { measureCrawlrank, pagesWritten, withScratch } from '../measure.js';
import type { Figures, Scenario } from '../scenario.js';

const PAGES = 4000;
const OUTAGE_MS = 60_000;
const FILES = ['pages.csv', 'crawled_pages.csv', 'pagerank_results.csv', 'links.csv', 'broken_links.csv'];

function crawlThroughOutage(
  name: string,
  web: WebSettings,
  state: string | null,
  isPatient: boolean,
): Promise<Figures> {
  return withScratch(async (cwd) => {
    const site = await startGeneratedWeb(web);
    const launch = { cwd, keepsState: true };
    const files = (): string[] => FILES.map((file) => readFileSync(join(cwd, file), 'utf8'));
    try {
      const args = [site.seed, ...site.flags, '--write', 'links,broken'];
      await measureCrawlrank(args, launch);
      const unbroken = files();
      if (state) args.push('--state', state);
      const back = site.plan({ afterRequests: PAGES / 10, ms: OUTAGE_MS });
      const { seconds } = await measureCrawlrank(isPatient ? args : [...args, '--patience', '0'], launch);
      const pagesOfFirstRun = await pagesWritten(cwd);
      await back;
      if (!isPatient) await measureCrawlrank(args, launch);
      const differing = files().findIndex((text, at) => text !== unbroken[at]);
      if (differing >= 0) throw new Error(`${name}: ${FILES[differing]} differs from an unbroken crawl's`);
      return { name, secondsOfFirstRun: seconds, pagesOfFirstRun, pages: await pagesWritten(cwd) };
    } finally {
      site.stop();
    }
  });
}

/** Each crawl has its own server, which stops for a minute. They mostly wait, so they run side by side. */
export const outage: Scenario = async ({ web }) => {
  const cluster = await startCluster();
  try {
    const crawls = [1, 200].flatMap((hosts) =>
      [true, false].flatMap((isPatient) => {
        const states = { memory: null, SQLite: 'crawl.db', PostgreSQL: cluster.urlOf(`outage_${hosts}_${isPatient}`) };
        return Object.entries(states).flatMap(([store, state]) => {
          const name = `${hosts} sites, ${store}${isPatient ? '' : ', --patience 0 and a resume'}`;
          return isPatient || state
            ? crawlThroughOutage(name, { ...web, hosts, pages: PAGES, errors: 0.02 }, state, isPatient)
            : [];
        });
      }),
    );
    return await Promise.all(crawls);
  } finally {
    await cluster.remove();
  }
};
