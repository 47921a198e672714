// Runs before a page's own scripts. The page's clock leaps over whatever takes real time, so this puts frames on that
// clock, and holds it while the browser works for the page.
import { replaceObservers } from './observers.js';
import { installStandIns } from './stand-ins.js';
import { stayOnPage } from './stay.js';

// The flags that keep WebRTC off the network do not reach a hidden tab. This runs in every frame, and a worker has no WebRTC.
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);

const FRAME_MS = 16;
/** A page that wants more frames is animating, and each of those costs time for nothing. */
const QUICK_FRAMES = 10;
const SLOW_FRAME_MS = 250;

// A page may replace these.
const [setTimeout, clearTimeout] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
const { XMLHttpRequest } = window;
let frames = 0;
let nextFrameAt = 0;

window.requestAnimationFrame = (callback) => {
  const now = performance.now();
  if (nextFrameAt <= now) {
    if (now - nextFrameAt > FRAME_MS) frames = 0;
    nextFrameAt = now + (frames++ < QUICK_FRAMES ? FRAME_MS : SLOW_FRAME_MS);
  }
  return setTimeout(() => callback(performance.now()), Math.ceil(nextFrameAt - now));
};
window.cancelAnimationFrame = (id) => clearTimeout(id);
window.requestIdleCallback = (callback) =>
  setTimeout(() => callback({ didTimeout: false, timeRemaining: () => 50 }), 1);
window.cancelIdleCallback = (id) => clearTimeout(id);

installStandIns();
replaceObservers((report) => setTimeout(report, FRAME_MS));
stayOnPage();

let holds = 0;
let isHolding = false;
const { port1, port2 } = new MessageChannel();

/** The clock moves only when the page is idle. A request that is always refused keeps it busy for a moment, and costs little. */
port1.onmessage = () => {
  if (!(isHolding = holds > 0)) return;
  port2.postMessage(null);
  try {
    const request = new XMLHttpRequest();
    request.open('WAIT', location.origin, false);
    request.send();
  } catch {
    // That was the refusal.
  }
};

function holdUntil(done: Promise<unknown>): void {
  holds++;
  if (!isHolding) port2.postMessage(null);
  isHolding = true;
  const release = (): number => holds--;
  done.then(release, release);
}

function endOf(work: unknown): Promise<unknown> {
  if (!(work instanceof EventTarget)) return Promise.resolve(work);
  const events = work instanceof IDBTransaction ? ['complete', 'abort'] : ['success', 'error', 'blocked'];
  return new Promise((resolve) => events.forEach((name) => work.addEventListener(name, resolve)));
}

const SLOW_CALLS: [owner: object | undefined, names: string][] = [
  [IDBFactory.prototype, 'open databases deleteDatabase'],
  [IDBDatabase.prototype, 'transaction'],
  [WebAssembly, 'compile compileStreaming instantiate instantiateStreaming'],
  [Blob.prototype, 'text arrayBuffer'],
  // Only a secure origin has these.
  [window.SubtleCrypto?.prototype, 'decrypt deriveBits deriveKey digest encrypt generateKey importKey sign verify'],
  [window.CacheStorage?.prototype, 'open match keys'],
  [window.Cache?.prototype, 'match put'],
];

for (const [owner, names] of SLOW_CALLS as [Record<string, (...args: unknown[]) => unknown> | undefined, string][])
  for (const name of owner ? names.split(' ') : []) {
    const call = owner![name]!;
    owner![name] = function (this: unknown, ...args) {
      const work = call.apply(this, args);
      holdUntil(endOf(work));
      return work;
    };
  }
