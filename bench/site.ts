import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { GeneratedWeb, type WebSettings } from './generated-web.js';

/** A running server, and what a crawl of it takes. */
export interface Site {
  seed: string;
  /** The flags that keep a crawl on it. */
  flags: string[];
  stop: () => void;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server of this folder in a process of its own, and waits for its first message. */
export async function forkServer<T>(file: string, settings: object): Promise<{ server: ChildProcess; message: T }> {
  const server = fork(new URL(file, import.meta.url), [JSON.stringify(settings)], { execArgv: [] });
  const [message] = (await once(server, 'message')) as [T];
  return { server, message };
}

export interface Outage {
  afterRequests: number;
  ms: number;
}

export interface GeneratedSite extends Site {
  web: GeneratedWeb;
  resolve: string;
  /** Resolves once the server is back. */
  plan(outage: Outage): Promise<unknown>;
  /** Pages a second in each tenth of the first whole crawl. */
  ratesByTenth(): Promise<number[]>;
}

export async function startGeneratedWeb(settings: WebSettings): Promise<GeneratedSite> {
  const { server, message: port } = await forkServer<number>('./web-server.js', settings);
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
