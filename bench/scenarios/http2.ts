import { readFileSync } from 'node:fs';
import { Client } from 'undici';
import { htmlFiles, serveCorpus } from '../debian.js';
import { expectCount, interleaved, median, speedRatio, withScratch } from '../measure.js';
import type { Scenario } from '../scenario.js';

const AT_ONCE = 16;

/** Only downloads, to show the most that the protocol could give: 16 streams on one connection, or 16 connections. */
export const http2: Scenario = ({ runs }) =>
  withScratch(async (scratch) => {
    const site = await serveCorpus('jdk', scratch, 'https and http2');
    const paths = htmlFiles('jdk').map(({ path }) => `/${encodeURI(path)}`);
    const client = (allowH2: boolean): Client =>
      new Client(new URL(site.seed).origin, {
        allowH2,
        pipelining: allowH2 ? AT_ONCE : 1,
        connect: { ca: readFileSync(site.certificate) },
      });
    const download = (isHttp2: boolean) => async (): Promise<{ seconds: number; cpuSeconds: number }> => {
      const clients = isHttp2
        ? Array<Client>(AT_ONCE).fill(client(true))
        : Array.from({ length: AT_ONCE }, () => client(false));
      const [start, cpu, left] = [performance.now(), process.cpuUsage(), [...paths]];
      const lane = async (connection: Client): Promise<void> => {
        for (let path; (path = left.pop()); ) {
          const { body } = await connection.request({ method: 'GET', path, headers: { 'accept-encoding': 'gzip' } });
          await body.arrayBuffer();
        }
      };
      await Promise.all(clients.map(lane));
      const [seconds, { user, system }] = [(performance.now() - start) / 1000, process.cpuUsage(cpu)];
      await Promise.all([...new Set(clients)].map((connection) => connection.close()));
      const served = await site.takeServedPages(isHttp2 ? 'HTTP/2.0' : 'HTTP/1.1');
      expectCount('pages served over that protocol', served.size, paths.length);
      return { seconds, cpuSeconds: (user + system) / 1e6 };
    };
    try {
      const results = await interleaved(runs, [download(false), download(true)]);
      return ['HTTP/1.1', 'HTTP/2'].map((name, at) => ({
        name,
        pagesPerSecond: paths.length / median(results[at]!.map(({ seconds }) => seconds)),
        cpuMsPerPage: (median(results[at]!.map(({ cpuSeconds }) => cpuSeconds)) * 1000) / paths.length,
        rateRatio: speedRatio(results[at]!, results[0]!),
      }));
    } finally {
      site.stop();
    }
  });
