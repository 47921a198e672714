import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import test from 'ava';

const onPath = (...names) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
export const executablePath = process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser');
/** It starts in half the time, and builds no window for each context. What is about the browser's own ways needs the whole one. */
export const lightPath = process.env.CHROMIUM ?? onPath('chromium-headless-shell') ?? executablePath;
const NO_BROWSER = 'no Chromium on PATH or in $CHROMIUM';

/** A test that needs a browser. In CI it may not be skipped. */
export function renderTest(title, run) {
  if (!executablePath && !process.env.CI) return test.skip(`${title} (skipped: ${NO_BROWSER})`, () => {});
  test.serial(title, async (t) => {
    t.truthy(executablePath, NO_BROWSER);
    await run(t);
  });
}

/** The tests of a file share a browser. Each page has a context of its own, so nothing carries over. */
let browser;
test.after.always(() => browser?.close());

/** A test that gets a page. Any error in the page, or request beyond loopback, fails it. */
export function browserTest(title, run, device = {}) {
  renderTest(title, async (t) => {
    const { chromium } = await import('playwright-core');
    browser ??= await chromium.launch({
      executablePath: lightPath,
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    const page = await browser.newPage(device);
    t.teardown(() => page.close());
    page.setDefaultTimeout(20_000);
    const faults = [];
    const requests = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(dialog.message()));
    page.on(
      'console',
      (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
    );
    page.on('request', (request) => requests.push(request.url()));
    await run(t, page, requests);
    t.deepEqual([faults, requests.filter((url) => !/^(?:file:|blob:|http:\/\/127\.0\.0\.1:)/.test(url))], [[], []]);
  });
}
