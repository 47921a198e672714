// Playwright's own wait, `networkidle`, costs every page 500 ms. This one ends as soon as a page has nothing left to do.
import type { Page } from 'playwright-core';

declare const window: {
  setTimeout(work: () => void, ms?: number, ...args: unknown[]): number;
  clearTimeout(id: number): void;
  fetch: typeof fetch;
  scheduler: { postTask(work: () => void, options: object): Promise<void> };
  settled(): Promise<void>;
};

/** Runs in the page, before its scripts. */
function watchWork(): void {
  const [longestTimerMs, pollMs] = [2000, 10];
  const pending = new Set<unknown>();
  let ended = 0;
  const end = (work: unknown): void => void (ended += Number(pending.delete(work)));
  const track = <T>(promise: Promise<T>): Promise<T> => {
    pending.add(promise);
    return promise.finally(() => end(promise));
  };
  const [set, clear, get] = [
    window.setTimeout.bind(window),
    window.clearTimeout.bind(window),
    window.fetch.bind(window),
  ];
  window.setTimeout = (work, ms = 0, ...args) => {
    const id = set(work, ms, ...args);
    if (ms > longestTimerMs) return id;
    pending.add(id);
    set(() => end(id), ms);
    return id;
  };
  window.clearTimeout = (id) => {
    end(id);
    clear(id);
  };
  window.fetch = (...args) => track(get(...args));
  for (const name of ['json', 'text'] as const) {
    const read = Reflect.get(Response.prototype, name) as (this: Response) => Promise<unknown>;
    Reflect.set(Response.prototype, name, function (this: Response) {
      return track(read.call(this));
    });
  }
  window.settled = async () => {
    for (let before = -1; pending.size > 0 || before !== ended; ) {
      before = ended;
      // At this priority it comes after whatever a framework has queued.
      await window.scheduler.postTask(() => {}, { priority: 'background', delay: pollMs });
    }
  };
}

/** Call it before the navigation. It gives a wait for the page's requests and short timers. */
export async function watchPage(page: Page): Promise<() => Promise<void>> {
  // A page cannot see its own imports in flight, so requests are also counted from outside.
  let [started, ended] = [0, 0];
  page.on('request', () => started++);
  page.on('requestfinished', () => ended++);
  page.on('requestfailed', () => ended++);
  await page.addInitScript(watchWork);
  return async () => {
    for (let before = -1; before !== started; ) {
      before = ended;
      await page.evaluate(() => window.settled());
    }
  };
}
