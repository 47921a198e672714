import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type CrawlForm, formArguments, type UiStatus } from '../audit/report-data.js';
import { InputError } from '../input-error.js';
import { stampOf } from '../open-state.js';
import { libFile } from '../package-files.js';
import { quoted } from '../printable.js';
import { shownState } from '../store/state-name.js';
import { parseSeed } from '../url/seed.js';
import { Snapshots } from './snapshots.js';

const COMMAND = fileURLToPath(libFile('../bin/crawlrank.js'));

export const DOWNLOADS = [
  'pages.csv',
  'pagerank_results.csv',
  'crawled_pages.csv',
  'broken_links.csv',
  'findings.csv',
  'links.csv',
  'domain_links.csv',
] as const;

function checked(form: Partial<CrawlForm> | null): CrawlForm {
  const [url, maxDepth, maxPages] = [form?.url, form?.maxDepth, form?.maxPages].map((value) =>
    String(value ?? '').trim(),
  ) as [string, string, string];
  if (!parseSeed(url))
    throw new InputError(`${quoted(url)} is not a web address. Try one such as https://example.com/.`);
  if (!/^\d{0,9}$/.test(maxDepth)) throw new InputError('The depth has to be a whole number, 0 or more.');
  if (!/^(?:[1-9]\d{0,9})?$/.test(maxPages))
    throw new InputError('The page limit has to be a whole number, 1 or more.');
  return { url, maxDepth, maxPages, followsExternal: form?.followsExternal === true };
}

/** The crawl that the page shows. It runs as the real command, in a process of its own, and is read through its state. */
export class CrawlRunner {
  snapshots: Snapshots | null;
  readonly #flags: string[];
  readonly #announce: (state: string) => void;
  #crawl: ChildProcess | null = null;
  #ended: Promise<void> = Promise.resolve();
  #isStopping = false;
  #form: CrawlForm | null = null;
  #error: string | null = null;

  /** `flags` go to every crawl. A `state` that does not exist yet takes the first. */
  constructor(state: string | undefined, flags: string[], announce: (state: string) => void) {
    this.snapshots = state === undefined ? null : new Snapshots(state);
    this.#flags = flags;
    this.#announce = announce;
  }

  async start(written: Partial<CrawlForm> | null): Promise<void> {
    const given = this.snapshots?.state;
    const isUnused = given !== undefined && (await stampOf(given)) === null;
    if (this.#crawl) throw new InputError('A crawl is running. Stop it first.');
    const form = checked(written);
    const state = isUnused ? given : join(mkdtempSync(join(tmpdir(), 'crawlrank-')), 'crawl.db');
    const out = mkdtempSync(join(tmpdir(), 'crawlrank-out-'));
    const args = [COMMAND, ...formArguments(form), ...this.#flags, '--state', state, '--out', out, '--quiet'];
    // In a group of its own, the crawl gets one Ctrl-C from us, and not a second from the terminal.
    const crawl = spawn(process.execPath, args, {
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: process.platform !== 'win32',
    });
    this.#crawl = crawl;
    this.#isStopping = false;
    this.#error = null;
    this.#form = { ...form, url: parseSeed(form.url)!.credentials ? parseSeed(form.url)!.url : form.url };
    this.snapshots = new Snapshots(state);
    this.#announce(shownState(state));
    this.#ended = Promise.all([text(crawl.stderr), once(crawl, 'close')]).then(([complaint]) => {
      this.#crawl = null;
      if (crawl.exitCode !== 0 && !this.#isStopping)
        this.#error = complaint.replace(/^crawlrank: /, '').trim() || 'The crawl was killed.';
      rmSync(out, { recursive: true, force: true });
    });
  }

  /** Resolves once the crawl has ended. */
  stop(): Promise<void> {
    if (!this.#isStopping) this.#crawl?.kill('SIGINT');
    this.#isStopping = true;
    return this.#ended;
  }

  async status(): Promise<UiStatus> {
    const { snapshots } = this;
    const isRunning = this.#crawl !== null;
    let error = this.#error;
    try {
      await snapshots?.refresh(this.#form !== null && !isRunning);
    } catch (fault) {
      if (!(fault instanceof InputError)) throw fault;
      // A crawl that has only just begun has an empty state.
      if (!isRunning) error ??= fault.message;
    }
    return {
      phase: isRunning ? (this.#isStopping ? 'stopping' : 'running') : snapshots?.latest ? 'done' : 'empty',
      version: snapshots?.version ?? 0,
      counts: snapshots?.counts ?? { pages: 0, waiting: 0, failed: 0 },
      state: snapshots && shownState(snapshots.state),
      form: this.#form,
      hasIndex: snapshots?.hasIndex ?? false,
      files: snapshots?.latest ? [...DOWNLOADS] : [],
      error,
    };
  }
}
