import { fork } from 'node:child_process';
import { once } from 'node:events';
import { GeneratedWeb, type WebSettings } from './generated-web.js';

/** A running server, and what a crawl of it takes. */
export interface Site {
  seed: string;
  /** The flags that keep a crawl on it. */
  flags: string[];
  stop: () => void;
}

export async function startGeneratedWeb(settings: WebSettings): Promise<Site & { web: GeneratedWeb; resolve: string }> {
  const server = fork(new URL('./web-server.js', import.meta.url), [JSON.stringify(settings)], { execArgv: [] });
  const [{ port }] = (await once(server, 'message')) as [{ port: number }];
  const web = new GeneratedWeb(settings, port);
  const resolve = `*:${port}:127.0.0.1`;
  return {
    web,
    resolve,
    seed: web.urlOf(0),
    flags: ['--scope', 'all', '--resolve', resolve],
    stop: () => server.kill(),
  };
}
