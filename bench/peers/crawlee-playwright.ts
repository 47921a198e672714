// Crawlee's browser crawler at its quickest: nothing on disk, no sessions or fingerprints, one browser with one cache,
// and only new URLs given to its queue. It takes a seed and a concurrency, and prints a line of JSON for each page.
import type { Page } from 'playwright-core';
import { CHROMIUM, LOOPBACK_ONLY } from '../chromium.js';
import { requirePeer } from './install.js';
import { watchPage } from './settle.js';

interface Context {
  page: Page;
  addRequests: (requests: object[]) => Promise<unknown>;
  /** Blocks by DevTools, since Playwright's `route` turns the HTTP cache off. */
  blockRequests: (options: { urlPatterns: string[] }) => Promise<void>;
}

declare const document: { URL: string; title: string; links: Iterable<{ href: string }> };

// As it loads, Crawlee opens a proxy on every interface, and it has no setting for that.
const proxy = (requirePeer('proxy-chain') as { Server: { prototype: { listen: () => Promise<void> } } }).Server
  .prototype;
const { listen } = proxy;
proxy.listen = function (): Promise<void> {
  return listen.call(Object.assign(this, { host: '127.0.0.1' }));
};

const { PlaywrightCrawler, Configuration, log } = requirePeer('@crawlee/playwright') as {
  PlaywrightCrawler: new (options: object, configuration: object) => { run(seeds: string[]): Promise<unknown> };
  Configuration: new (options: object) => object;
  log: { setLevel(level: number): void };
};

const BLOCKED = 'png jpg jpeg gif webp avif svg ico woff woff2 ttf otf mp3 mp4 ogg webm'.split(' ');
const BROWSER_FLAGS = [
  LOOPBACK_ONLY,
  // Crawlee's proxy would cost time and resolve names in spite of the rule above.
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
];

const seed = new URL(process.argv[2]!);
const concurrency = Number(process.argv[3]);
const seen = new Set([seed.href]);
const waits = new WeakMap<Page, () => Promise<void>>();

/** A fragment stays only if it is a route, and then without the heading that docsify adds to it. */
function routeOf(href: string): string {
  return href.replace(/#(?![/!]).*/, '').replace(/(#.*)\?id=.*/, '$1');
}

async function prepare({ page, blockRequests }: Context, navigation: { waitUntil?: string }): Promise<void> {
  navigation.waitUntil = 'domcontentloaded';
  const [wait] = await Promise.all([
    watchPage(page),
    blockRequests({ urlPatterns: BLOCKED.map((type) => `*.${type}`) }),
  ]);
  waits.set(page, wait);
}

async function requestHandler({ page, addRequests }: Context): Promise<void> {
  await waits.get(page)!();
  const { url, title, hrefs } = await page.evaluate(() => ({
    url: document.URL,
    title: document.title,
    hrefs: Array.from(document.links, ({ href }) => href),
  }));
  seen.add(url);
  console.log(JSON.stringify({ url, title }));
  const urls = hrefs
    .map(routeOf)
    .filter((link) => link.startsWith(`${seed.origin}/`) && !seen.has(link) && seen.add(link));
  await addRequests(urls.map((link) => ({ url: link, uniqueKey: link })));
}

log.setLevel(0);
const options = {
  // The autoscaler holds nothing back below the minimum, however busy the machine is.
  minConcurrency: concurrency,
  maxConcurrency: concurrency,
  // Otherwise an idle slot may learn of new URLs half a second late.
  autoscaledPoolOptions: { maybeRunIntervalSecs: 0.05 },
  maxRequestRetries: 0,
  useSessionPool: false,
  persistCookiesPerSession: false,
  browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 1e9, maxOpenPagesPerBrowser: 1e9 },
  launchContext: { launchOptions: { executablePath: CHROMIUM, headless: true, args: BROWSER_FLAGS } },
  preNavigationHooks: [prepare],
  requestHandler,
};
await new PlaywrightCrawler(options, new Configuration({ persistStorage: false })).run([seed.href]);
