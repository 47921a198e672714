import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { cli, scratch, startCli } from './run.js';
import { until } from './server.js';

export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

export async function startUi(t, args = [], cwd = scratch(t)) {
  const run = startCli(t, ['ui', ...args], { cwd, env: { TMPDIR: cwd } });
  await until(() => run.stdout.endsWith('\n') || run.child.exitCode !== null);
  return Object.assign(run, { url: run.stdout.trim() });
}

/** Requests a path of the local page, with the token of its printed address. */
export function askUi(address, path, init) {
  return fetch(new URL(path, address), { headers: { 'x-token': new URL(address).searchParams.get('token') }, ...init });
}

/** Crawls into `crawl.db`, and gives the address of the report. */
export async function reported(t, args, options) {
  const run = await cli(t, [...args, '--retries', '0', '--state', 'crawl.db', '--write', 'report,links'], options);
  return Object.assign(run, { url: pathToFileURL(join(run.cwd, 'report.html')).href });
}

/** The addresses of the report and of the local page, which have to show the same. */
export async function bothOf(t, run) {
  return [run.url, (await startUi(t, ['crawl.db'], run.cwd)).url];
}

/** A view is drawn a moment after its address changes. */
export async function shows(t, read, expected) {
  const deadline = performance.now() + 20_000;
  const isExpected = (value) =>
    expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected);
  let value;
  while (!isExpected((value = await read())) && performance.now() < deadline) await setTimeout(20);
  if (expected instanceof RegExp) t.regex(value, expected);
  else t.deepEqual(value, expected);
}

export const texts = (locator) => () => locator.allInnerTexts();
export const wording = (locator) => async () => (await locator.allInnerTexts()).join('\n');
export const paths = (locator) => async () =>
  (await locator.allTextContents()).map((url) => url.replace(/^https?:\/\/[^/]*/, '')).join(' ');

export const tab = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

export async function downloaded(page, click) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

export async function startCrawl(page, url) {
  await page.getByLabel('URL', { exact: true }).fill(url);
  await press(page, 'Start');
}

/** Turns the pages of a list until Next leads no further, and gathers what `read` gives of each. */
export async function pagedThrough(list, read) {
  const all = [];
  const next = list.getByRole('button', { name: /^Next/ });
  for (let position; ; await next.click()) {
    await until(async () => (await list.locator('.position').textContent()) !== (position ?? ''));
    position = await list.locator('.position').textContent();
    all.push(...(await read()));
    if (!(await next.isVisible()) || (await next.isDisabled())) return all;
  }
}
