import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'fast-csv';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import { startCluster } from '../../test/support/cluster.js';
import { serveCorpus } from '../debian.js';
import { expectCount, interleaved, measureCrawlrank, median, withScratch } from '../measure.js';
import type { Figures, Scenario } from '../scenario.js';
import type { Site } from '../site.js';

/** The pages of a crawl, best first. */
async function rankedPages(cwd: string): Promise<string[]> {
  const rows = await createReadStream(join(cwd, 'pages.csv'))
    .pipe(parse({ headers: true }))
    .toArray();
  return (rows as { url: string; outcome: string }[]).flatMap(({ url, outcome }) => (outcome === 'ok' ? [url] : []));
}

/** With a budget of a tenth of the pages, the share of a full crawl's best tenth that each order fetches. */
async function compareOrders(
  name: string,
  site: Site,
  runs: number,
  cwd: string,
  database: () => string,
): Promise<Figures[]> {
  try {
    await measureCrawlrank([site.seed, ...site.flags], { cwd });
    const all = await rankedPages(cwd);
    const best = new Set(all.slice(0, all.length / 10));
    const contenders: Record<string, () => string[]> = {
      breadth: () => [],
      rank: () => ['--order', 'rank'],
      'rank, SQLite': () => ['--order', 'rank', '--state', 'crawl.db'],
      'rank, PostgreSQL': () => ['--order', 'rank', '--state', database()],
    };
    const crawl = (flags: () => string[]) => async (): Promise<{ seconds: number; share: number }> => {
      const { seconds } = await measureCrawlrank(
        [site.seed, ...site.flags, '--max-pages', `${best.size}`, ...flags()],
        { cwd },
      );
      const pages = await rankedPages(cwd);
      expectCount('pages written', pages.length, best.size);
      return { seconds, share: pages.filter((url) => best.has(url)).length / best.size };
    };
    const results = await interleaved(runs, Object.values(contenders).map(crawl));
    return Object.keys(contenders).map((contender, at) => ({
      name: `${name}: ${contender}`,
      pages: best.size,
      percentOfBest: 100 * median(results[at]!.map(({ share }) => share)),
      lowestPercent: 100 * Math.min(...results[at]!.map(({ share }) => share)),
      seconds: median(results[at]!.map(({ seconds }) => seconds)),
    }));
  } finally {
    site.stop();
  }
}

export const order: Scenario = ({ runs, web }) =>
  withScratch(async (cwd) => {
    const cluster = await startCluster();
    let schemas = 0;
    const database = (): string => cluster.urlOf(`order${schemas++}`);
    try {
      return [
        ...(await compareOrders('jdk', await serveCorpus('jdk', cwd), runs, cwd, database)),
        ...(await compareOrders('generated', await startGeneratedWeb(web), runs, cwd, database)),
      ];
    } finally {
      await cluster.remove();
    }
  });
