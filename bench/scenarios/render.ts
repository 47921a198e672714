import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expectRoutes } from '../apps/expect.js';
import { APP_NAMES, type AppName } from '../apps/files.js';
import { type App, startApp } from '../apps/start.js';
import { CHROMIUM } from '../chromium.js';
import { serveCorpus } from '../debian.js';
import {
  CRAWLRANK,
  expectCount,
  interleaved,
  measureCrawlrank,
  median,
  pagesWritten,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import { installPeers } from '../peers/install.js';
import type { Figures, Scenario } from '../scenario.js';
import { treePssMb } from '../tree-memory.js';

const CRAWLEE = fileURLToPath(new URL('../peers/crawlee-playwright.js', import.meta.url));
const CRAWLEE_CONCURRENCIES = [2, 4, 8];
const ROUTES = { apps: 25, race: 300, memory: 2000 };
const SAMPLE_MS = 1000;
const QUARTERS = [1, 2, 3, 4];

type Mode = 'always' | 'auto';

const rendering = (mode: Mode): string[] => ['--render', mode, '--browser', CHROMIUM];
const crawlOf = (app: App, mode: Mode): string[] => [app.seed, ...app.flags, ...rendering(mode), '--ndjson'];
const printed = (cwd: string): string => readFileSync(join(cwd, 'stdout'), 'utf8');
const medianSeconds = (runs: readonly Usage[]): number => median(runs.map((run) => run.seconds));

/** Time only, since the CPU and memory that Node reports leave out the browser's. */
function timeFigures(name: string, pages: number, runs: readonly Usage[]): Figures {
  const seconds = medianSeconds(runs);
  return { name, pages, seconds, pagesPerSecond: pages / seconds };
}

async function withApp<T>(name: AppName, routes: number, work: (app: App, cwd: string) => Promise<T>): Promise<T> {
  const app = await startApp(name, routes);
  return withScratch((cwd) => work(app, cwd)).finally(app.stop);
}

/** A run that has to print exactly the app's routes. */
async function crawlApp(who: string, app: App, cwd: string, args: string[], script = CRAWLRANK): Promise<Usage> {
  const usage = await measureCrawlrank(args, { cwd }, script);
  expectRoutes(who, printed(cwd), app);
  return usage;
}

/** Not a measured run, whose `--quiet` would hide the warning. */
function expectOneWarning(name: AppName, app: App, cwd: string): void {
  const { status, stderr } = spawnSync(process.execPath, [CRAWLRANK, app.seed, ...app.flags], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`${name} without --render exited with ${status}: ${stderr}`);
  expectCount(
    `warnings of ${name} that name --render`,
    stderr.split('\n').filter((line) => line.includes('--render')).length,
    1,
  );
}

/** Each app has to give all its routes when rendered, and a warning when not. */
export const apps: Scenario = async () => {
  const rows: Figures[] = [];
  for (const name of APP_NAMES)
    await withApp(name, ROUTES.apps, async (app, cwd) => {
      for (const mode of ['always', 'auto'] as const) {
        const who = `${name}, --render ${mode}`;
        rows.push(timeFigures(who, app.titles.size, [await crawlApp(who, app, cwd, crawlOf(app, mode))]));
      }
      expectOneWarning(name, app, cwd);
    });
  return rows;
};

/** The React app, against Crawlee on the same Chromium at the concurrency that suits it best. */
export const renderRace: Scenario = ({ runs }) => {
  installPeers();
  return withApp('react', ROUTES.race, async (app, cwd) => {
    const contenders = [
      { who: 'crawlrank', args: crawlOf(app, 'always'), script: CRAWLRANK },
      ...CRAWLEE_CONCURRENCIES.map((tabs) => ({
        who: `crawlee, ${tabs} tabs`,
        args: [app.seed, String(tabs)],
        script: CRAWLEE,
      })),
    ];
    // This run brings the browser into the page cache.
    await measureCrawlrank([...crawlOf(app, 'always'), '--max-pages', '1'], { cwd });
    const results = await interleaved(
      runs,
      contenders.map(
        ({ who, args, script }) =>
          () =>
            crawlApp(who, app, cwd, args, script),
      ),
    );
    const best = results.slice(1).toSorted((a, b) => medianSeconds(a) - medianSeconds(b))[0]!;
    return contenders.map(({ who }, at) => ({
      ...timeFigures(who, app.titles.size, results[at]!),
      ratioToBestCrawlee: speedRatio(results[at]!, best),
    }));
  });
};

/** What `--render auto` costs a site that needs no browser, with and without the browser's start. */
export const renderAuto: Scenario = ({ runs }) =>
  withScratch(async (cwd) => {
    const site = await serveCorpus('jdk', cwd);
    const crawl = (flags: string[]): Promise<Usage> => measureCrawlrank([site.seed, ...site.flags, ...flags], { cwd });
    try {
      const onePage = ['--max-pages', '1'];
      // These two runs warm the page cache, for the browser and for the corpus.
      await crawl([...onePage, ...rendering('always')]);
      await crawl([]);
      const pages = await pagesWritten(cwd);
      if (pages < 2) throw new Error('crawlrank could not crawl the corpus');
      const contenders = [
        { who: 'plain', flags: [], count: pages },
        { who: '--render auto', flags: rendering('auto'), count: pages },
        { who: 'one page, plain', flags: onePage, count: 1 },
        { who: 'one page, --render always', flags: [...onePage, ...rendering('always')], count: 1 },
      ];
      const results = await interleaved(
        runs,
        contenders.map(({ who, flags, count }) => async (): Promise<Usage> => {
          const usage = await crawl(flags);
          expectCount(`pages written by ${who}`, await pagesWritten(cwd), count);
          return usage;
        }),
      );
      const [plain, auto, onePlain, oneRendered] = results as [Usage[], Usage[], Usage[], Usage[]];
      const startSeconds = median(oneRendered.map((run, round) => run.seconds - onePlain[round]!.seconds));
      const rows = contenders.map(({ who, count }, at) => timeFigures(who, count, results[at]!));
      return rows.with(1, {
        ...rows[1],
        timesAsLong: speedRatio(plain, auto),
        startSeconds,
        timesAsLongLessStart: median(auto.map((run, round) => (run.seconds - startSeconds) / plain[round]!.seconds)),
      });
    } finally {
      site.stop();
    }
  });

async function sampleMemory(args: string[], cwd: string): Promise<number[]> {
  const stdio = ['ignore' as const, openSync(join(cwd, 'stdout'), 'w'), 2];
  const crawl = spawn(process.execPath, [CRAWLRANK, ...args, '--quiet'], { cwd, stdio });
  const exit = once(crawl, 'exit');
  const samples: number[] = [];
  try {
    while (!(await Promise.race([exit, setTimeout(SAMPLE_MS)]))) samples.push(treePssMb(crawl.pid!));
  } finally {
    crawl.kill();
  }
  if (crawl.exitCode !== 0) throw new Error(`${args.join(' ')} exited with ${crawl.exitCode ?? crawl.signalCode}`);
  return samples;
}

/** Whether the memory of crawlrank and its browser stays level through one long crawl. */
export const renderMemory: Scenario = () =>
  withApp('react', ROUTES.memory, async (app, cwd) => {
    const samples = await sampleMemory(crawlOf(app, 'always'), cwd);
    expectRoutes('crawlrank', printed(cwd), app);
    if (samples.length < QUARTERS.length) throw new Error('the crawl was too short to sample');
    const endOf = (quarter: number): number => Math.round((samples.length * quarter) / QUARTERS.length);
    return QUARTERS.map((quarter) => {
      const part = samples.slice(endOf(quarter - 1), endOf(quarter));
      return {
        name: `quarter ${quarter}`,
        samples: part.length,
        medianPssMb: median(part),
        peakPssMb: Math.max(...part),
      };
    });
  });
