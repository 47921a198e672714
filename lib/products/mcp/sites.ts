// The crawls that the tools can read: the states of the command line, and those that `crawl` starts.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../../core/hashes.js';
import { InputError } from '../../core/input-error.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { hostOf } from '../../core/url/names.js';
import { parseSeed } from '../../core/url/seed.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { shortfallLine, shortfallOf } from '../../crawl/finished/shortfall.js';
import { finalTally } from '../../crawl/finished/stats.js';
import { isBeingWritten, reading, stampOf } from '../../store/open-state.js';
import { shownState } from '../../store/state-name.js';
import { CrawlProcess } from '../ui/crawl-process.js';
import type { Grant } from './access.js';

const MOST_RUNNING = 3;
const MAX_TIME = '15m';
const WARNINGS_KEPT = 5;

export interface Status {
  site: string;
  url?: string;
  phase: 'running' | 'done' | 'failed';
  pages: number;
  waiting: number;
  failed: number;
  /** Why answers from it may lack pages. */
  partial?: string;
  error?: string;
  warnings?: string[];
}

export class Site {
  readonly name: string;
  readonly state: string;
  url: string | undefined;
  process: CrawlProcess | null = null;
  #error: string | undefined;
  #warnings: string[] = [];
  #latest: { stamp: string; crawl: FinishedCrawl } | undefined;

  constructor(name: string, state: string) {
    [this.name, this.state] = [name, state];
  }

  start(args: string[]): void {
    [this.#error, this.#warnings] = [undefined, []];
    this.process = new CrawlProcess(
      args,
      (message) => this.#warnings.length < WARNINGS_KEPT && this.#warnings.push(message),
    );
    void this.process.ended.then((error) => ([this.process, this.#error] = [null, error ?? undefined]));
  }

  async status(): Promise<Status> {
    const isRunning = this.process !== null || (await isBeingWritten(this.state));
    const phase = isRunning ? 'running' : this.#error ? 'failed' : 'done';
    const warnings = this.#warnings.length > 0 ? this.#warnings : undefined;
    const status: Status = {
      site: this.name,
      url: this.url,
      phase,
      pages: 0,
      waiting: 0,
      failed: 0,
      error: this.#error,
      warnings,
    };
    const counted = reading(this.state, {}, async ({ store }): Promise<Status> => {
      const { outcomes } = await finalTally({ store });
      const [waiting, shortfall] = [await store.waitingCount(), await shortfallOf(store)];
      const unfinished = isRunning
        ? 'the crawl is still running'
        : `${waiting} URLs were not crawled; crawl again with a higher max_pages`;
      const partial = isRunning || waiting > 0 ? unfinished : shortfall ? shortfallLine(shortfall, true) : undefined;
      return { ...status, pages: outcomes.ok, waiting, failed: outcomes.failed, partial };
    });
    // A crawl that has just begun, or that failed at once, has no state to read.
    return phase === 'done' ? counted : counted.catch(() => status);
  }

  /** The ranks are kept for as long as the state stays the same. */
  async read<T>(work: (crawl: FinishedCrawl) => Promise<T>): Promise<T> {
    const stamp = (await stampOf(this.state)) ?? '';
    return reading(this.state, { onWarning() {} }, async ({ store, options }) => {
      if (this.#latest?.stamp !== stamp) this.#latest = { stamp, crawl: await finishedState(store, options) };
      return work({ ...this.#latest.crawl, store, state: store });
    });
  }
}

export interface CrawlRequest extends Grant {
  maxPages: number;
  scope: string;
  refresh: boolean;
}

export class Sites {
  /** The latest comes last. */
  readonly all: Site[];
  readonly #folder: string;
  readonly #argumentsOf: (options: CrawlOptions) => string[];

  /** `argumentsOf` writes options as flags. */
  constructor(states: readonly string[], folder: string, argumentsOf: (options: CrawlOptions) => string[]) {
    this.all = states.map((state) => new Site(shownState(state), state));
    [this.#folder, this.#argumentsOf] = [folder, argumentsOf];
  }

  /** By its name or its URL. A tool call can name no other state than these. */
  named(name: string | undefined): Site {
    const latest = this.all.toReversed();
    const url = name && parseSeed(name)?.url;
    const site =
      latest.find((it) => name === undefined || [it.name, basename(it.name), it.url].includes(name)) ??
      latest.find((it) => url && it.url && hostOf(it.url) === hostOf(url));
    if (site) return site;
    if (this.all.length === 0) throw new InputError('there is no crawl yet; call crawl first');
    throw new InputError(`no site is named ${quoted(name!)}; there are ${this.all.map((it) => it.name).join(', ')}`);
  }

  /** The same request goes on with the same state, also in a later run of the server. */
  crawl({ seed, options, maxPages, scope, refresh }: CrawlRequest): Site {
    // What was crawled with more rights must not be found by a server that lacks them.
    const key = JSON.stringify([
      seed,
      scope,
      options.privateAddresses,
      options.header,
      options.cookies,
      options.render,
      options.resolve,
    ]);
    const label = (parseSeed(seed) ? hostOf(seed) : basename(seed)).replace(/[^\w.-]/g, '_').slice(0, 60);
    const name = `${label}-${sha256(key).toString('hex', 0, 6)}`;
    const site = this.all.find((it) => it.name === name) ?? new Site(name, join(this.#folder, `${name}.db`));
    if (!site.process) {
      if (this.all.filter((it) => it.process).length >= MOST_RUNNING)
        throw new InputError(`${MOST_RUNNING} crawls are running; call status, and try again when one is done`);
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      const command =
        refresh && existsSync(site.state)
          ? ['recrawl', site.state, '--all']
          : [seed, '--state', site.state, '--scope', scope, '--audit'];
      site.start([
        ...command,
        '--index',
        '--max-pages',
        String(maxPages),
        '--max-time',
        MAX_TIME,
        ...this.#argumentsOf(options),
      ]);
    }
    site.url = seed;
    this.all.splice(0, Infinity, ...this.all.filter((it) => it !== site), site);
    return site;
  }

  async stop(): Promise<void> {
    await Promise.all(this.all.map(async ({ process }) => (process?.stop(), process?.ended)));
  }
}
