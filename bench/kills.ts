import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, watch, mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { type Page, readState } from '../lib/index.js';
import { chance, GeneratedWeb, type WebSettings } from '../lib/products/bench/generated-web.js';
import { CRAWLRANK, withScratch } from './measure.js';

export interface KillFigures {
  kills: number;
  killsDuringOutput: number;
  crawls: number;
  /** The most pages that one kill caught between their request and the store. */
  mostFetchedTwice: number;
  fetchedTwice: number;
  pagesLost: number;
}

/** When to kill: some time after the start, after so many requests, or once an output file is begun. */
type Moment = { afterMs: number } | { afterRequests: number } | { atOutput: number } | null;

function filesIn(folder: string): Map<string, string> {
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
}

async function storedUrls(state: string): Promise<Set<string>> {
  // Before its first transaction a state is empty, and holds nothing to lose.
  const pages = await Promise.resolve()
    .then(() => readState(state).toArray())
    .catch((error: Error) => (/no such file|is empty/.test(error.message) ? [] : Promise.reject(error)));
  return new Set((pages as Page[]).map(({ url }) => url));
}

/** Kills and resumes the real command, crawl after crawl. It throws unless each ends with the files of an unbroken run. */
export async function crawlWithKills(settings: WebSettings, kills: number, more: string[] = []): Promise<KillFigures> {
  let onRequest = (_url: string): void => {};
  const server = createServer((request, response) => {
    const page = web.pageAt(request.headers.host ?? '', request.url ?? '');
    if (page !== null) onRequest(web.urlOf(page));
    if (page === null || web.isBroken(page)) response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': 'text/html' }).end(web.html(page));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const web: GeneratedWeb = new GeneratedWeb(settings, port);
  const requested = new Set<string>();
  const figures = { kills: 0, killsDuringOutput: 0, crawls: 0, mostFetchedTwice: 0, fetchedTwice: 0, pagesLost: 0 };

  /** Resolves to the URLs requested, and whether the kill came before the end. */
  async function run(cwd: string, flags: string[], moment: Moment): Promise<{ urls: string[]; wasKilled: boolean }> {
    const args = [
      web.urlOf(0),
      '--scope',
      'all',
      '--resolve',
      `*:${port}:127.0.0.1`,
      '--write',
      'links,edges,tree',
      '--quiet',
      ...more,
    ];
    mkdirSync(join(cwd, 'out'), { recursive: true });
    const child = spawn(process.execPath, [CRAWLRANK, ...args, '--out', 'out', ...flags], {
      cwd,
      stdio: ['ignore', 2, 2],
    });
    const kill = (): boolean => child.kill('SIGKILL');
    const urls: string[] = [];
    const temporaries = new Set<string>();
    onRequest = (url) =>
      urls.push(url) && moment && 'afterRequests' in moment && urls.length >= moment.afterRequests && kill();
    const timer = moment && 'afterMs' in moment ? setTimeout(kill, moment.afterMs) : undefined;
    const watcher = watch(join(cwd, 'out'), (_event, name) => {
      if (name?.includes('.csv.')) temporaries.add(name);
      if (moment && 'atOutput' in moment && temporaries.size >= moment.atOutput) kill();
    });
    const [status] = (await once(child, 'exit')) as [number | null];
    clearTimeout(timer);
    watcher.close();
    if (status) throw new Error(`the command exited with ${status}`);
    if (status === null && temporaries.size > 0) figures.killsDuringOutput++;
    return { urls, wasKilled: status === null };
  }

  function momentOf(draw: number, left: number): Moment {
    const [kind, size] = [chance(settings.seed, draw, 0), chance(settings.seed, draw, 1)];
    if (left <= 0 || kind < 0.2) return { atOutput: 1 + Math.floor(size * 4) };
    return kind < 0.45
      ? { afterMs: size * 900 }
      : { afterRequests: 1 + Math.floor(size * Math.min(left, settings.pages / 2)) };
  }

  try {
    return await withScratch(async (cwd) => {
      await run(cwd, [], null);
      const unbroken = filesIn(join(cwd, 'out'));
      const state = join(cwd, 'crawl.db');
      for (let draw = 0; figures.kills < kills; figures.crawls++) {
        for (const name of readdirSync(cwd)) rmSync(join(cwd, name), { recursive: true });
        requested.clear();
        let stored = new Set<string>();
        for (let isDone = false, killsAtEnd = 0; !isDone; ) {
          const left = settings.pages - stored.size;
          const mayKill = figures.kills < kills && (left > 0 || killsAtEnd++ === 0);
          const { urls, wasKilled } = await run(cwd, ['--state', state], mayKill ? momentOf(draw++, left) : null);
          for (const url of urls) {
            figures.fetchedTwice += Number(requested.has(url));
            requested.add(url);
          }
          const before = stored;
          stored = existsSync(state) ? await storedUrls(state) : before;
          figures.pagesLost += [...before].filter((url) => !stored.has(url)).length;
          figures.mostFetchedTwice = Math.max(figures.mostFetchedTwice, urls.filter((url) => !stored.has(url)).length);
          figures.kills += Number(wasKilled);
          isDone = !wasKilled;
        }
        figures.pagesLost += settings.pages - stored.size;
        const resumed = filesIn(join(cwd, 'out'));
        const differing = [...unbroken.keys(), ...resumed.keys()].find(
          (name) => unbroken.get(name) !== resumed.get(name),
        );
        if (differing) throw new Error(`${differing} differs from that of an unbroken run`);
      }
      return figures;
    });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
