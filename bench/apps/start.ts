import { forkServer, type Site } from '../site.js';
import { buildApp } from './build.js';
import type { AppName } from './files.js';
import { generateRoutes } from './routes.js';
import type { AppSettings } from './server.js';

export interface App extends Site {
  /** The title of each route, by its URL. */
  titles: Map<string, string>;
}

export async function startApp(name: AppName, routes: number, port = 0): Promise<App> {
  const settings: AppSettings = { name, routes, port, assets: await buildApp(name) };
  const { server, message } = await forkServer<number>('./apps/server.js', settings);
  const origin = `http://127.0.0.1:${message}`;
  const base = name === 'react' ? origin : `${origin}/#`;
  return {
    seed: `${origin}/`,
    flags: ['--host-concurrency', '16'],
    titles: new Map(generateRoutes(routes).map(({ path, title }) => [base + path, title])),
    stop: () => server.kill(),
  };
}
