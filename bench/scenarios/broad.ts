import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chance } from '../../lib/products/bench/generated-web.js';
import { reading } from '../../lib/store/open-state.js';
import { startCluster } from '../../test/support/cluster.js';
import { CRAWLRANK, countLines, measureCrawlrank, withScratch } from '../measure.js';
import type { Scenario } from '../scenario.js';

const NEW_HOSTS_A_PAGE = 100;
/** Enough for two million hosts to wait. */
const PAGES = 20_500;
/** The rates are of so many pages. */
const WINDOW = 2000;

interface Run {
  /** When each page was asked for, in milliseconds after the start. */
  times: number[];
  peakMb: number;
}

/** Starts the same command each time, and kills it after so many pages, before it ranks. */
type Crawl = (pages: number) => Promise<Run>;

/** A web in which each host has one page, which links to hosts that no other does. Names come in no order. */
async function withBroadWeb<T>(
  cwd: string,
  state: string,
  work: (crawl: Crawl, args: string[]) => Promise<T>,
): Promise<T> {
  let times: number[] = [];
  const urlOf = (host: number): string => `http://${chance(0, host, 0).toString(36).slice(2, 8)}-${host}.test:${port}/`;
  const server = createServer(({ url, headers }, response) => {
    if (url !== '/') return void response.writeHead(404).end();
    times.push(performance.now());
    const first = Number(/-(\d+)/.exec(headers.host!)![1]) * NEW_HOSTS_A_PAGE + 1;
    const links = Array.from({ length: NEW_HOSTS_A_PAGE }, (_, at) => `<a href="${urlOf(first + at)}">site</a>`);
    response.writeHead(200, { 'content-type': 'text/html' }).end(links.join(''));
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;
  const args = [urlOf(0), '--scope', 'all', '--resolve', `*:${port}:127.0.0.1`, '--state', state];

  async function crawl(pages: number): Promise<Run> {
    times = [];
    const start = performance.now();
    const child = spawn(process.execPath, [CRAWLRANK, ...args, '--quiet'], { cwd, stdio: ['ignore', 2, 2] });
    while (times.length < pages) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error('the crawl ended by itself');
      await setTimeout(20);
    }
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1]);
    child.kill('SIGKILL');
    await once(child, 'exit');
    return { times: times.slice(0, pages).map((time) => time - start), peakMb: peakKb / 1024 };
  }
  return work(crawl, args).finally(() => server.close().closeAllConnections());
}

const rateOf = (times: number[]): number => ((times.length - 1) * 1000) / (times.at(-1)! - times[0]!);
const waitingIn = (state: string): Promise<number> => reading(state, {}, ({ store }) => store.waitingCount());

/** Two million waiting hosts in SQLite, a kill, and a resume. Linux only. */
export const broad: Scenario = () =>
  withScratch((cwd) => {
    const state = join(cwd, 'crawl.db');
    return withBroadWeb(cwd, state, async (crawl) => {
      const rows = [];
      let startRate: number | undefined;
      for (const [name, pages] of Object.entries({ 'until the kill': PAGES, resumed: 3 * WINDOW })) {
        const { times, peakMb } = await crawl(pages);
        const [firstRate, lastRate] = [rateOf(times.slice(0, WINDOW)), rateOf(times.slice(-WINDOW))];
        startRate ??= firstRate;
        const waitingHosts = await waitingIn(state);
        const diskBytesPerHost = statSync(state).size / waitingHosts;
        const firstPageSeconds = times[0]! / 1000;
        rows.push({
          name,
          waitingHosts,
          peakMb,
          firstPageSeconds,
          firstRate,
          lastRate,
          lastToStart: lastRate / startRate,
          diskBytesPerHost,
        });
      }
      return rows;
    });
  });

/** A crawl that has seen a million domains and writes its files, and an export of the same. */
export const broadFiles: Scenario = () =>
  withScratch((cwd) =>
    withBroadWeb(cwd, 'crawl.db', async (_crawl, args) => {
      const rows = [];
      const commands = { crawl: [...args, '--max-pages', '10000'], export: ['export', 'crawl.db'] };
      for (const [name, command] of Object.entries(commands)) {
        const { seconds, peakMb } = await measureCrawlrank(command, { cwd, keepsState: true });
        rows.push({ name, domains: await countLines(join(cwd, 'pagerank_results.csv'), /\.test/), seconds, peakMb });
      }
      return rows;
    }),
  );

/** What a waiting URL takes in PostgreSQL, and how much of that is for its host. Linux only. */
export const broadFleet: Scenario = () =>
  withScratch(async (cwd) => {
    const cluster = await startCluster();
    try {
      const state = cluster.urlOf('bench');
      const { peakMb, times } = await withBroadWeb(cwd, state, (crawl) => crawl(2 * WINDOW));
      const waitingHosts = await waitingIn(state);
      const bytesIn = async (tables: string): Promise<number> => {
        const statement = `SELECT sum(pg_total_relation_size('bench.' || name)) AS bytes FROM unnest('{${tables}}'::text[]) name`;
        return Number((await cluster.query<{ bytes: string }>(statement))[0]!.bytes) / waitingHosts;
      };
      const [bytesPerUrl, bytesPerHost] = [await bytesIn('urls,queue'), await bytesIn('hosts,leases')];
      return [{ name: 'PostgreSQL', waitingHosts, peakMb, pagesPerSecond: rateOf(times), bytesPerUrl, bytesPerHost }];
    } finally {
      await cluster.remove();
    }
  });
