import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import { CHROMIUM, LOOPBACK_ONLY } from '../chromium.js';
import { FOLDER, serveCorpus } from '../debian.js';
import {
  CRAWLRANK,
  interleaved,
  measureCrawlrank,
  median,
  medians,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import type { Scenario } from '../scenario.js';
import type { Site } from '../site.js';
import { jdkFolder, linkCopies } from './check.js';

const VIEWS = {
  Findings: '.empty, .group',
  Pages: '.grid',
  'Other URLs': '.empty, .grid',
  Domains: '.grid',
  Tree: '.empty, .tree',
  Graph: '.graph',
  Overview: '.rows',
};

async function withPage<T>(work: (page: Page) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: [LOOPBACK_ONLY] });
  return work(await browser.newPage()).finally(() => browser.close());
}

async function withUi<T>(cwd: string, work: (url: string) => Promise<T>): Promise<T> {
  const ui = spawn(process.execPath, [CRAWLRANK, 'ui', 'crawl.db'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const [url] = (await once(ui.stdout, 'data')) as [Buffer];
  return work(url.toString().trim()).finally(() => ui.kill());
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

type Times = Record<'usableMs' | 'slowestViewMs' | 'filterMs' | 'detailsMs', number>;

/** The time until the whole overview shows, and those of the slowest change of view, a first filter and a page's details. */
async function browse(page: Page, url: string, filter: string): Promise<Times> {
  const shown = (selector: string): Promise<void> => page.locator(selector).first().waitFor();
  const open = (name: string): Promise<void> => page.getByRole('navigation').getByRole('link', { name }).click();
  const usableMs = await timed(() => page.goto(url).then(() => shown('.rows')));
  const times: number[] = [];
  for (const [name, content] of Object.entries(VIEWS))
    times.push(await timed(() => open(name).then(() => shown(`.view :is(${content})`))));
  await open('Pages');
  const before = (await page.locator('.position').textContent())!;
  const filterMs = await timed(async () => {
    await page.getByLabel('Filter pages').fill(filter);
    await page.locator('.position', { hasNotText: before }).waitFor();
  });
  const detailsMs = await timed(async () => {
    await page.locator('.grid a').first().click();
    await shown('dialog dl');
    await page.locator('[aria-busy]').first().waitFor({ state: 'detached' });
  });
  return { usableMs, slowestViewMs: Math.max(...times), filterMs, detailsMs };
}

/** The figures of the report in a folder, as medians. */
async function reportIn(
  cwd: string,
  name: string,
  filter: string,
  runs: number,
): Promise<Record<string, string | number>> {
  const path = join(cwd, 'report.html');
  const url = pathToFileURL(path).href;
  const [times = []] = await interleaved(runs, [() => withPage((page) => browse(page, url, filter))]);
  const position = await withPage((page) =>
    page.goto(`${url}#pages`).then(() => page.locator('.position', { hasText: 'of' }).innerText()),
  );
  const pagesHeld = Number(/of (\S+)/.exec(position)![1]!.replaceAll(',', ''));
  return { name, pagesHeld, sizeMb: statSync(path).size / 2 ** 20, ...medians(times) };
}

/** The reports of an audit of the JDK documentation, and of a crawl of 100,000 generated pages, in Chromium. */
export const report: Scenario = ({ runs, web }) =>
  withScratch(async (cwd) => {
    const write = ({ seed, flags, stop }: Site, ...more: string[]): Promise<Usage> =>
      measureCrawlrank([seed, ...flags, ...more, '--write', 'report'], { cwd }).finally(stop);
    await write(await serveCorpus('jdk', cwd), '--audit', '--offline');
    const ofJdk = await reportIn(cwd, 'JDK', 'hashmap', runs);
    await write(await startGeneratedWeb({ ...web, pages: 100_000, pageBytes: 0, errors: 0.001 }));
    return [ofJdk, await reportIn(cwd, '100,000 pages', 'page/12', runs)];
  });

/** An audit of ten copies of the JDK's folder, which has more than a report can hold. */
export const largeReport: Scenario = ({ runs }) =>
  withScratch(async (cwd) => {
    linkCopies(jdkFolder(), join(cwd, 'site'), 10);
    await measureCrawlrank(['site', '--audit', '--offline', '--write', 'report'], { cwd });
    return [await reportIn(cwd, '10 x JDK', 'hashmap', runs)];
  }, FOLDER);

/** The same crawl with and without the local page open on its state. */
export const watching: Scenario = async ({ runs, web }) => {
  const site = await startGeneratedWeb(web);
  const crawl = (cwd: string): Promise<Usage> =>
    measureCrawlrank([site.seed, ...site.flags, '--state', 'crawl.db'], { cwd });
  const watched = (cwd: string): Promise<Usage> =>
    withUi(cwd, (url) =>
      withPage(async (page) => {
        await page.goto(`${url}#tree`);
        const [usage] = await Promise.all([crawl(cwd), page.locator('.tree').waitFor()]);
        return usage;
      }),
    );
  const results = await interleaved(runs, [() => withScratch(crawl), () => withScratch(watched)]).finally(site.stop);
  return ['alone', 'watched'].map((name, at) => ({
    name,
    seconds: median(results[at]!.map(({ seconds }) => seconds)),
    timeRatio: speedRatio(results[0]!, results[at]!),
  }));
};

/** The local page on a state of 200,000 pages. */
export const largeState: Scenario = ({ web }) =>
  withScratch(async (cwd) => {
    const site = await startGeneratedWeb({ ...web, pages: 200_000, pageBytes: 0, errors: 0.001 });
    await measureCrawlrank([site.seed, ...site.flags, '--state', 'crawl.db'], { cwd, keepsState: true }).finally(
      site.stop,
    );
    const start = performance.now();
    return withUi(cwd, (url) => {
      const startUpMs = performance.now() - start;
      return withPage(async (page) => [{ name: '200,000 pages', startUpMs, ...(await browse(page, url, 'page/12')) }]);
    });
  });
