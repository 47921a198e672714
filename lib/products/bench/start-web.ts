import { fork } from 'node:child_process';
import { once } from 'node:events';
import { libFile } from '../../core/files/package-files.js';
import { GeneratedWeb, type WebSettings } from './generated-web.js';

export interface Outage {
  afterRequests: number;
  ms: number;
}

export interface GeneratedSite {
  seed: string;
  /** The flags that keep a crawl on it. */
  flags: string[];
  stop: () => void;
  web: GeneratedWeb;
  resolve: string;
  /** Resolves once the server is back. */
  plan(outage: Outage): Promise<unknown>;
  /** Pages a second in each tenth of the first whole crawl. */
  ratesByTenth(): Promise<number[]>;
}

/** It runs in a process of its own, whose work does not count as the crawl's. */
export async function startGeneratedWeb(settings: WebSettings): Promise<GeneratedSite> {
  const server = fork(libFile('products/bench/web-server.js'), [JSON.stringify(settings)], { execArgv: [] });
  const [port] = (await once(server, 'message')) as [number];
  const web = new GeneratedWeb(settings, port);
  const resolve = `*:${port}:127.0.0.1`;
  return {
    web,
    resolve,
    seed: web.urlOf(0),
    flags: ['--scope', 'all', '--resolve', resolve],
    stop: () => server.kill(),
    plan(outage) {
      server.send(outage);
      return once(server, 'message');
    },
    async ratesByTenth() {
      server.send('marks');
      const [marks] = (await once(server, 'message')) as [number[]];
      return marks.slice(1, 11).map((end, at) => (settings.pages / 10 / (end - marks[at]!)) * 1000);
    },
  };
}
