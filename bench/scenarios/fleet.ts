import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GeneratedWeb, WebSettings } from '../../lib/products/bench/generated-web.js';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import { type Cluster, startCluster } from '../../test/support/cluster.js';
import { serveCorpus } from '../debian.js';
import {
  expectCount,
  interleaved,
  measureCrawlrank,
  medianRatio,
  medians,
  pagesWritten,
  withScratch,
} from '../measure.js';
import type { Figures, Scenario } from '../scenario.js';
import { forkServer, type Site } from '../site.js';

/** What the manual recommends. Commits are still flushed to disk. */
const SERVER_SETTINGS = ["shared_buffers = '1GB'", "max_wal_size = '4GB'"];

interface Contender {
  name: string;
  workers: number;
  /** To the database and back. */
  roundTripMs?: number;
  /** The command of another build. */
  script?: string;
  /** The page count is known beforehand where the web is generated. */
  serve(scratch: string): Promise<Site & { web?: GeneratedWeb }>;
}

/** The same command on each worker, timed from the first start until the last has written its files. */
function runFleet(cluster: Cluster, contender: Contender): Promise<Record<string, number>> {
  const { workers } = contender;
  return withScratch(async (folder) => {
    const site = await contender.serve(folder);
    const way =
      contender.roundTripMs &&
      (await forkServer<number>('./slow-relay.js', { port: cluster.port, delayMs: contender.roundTripMs / 2 }));
    const state = cluster.urlOf('bench').replace(`:${cluster.port}/`, `:${way ? way.message : cluster.port}/`);
    const args = [site.seed, ...site.flags, '--state', state, '--write', 'stats'];
    try {
      const folders = Array.from({ length: workers }, (_, at) => join(folder, String(at)));
      for (const cwd of folders) mkdirSync(cwd);
      const [start, cpuBefore] = [performance.now(), cluster.cpuSeconds()];
      const usages = await Promise.all(folders.map((cwd) => measureCrawlrank(args, { cwd }, contender.script)));
      const seconds = (performance.now() - start) / 1000;
      const databaseSeconds = cluster.cpuSeconds() - cpuBefore;
      const pages = site.web?.pageCount ?? (await pagesWritten(folders[0]!));
      for (const cwd of folders) expectCount('pages written', await pagesWritten(cwd), pages);
      const { stageMs } = JSON.parse(readFileSync(join(folders[0]!, 'stats.json'), 'utf8')) as {
        stageMs: Record<string, number>;
      };
      const [disk] = await cluster.query<{ bytes: string; steps: string; urls: string; links: string }>(`
        SELECT sum(pg_total_relation_size(oid)) AS bytes, (SELECT steps FROM bench.totals),
          (SELECT count(*) FROM bench.urls) AS urls, (SELECT sum(json_array_length(targets::json)) FROM bench.results) AS links
        FROM pg_class WHERE relnamespace = 'bench'::regnamespace AND relkind = 'r'`);
      const [middle] = await cluster.query<{ ms: string }>(`
        SELECT percentile_disc(0.9) WITHIN GROUP (ORDER BY fetched_at) - percentile_disc(0.1) WITHIN GROUP (ORDER BY fetched_at) AS ms
        FROM bench.results`);
      await cluster.query('DROP SCHEMA bench CASCADE; CHECKPOINT');
      return {
        pages,
        seconds,
        pagesPerSecond: pages / seconds,
        // Without the first and the last tenth of the pages, and so without starting and ranking.
        steadyPagesPerSecond: (0.8 * pages * 1000) / Number(middle!.ms),
        filesSeconds: (stageMs.rank! + stageMs.output!) / 1000,
        workersCpuMsPerPage: (usages.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0) * 1000) / pages,
        databaseCpuMsPerPage: (databaseSeconds * 1000) / pages,
        pagesPerWrite: pages / Number(disk!.steps),
        peakMb: Math.max(...usages.map(({ peakMb }) => peakMb)),
        urlsPerPage: Number(disk!.urls) / pages,
        linksPerPage: Number(disk!.links) / pages,
        diskBytesPerPage: Number(disk!.bytes) / pages,
      };
    } finally {
      site.stop();
      if (way) way.server.kill();
    }
  });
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
      ...medians(rounds),
      rateRatio: medianRatio('pagesPerSecond', rounds, results[0]!),
      steadyRatio: medianRatio('steadyPagesPerSecond', rounds, results[0]!),
    }));
  } finally {
    await cluster.remove();
  }
}

const on = (web: WebSettings, workers: number, name: string): Contender => ({
  name,
  workers,
  serve: () => startGeneratedWeb(web),
});
const oneAndThree = (web: WebSettings): Contender[] => [on(web, 1, '1 worker'), on(web, 3, '3 workers')];

export const fleet: Scenario = ({ runs, web }) => compareFleets(runs, oneAndThree({ ...web, pages: 50_000 }));

export const fleetLatency: Scenario = ({ runs, web }) =>
  compareFleets(runs, oneAndThree({ ...web, hosts: 300, minLatencyMs: 200, maxLatencyMs: 400 }));

/** Where the database is far away, and each worker is held to 160 pages a second by the hosts. */
export const fleetDistance: Scenario = ({ runs, web, baseline }) => {
  async function serve(): ReturnType<Contender['serve']> {
    const site = await startGeneratedWeb({ ...web, hosts: 240, minLatencyMs: 200, maxLatencyMs: 200 });
    return { ...site, flags: [...site.flags, '--concurrency', '32'] };
  }
  return compareFleets(runs, [
    { name: '1 worker', workers: 1, roundTripMs: 20, serve },
    { name: '6 workers', workers: 6, roundTripMs: 20, serve },
    ...(baseline ? [{ name: '6 of the baseline', workers: 6, roundTripMs: 20, serve, script: baseline }] : []),
  ]);
};

export const fleetScale: Scenario = ({ runs, web }) =>
  compareFleets(runs, [
    on({ ...web, pages: 50_000 }, 3, '50,000 pages'),
    on({ ...web, pages: 500_000 }, 3, '500,000 pages'),
  ]);

/** Real pages have many more links. They are on one host, so one worker does it all. */
export const fleetJdk: Scenario = ({ runs }) =>
  compareFleets(runs, [{ name: '1 worker', workers: 1, serve: (scratch) => serveCorpus('jdk', scratch) }]);
