import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WebSettings } from '../generated-web.js';
import { expectCount, interleaved, measureCrawlrank, median, pagesWritten, withScratch } from '../measure.js';
import { type Cluster, startCluster } from '../postgres.js';
import type { Figures, Scenario } from '../scenario.js';
import { startGeneratedWeb } from '../site.js';

/** What the manual recommends. Commits are still flushed to disk. */
const SERVER_SETTINGS = ["shared_buffers = '1GB'", "max_wal_size = '4GB'"];

interface Contender {
  name: string;
  workers: number;
  web: WebSettings;
}

/** The same command on each worker, timed from the first start until the last has written its files. */
async function runFleet(cluster: Cluster, { workers, web }: Contender): Promise<Record<string, number>> {
  const site = await startGeneratedWeb(web);
  const pages = site.web.pageCount;
  const args = [site.seed, ...site.flags, '--state', cluster.urlOf('bench'), '--write', 'stats'];
  try {
    return await withScratch(async (folder) => {
      const folders = Array.from({ length: workers }, (_, at) => join(folder, String(at)));
      for (const cwd of folders) mkdirSync(cwd);
      const [start, cpuBefore] = [performance.now(), cluster.cpuSeconds()];
      const usages = await Promise.all(folders.map((cwd) => measureCrawlrank(args, { cwd })));
      const seconds = (performance.now() - start) / 1000;
      const databaseSeconds = cluster.cpuSeconds() - cpuBefore;
      for (const cwd of folders) expectCount('pages written', await pagesWritten(cwd), pages);
      const { stageMs } = JSON.parse(readFileSync(join(folders[0]!, 'stats.json'), 'utf8')) as {
        stageMs: Record<string, number>;
      };
      const [disk] = await cluster.query<{ bytes: string; steps: string }>(`
        SELECT sum(pg_total_relation_size(oid)) AS bytes, (SELECT steps FROM bench.totals)
        FROM pg_class WHERE relnamespace = 'bench'::regnamespace AND relkind = 'r'`);
      await cluster.query('DROP SCHEMA bench CASCADE; CHECKPOINT');
      return {
        pages,
        seconds,
        pagesPerSecond: pages / seconds,
        filesSeconds: (stageMs.rank! + stageMs.output!) / 1000,
        workersCpuMsPerPage: (usages.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0) * 1000) / pages,
        databaseCpuMsPerPage: (databaseSeconds * 1000) / pages,
        pagesPerWrite: pages / Number(disk!.steps),
        peakMb: Math.max(...usages.map(({ peakMb }) => peakMb)),
        diskBytesPerPage: Number(disk!.bytes) / pages,
      };
    });
  } finally {
    site.stop();
  }
}

async function compareFleets(runs: number, contenders: Contender[]): Promise<Figures[]> {
  const cluster = await startCluster(SERVER_SETTINGS);
  try {
    const results = await interleaved(
      runs,
      contenders.map((contender) => () => runFleet(cluster, contender)),
    );
    return results.map((rounds, at) => ({
      name: contenders[at]!.name,
      ...Object.fromEntries(Object.keys(rounds[0]!).map((key) => [key, median(rounds.map((round) => round[key]!))])),
      rateRatio: median(rounds.map((round, n) => round.pagesPerSecond! / results[0]![n]!.pagesPerSecond!)),
    }));
  } finally {
    await cluster.remove();
  }
}

const oneAndThree = (web: WebSettings): Contender[] => [
  { name: '1 worker', workers: 1, web },
  { name: '3 workers', workers: 3, web },
];

export const fleet: Scenario = ({ runs, web }) => compareFleets(runs, oneAndThree({ ...web, pages: 50_000 }));

export const fleetLatency: Scenario = ({ runs, web }) =>
  compareFleets(runs, oneAndThree({ ...web, hosts: 300, minLatencyMs: 200, maxLatencyMs: 400 }));

export const fleetScale: Scenario = ({ runs, web }) =>
  compareFleets(runs, [
    { name: '50,000 pages', workers: 3, web: { ...web, pages: 50_000 } },
    { name: '500,000 pages', workers: 3, web: { ...web, pages: 500_000 } },
  ]);
