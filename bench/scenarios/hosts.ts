import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { faultOf, type HostsLog, PAGES_A_HOST } from '../hosts-web.js';
import {
  expectCount,
  interleaved,
  measureCrawlrank,
  medianRatio,
  medians,
  pagesWritten,
  type Usage,
  withScratch,
} from '../measure.js';
import type { Scenario } from '../scenario.js';
import { forkServer, freePort } from '../site.js';

const HOSTS = 20_000;
const LONG_LIST = 1_000_000;
const POLITE_FLAGS = '--concurrency 1000 --delay 1s --timeout 5s';

interface Run extends Usage {
  log: HostsLog;
  pages: number;
  startedAt: number;
}

/** Pipes a list of hosts into the command. */
function crawlList(seed: number, hosts: number, flags: string, script?: string): Promise<Run> {
  return withScratch(async (cwd) => {
    const { server, message: ports } = await forkServer<number[]>('./hosts-server.js', { seed, delayMs: 1000 });
    try {
      const deadPort = await freePort();
      const portOf = (host: number): number => (faultOf(host) === 'dead' ? deadPort : ports[host % ports.length]!);
      const stdin = join(cwd, 'seeds.txt');
      writeFileSync(
        stdin,
        Array.from({ length: hosts }, (_, host) => `http://site${host}.test:${portOf(host)}/\n`).join(''),
      );
      const resolve = [...ports, deadPort].flatMap((port) => ['--resolve', `*:${port}:127.0.0.1`]);
      const startedAt = Date.now();
      const usage = await measureCrawlrank([...flags.split(' '), ...resolve], { cwd, stdin }, script);
      server.send('log');
      const [log] = (await once(server, 'message')) as [HostsLog];
      return { ...usage, log, startedAt, pages: await pagesWritten(cwd) };
    } finally {
      server.kill();
    }
  });
}

async function crawlPolitely(seed: number, script?: string): Promise<Record<string, number>> {
  const { log, pages, seconds, cpuSeconds, peakMb } = await crawlList(seed, HOSTS, POLITE_FLAGS, script);
  const pagesOf = (host: number): number => (faultOf(host) ? Number(faultOf(host) === 'limiting') : PAGES_A_HOST);
  expectCount(
    'pages written',
    pages,
    Array.from({ length: HOSTS }, (_, host) => pagesOf(host)).reduce((a, b) => a + b),
  );
  expectCount('gaps that were too short', log.shortGaps, 0);
  expectCount('requests for forbidden paths', log.forbidden, 0);
  const { startsAt, shortestGapMs, peakSockets } = log;
  const most = Math.floor(startsAt.length * 0.9);
  const requestsPerSecond = (most * 1000) / (startsAt[most]! - startsAt[0]!);
  return {
    pages,
    requests: startsAt.length,
    seconds,
    cpuSeconds,
    requestsPerSecond,
    shortestGapMs,
    peakSockets,
    peakMb,
  };
}

/** A polite crawl of many strangers' sites. A gap that is too short, or a forbidden path, fails it. */
export const manyHosts: Scenario = async ({ runs, web, baseline }) => {
  const scripts = baseline ? [undefined, baseline] : [undefined];
  const results = await interleaved(
    runs,
    scripts.map((script) => () => crawlPolitely(web.seed, script)),
  );
  return results.map((rounds, at) => ({
    name: scripts[at] ? 'baseline' : `${HOSTS} hosts`,
    ...medians(rounds),
    rateRatio: medianRatio('requestsPerSecond', rounds, results[0]!),
  }));
};

/** The time from starting the command to its first request, with a very long list on stdin. */
export const longList: Scenario = async ({ runs, web }) => {
  async function start(): Promise<Record<string, number>> {
    const { log, startedAt, peakMb } = await crawlList(web.seed, LONG_LIST, '--max-pages 5');
    return { firstRequestMs: log.startsAt[0]! - startedAt, peakMb };
  }
  const [rounds = []] = await interleaved(runs, [start]);
  return [{ name: `${LONG_LIST} seeds`, ...medians(rounds) }];
};
