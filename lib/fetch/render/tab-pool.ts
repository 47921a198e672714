import { availableParallelism } from 'node:os';
import { USER_AGENT } from '../../core/files/package-files.js';
import { type CrawlOptions, sparingWarner } from '../../core/options/options.js';
import type { Session } from './devtools.js';
import { findBrowser } from './find-browser.js';
import { type Browser, launchBrowser } from './launch.js';
import { Tab } from './tab.js';

/** A tab's process grows with its pages, and its clock runs ahead. */
const PAGES_A_TAB = 100;

/** A tab mostly waits for its requests, so there are more tabs than cores. */
const TABS = Math.min(availableParallelism() + 1, 16);

export function tabCount({ renderConcurrency }: CrawlOptions): number {
  return renderConcurrency ?? TABS;
}

/** Lends out tabs. It starts the browser for the first, and again after a crash. */
export class TabPool {
  readonly #path: string;
  readonly #noSandbox: boolean;
  readonly #userAgent: string;
  readonly #warn: (subject: string, message: string) => void;
  #running: Promise<Browser> | null = null;
  /** The one that was used last comes last. */
  #idle: Tab[] = [];
  readonly #busy = new Set<Tab>();
  #free: number;
  readonly #waiting: (() => void)[] = [];
  #closing: Promise<void> | undefined;

  /** Throws if there is no browser. */
  constructor(options: CrawlOptions) {
    this.#path = findBrowser(options.browser);
    this.#noSandbox = options.noSandbox ?? false;
    this.#userAgent = options.userAgent ?? USER_AGENT;
    this.#warn = sparingWarner(options);
    this.#free = tabCount(options);
  }

  async #start(): Promise<Session> {
    if (this.#closing) throw new Error('the stage was destroyed');
    this.#running ??= launchBrowser(this.#path, this.#noSandbox, (message) => this.#warn('the browser', message));
    const running = this.#running;
    const browser = await running;
    if (!browser.session.isDetached) return browser.session;
    await browser.ended;
    if (this.#running === running) [this.#running, this.#idle] = [null, []];
    return this.#start();
  }

  /** Runs `work` once a tab is free. A tab that `work` has not closed is used again. */
  async use<T>(origin: string, work: (tab: Tab) => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    let tab: Tab | undefined;
    try {
      tab = this.#takeIdle(origin) ?? (await Tab.open(await this.#start(), origin, this.#userAgent));
      this.#busy.add(tab);
      return await work(tab);
    } finally {
      this.#busy.delete(tab!);
      if (tab && !tab.isLost && ++tab.pages < PAGES_A_TAB) this.#idle.push(tab);
      else tab?.close();
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }

  /** Resolves once the browser has ended. */
  close(): Promise<void> {
    for (const tab of this.#busy) tab.lose('the stage was destroyed');
    return (this.#closing ??= (this.#running?.then((browser) => browser.close()) ?? Promise.resolve()).catch(() => {}));
  }

  #takeIdle(origin: string): Tab | undefined {
    const at = this.#idle.findLastIndex((tab) => tab.origin === origin && !tab.isLost && !tab.session.isDetached);
    if (at >= 0) return this.#idle.splice(at, 1)[0];
    if (this.#idle.length > this.#free) this.#idle.shift()!.close();
    return undefined;
  }
}
