import type { Browser } from 'puppeteer-core';
import { InputError } from '../input-error.js';
import { requireNow } from '../package-files.js';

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

const FLAGS = [
  ...NO_NETWORK,
  `--disable-features=${DISABLED_FEATURES.join()}`,
  `--js-flags=--max-old-space-size=${MAX_HEAP_MB}`,
  '--blink-settings=imagesEnabled=false',
  '--disable-gpu',
];

function start(executablePath: string, flags: string[]): Promise<Browser> {
  const { launch } = requireNow('puppeteer-core') as typeof import('puppeteer-core');
  return launch({
    executablePath,
    args: [...FLAGS, ...flags],
    ignoreDefaultArgs: ['--disable-popup-blocking', '--disable-ipc-flooding-protection'],
    // The browser ends when this pipe closes, so it does not outlive even a kill. No other program can reach it.
    pipe: true,
    protocolTimeout: 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
}

/** Starts a browser that has no network. `warn` hears when its sandbox cannot run. */
export async function launchBrowser(path: string, warn: (message: string) => void): Promise<Browser> {
  const isRoot = process.getuid?.() === 0;
  const sandboxed = isRoot ? null : await start(path, []).catch(() => null);
  if (sandboxed) return sandboxed;
  const browser = await start(path, ['--no-sandbox']).catch((error: Error) => {
    throw new InputError(
      `${path} does not start as a browser: ${error.message.split('\n', 1)[0]}; --browser names another`,
    );
  });
  warn(
    `it runs without its sandbox, which does not start ${isRoot ? 'for root' : 'on this system'}; render only sites that you trust`,
  );
  return browser;
}
