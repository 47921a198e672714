import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../core/input-error.js';
import { Session } from './devtools.js';

const START_MS = 60_000;
const CLOSE_MS = 5000;
const KEPT_OUTPUT = 4096;
const MAX_HEAP_MB = 1024;

/** What a tab does not intercept finds no way out: no name or address resolves, not even that of the only proxy. */
const NO_NETWORK = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--proxy-server=http://nowhere.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  '--disable-component-update',
];

const DISABLED_FEATURES = [
  // Services that a crawl has no use for.
  'Translate',
  'AcceptCHFrame',
  'MediaRouter',
  'OptimizationHints',
  // Tabs of one site would share a process, so that one page could stall the others.
  'ProcessPerSiteUpToMainFrameThreshold',
  // A page is loaded under the very URL that was fetched.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  // It would announce a name on the local network.
  'WebRtcHideLocalIpsWithMdns',
  // A frame in a process of its own would not be prepared.
  'IsolateSandboxedIframes',
  // Each of these sets up a new frame or process for a page, or keeps an old one.
  'BackForwardCache',
  'RenderDocument',
  'ProactivelySwapBrowsingInstance',
  'SpareRendererForSitePerProcess',
];

/** Each would cost time at the start, or slow a tab that nobody looks at. */
const UNUSED = `background-networking background-timer-throttling backgrounding-occluded-windows renderer-backgrounding
  breakpad crash-reporter client-side-phishing-detection component-extensions-with-background-pages default-apps
  dev-shm-usage extensions gpu hang-monitor search-engine-choice-screen sync`;

const FLAGS = [
  '--headless=new',
  // The browser ends when this pipe closes, so it does not outlive even a kill. No other program can reach it.
  '--remote-debugging-pipe',
  ...NO_NETWORK,
  ...UNUSED.split(/\s+/).map((name) => `--disable-${name}`),
  `--disable-features=${DISABLED_FEATURES.join()}`,
  `--js-flags=--max-old-space-size=${MAX_HEAP_MB}`,
  '--blink-settings=imagesEnabled=false',
  ...'enable-automation hide-scrollbars mute-audio no-first-run password-store=basic use-mock-keychain'
    .split(' ')
    .map((name) => `--${name}`),
];

export interface Browser {
  session: Session;
  /** Resolves once its processes and its profile are gone, for whatever reason. */
  ended: Promise<void>;
  close(): Promise<void>;
}

/** The error for a browser that printed `output` and ended. */
export function startError(path: string, output: string): InputError {
  const lines = output.split('\n').map((line) => line.replace(/^\[.*?\] */, '').trim());
  const aboutSandbox = lines.find((line) => /usable sandbox|sandbox helper|to new namespace/i.test(line));
  if (aboutSandbox)
    return new InputError(
      `the sandbox of ${path} does not start: ${aboutSandbox.split('. ', 1)[0]}. Allow unprivileged user namespaces, or install the browser's sandbox package, such as chromium-sandbox. For sites that you trust, --no-sandbox runs without it`,
    );
  const message = lines.filter(Boolean).slice(-3).join('; ') || 'it gave no answer';
  return new InputError(`${path} does not start as a browser: ${message}; --browser names another`);
}

/** Starts a browser that has no network. Root's runs without a sandbox, since Chromium has none for root. */
export async function launchBrowser(
  path: string,
  noSandbox: boolean,
  warn: (message: string) => void,
): Promise<Browser> {
  const isRoot = process.getuid?.() === 0;
  const profile = mkdtempSync(join(tmpdir(), 'crawlrank-browser-'));
  const flags = [...FLAGS, ...(isRoot || noSandbox ? ['--no-sandbox'] : []), `--user-data-dir=${profile}`];
  // In a process group of its own, it does not get the Ctrl-C that is meant for the crawl.
  const detached = process.platform !== 'win32';
  const child = spawn(path, [...flags, 'about:blank'], {
    detached,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  let output = '';
  child
    .stderr!.setEncoding('utf8')
    .on('data', (text: string) => (output += text.slice(0, KEPT_OUTPUT - output.length)));
  child.on('error', (error) => (output += error.message));
  function kill(): void {
    try {
      process.kill(detached ? -child.pid! : child.pid!, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
  function cleanUp(): void {
    kill();
    process.off('exit', cleanUp);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', cleanUp);
  const ended = new Promise((resolve) => child.on('exit', kill).on('close', resolve)).then(cleanUp);
  const session = Session.over(child.stdio[3] as Writable, child.stdio[4] as Readable);
  const started = session.send('Browser.getVersion').catch(() => null);
  if (!(await Promise.race([started, setTimeout(START_MS, null, { ref: false })]))) {
    kill();
    await ended;
    throw startError(path, output);
  }
  if (isRoot && !noSandbox)
    warn('it runs without its sandbox, which does not start for root; render only sites that you trust');
  // Only a browser that ends in good order removes the files that it has beside its profile.
  const close = (): Promise<void> =>
    Promise.race([
      session.send('Browser.close').then(
        () => ended,
        () => {},
      ),
      setTimeout(CLOSE_MS, null, { ref: false }),
    ])
      .then(kill)
      .then(() => ended);
  return { session, ended, close };
}
