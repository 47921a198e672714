import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { serveCorpus } from '../debian.js';
import { CRAWLRANK, interleaved, measureCrawlrank, median, speedRatio, type Usage, withScratch } from '../measure.js';
import type { Scenario } from '../scenario.js';
import { startGeneratedWeb } from '../site.js';

const VIEWS = {
  Findings: '.empty, summary h2',
  Pages: '.grid',
  Domains: '.grid',
  Tree: '.tree',
  Graph: '.graph',
  Overview: '.chart',
};

async function withPage<T>(work: (page: Page) => Promise<T>): Promise<T> {
  const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';
  const browser = await chromium.launch({
    executablePath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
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

/** The time until the overview shows, and that of the slowest change of view. */
async function browse(page: Page, url: string): Promise<{ usableMs: number; slowestViewMs: number }> {
  const usableMs = await timed(() => page.goto(url).then(() => page.locator('.chart').first().waitFor()));
  const times: number[] = [];
  for (const [name, content] of Object.entries(VIEWS)) {
    const click = (): Promise<void> => page.getByRole('navigation').getByRole('link', { name }).click();
    times.push(await timed(() => click().then(() => page.locator(`nav + div :is(${content})`).first().waitFor())));
  }
  return { usableMs, slowestViewMs: Math.max(...times) };
}

/** The report of the JDK documentation, in Chromium. */
export const report: Scenario = ({ runs }) =>
  withScratch(async (cwd) => {
    const site = await serveCorpus('jdk', cwd);
    await measureCrawlrank([site.seed, ...site.flags, '--write', 'report'], { cwd }).finally(site.stop);
    const path = join(cwd, 'report.html');
    const [times = []] = await interleaved(runs, [() => withPage((page) => browse(page, pathToFileURL(path).href))]);
    const [usableMs, slowestViewMs] = [
      median(times.map((it) => it.usableMs)),
      median(times.map((it) => it.slowestViewMs)),
    ];
    return [{ name: 'report.html', sizeMb: statSync(path).size / 2 ** 20, usableMs, slowestViewMs }];
  });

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
      return withPage(async (page) => {
        const times = await browse(page, url);
        await page.getByRole('navigation').getByRole('link', { name: 'Pages' }).click();
        const filterMs = await timed(() => page.getByLabel('Filter pages').fill('page/12'));
        const whyMs = await timed(() =>
          page
            .locator('.grid a')
            .first()
            .click()
            .then(() => page.getByText('Links out').waitFor()),
        );
        return [{ name: '200,000 pages', startUpMs, ...times, filterMs, whyMs }];
      });
    });
  });
