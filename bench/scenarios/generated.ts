import type { WebSettings } from '../../lib/products/bench/generated-web.js';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import {
  crawlFigures,
  expectCount,
  interleaved,
  measureCrawlrank,
  pagesWritten,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import type { Figures, Scenario } from '../scenario.js';

export interface Contender {
  name: string;
  web: WebSettings;
  flags?: string[];
  script?: string;
}

/** Crawls generated webs in turn. `timeRatio` is each one's time over that of the first. */
export async function compareCrawls(runs: number, contenders: Contender[]): Promise<Figures[]> {
  const sites = await Promise.all(contenders.map(({ web }) => startGeneratedWeb(web)));
  const crawl = ({ name, flags = [], script }: Contender, at: number): Promise<Usage> =>
    withScratch(async (cwd) => {
      const site = sites[at]!;
      const usage = await measureCrawlrank([site.seed, ...site.flags, ...flags], { cwd }, script);
      expectCount(`pages written by ${name}`, await pagesWritten(cwd), site.web.pageCount);
      return usage;
    });
  try {
    const results = await interleaved(
      runs,
      contenders.map((contender, at) => () => crawl(contender, at)),
    );
    return contenders.map(({ name }, at) => ({
      ...crawlFigures(name, sites[at]!.web.pageCount, results[at]!),
      timeRatio: speedRatio(results[0]!, results[at]!),
    }));
  } finally {
    for (const site of sites) site.stop();
  }
}

export const generated: Scenario = ({ runs, web, baseline }) =>
  compareCrawls(runs, [{ name: 'crawlrank', web }, ...(baseline ? [{ name: 'baseline', web, script: baseline }] : [])]);

export const scale: Scenario = ({ runs, web }) =>
  compareCrawls(runs, [
    { name: 'small', web },
    { name: 'ten times as large', web: { ...web, pages: web.pages * 10 } },
  ]);

export const auditScale: Scenario = ({ runs, web }) =>
  compareCrawls(runs, [{ name: 'audit', web: { ...web, pages: 200_000, pageBytes: 2048 }, flags: ['--audit'] }]);
