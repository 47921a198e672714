import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/input-error.js';
import type { AnyOptions } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { parseSeed } from '../../core/url/seed.js';
import { INCOMPLETE } from '../../crawl/finished/shortfall.js';
import { discardIfPageless, stampOf } from '../../store/open-state.js';
import { shownState } from '../../store/state-name.js';
import { CrawlProcess } from './crawl-process.js';
import { type CrawlForm, formArguments, type UiStatus, SWITCH_NAMES } from './protocol.js';
import { Snapshots } from './snapshots.js';

function checkedForm(form: Partial<CrawlForm> | null): CrawlForm {
  const [url, maxDepth, maxPages] = [form?.url, form?.maxDepth, form?.maxPages].map((value) =>
    String(value ?? '').trim(),
  ) as [string, string, string];
  if (url === '') throw new InputError('Enter a web address, such as https://example.com/.');
  if (!parseSeed(url))
    throw new InputError(`${quoted(url)} is not a web address. Try one such as https://example.com/.`);
  if (!/^\d{0,9}$/.test(maxDepth)) throw new InputError('The depth has to be a whole number, 0 or more.');
  if (!/^(?:[1-9]\d{0,9})?$/.test(maxPages))
    throw new InputError('The page limit has to be a whole number, 1 or more.');
  return { url, maxDepth, maxPages, ...Object.fromEntries(SWITCH_NAMES.map((name) => [name, form?.[name] === true])) };
}

/** As any reader of the page may see it. */
function withoutCredentials(form: CrawlForm): CrawlForm {
  const seed = parseSeed(form.url)!;
  return seed.credentials ? { ...form, url: seed.url } : form;
}

/** Each holds a whole graph in memory. The others are read again when they are asked for. */
const CRAWLS_IN_MEMORY = 2;

const STOPPED_EARLY = 'Partial, because the crawl was stopped before its first page.';

const DOWNLOADS = [
  'pages.csv',
  'pagerank_results.csv',
  'crawled_pages.csv',
  'broken_links.csv',
  'findings.csv',
  'links.csv',
  'domain_links.csv',
];

export function downloadsOf({ latest }: Snapshots): string[] {
  if (!latest) return [];
  return latest.crawl.options.audit ? [...DOWNLOADS, 'facts.csv'] : DOWNLOADS;
}

interface Crawl {
  state: string;
  /** Null for one that was not started here. */
  form: CrawlForm | null;
  warnings?: string[];
  error?: string | null;
  /** It got no page, and its state was removed. The next crawl takes its place in the list. */
  isDiscarded?: boolean;
}

export interface RunnerSettings {
  /** It takes the first crawl, unless it holds one already. */
  state: string | undefined;
  /** They go to every crawl. */
  flags: string[];
  /** They hold for every reading. */
  options: AnyOptions;
  announce: (state: string) => void;
}

/** The crawls that the page can show, oldest first. One at a time runs, and each is read through its state. */
export class CrawlRunner {
  readonly #settings: RunnerSettings;
  readonly #crawls: Crawl[];
  readonly #snapshots = new LRUCache<string, Snapshots>({ max: CRAWLS_IN_MEMORY });
  #running: { process: CrawlProcess; form: CrawlForm; ended: Promise<void> } | null = null;
  /** Of the last start, even if its crawl left nothing. */
  #form: CrawlForm | null = null;

  constructor(settings: RunnerSettings) {
    this.#settings = settings;
    this.#crawls = settings.state === undefined ? [] : [{ state: settings.state, form: null }];
  }

  /** Of the crawl at that place, or else of the latest. */
  snapshotsAt(place: number | null): Snapshots | null {
    const state = this.#crawls[this.#placeFor(place)]?.state;
    if (state === undefined) return null;
    if (!this.#snapshots.has(state)) this.#snapshots.set(state, new Snapshots(state, this.#settings.options));
    return this.#snapshots.get(state)!;
  }

  async start(written: Partial<CrawlForm> | null): Promise<void> {
    const { state: given, flags, announce } = this.#settings;
    const form = checkedForm(written);
    const isUnused = given !== undefined && (await stampOf(given)) === null;
    // A double click, or a request that was sent again, asks for the crawl that runs already.
    if (isDeepStrictEqual(this.#running?.form, form)) return;
    if (this.#running) throw new InputError('A crawl is running. Stop it first.');
    const state = isUnused ? given : join(mkdtempSync(join(tmpdir(), 'crawlrank-')), 'crawl.db');
    const crawl = { state, form: (this.#form = withoutCredentials(form)), warnings: [] as string[] };
    if (this.#crawls.at(-1)?.isDiscarded || this.#crawls.at(-1)?.state === state) this.#crawls.pop();
    this.#snapshots.delete(state);
    this.#crawls.push(crawl);
    announce(shownState(state));
    const process = new CrawlProcess([...formArguments(form), ...flags, '--state', state], (message) =>
      crawl.warnings.push(message),
    );
    this.#running = {
      process,
      form,
      ended: process.ended.then((complaint) =>
        this.#finish(crawl, complaint ?? (process.isStopping ? STOPPED_EARLY : null)),
      ),
    };
  }

  /** Resolves once the crawl has ended. */
  async stop(): Promise<void> {
    this.#running?.process.stop();
    await this.#running?.ended;
  }

  async status(place: number | null = null, isUrgent = false): Promise<UiStatus> {
    const [snapshots, crawl] = [this.snapshotsAt(place), this.#placeFor(place)];
    const [running, form, crawls] = [this.#running, this.#form, this.#crawls.map(nameOf)];
    const own = crawl === crawls.length - 1 ? running?.process : undefined;
    const ofCommand = this.#crawls[crawl]?.warnings ?? [];
    let error = this.#crawls[crawl]?.error ?? null;
    try {
      await snapshots?.refresh(isUrgent);
    } catch (fault) {
      if (!(fault instanceof InputError)) throw fault;
      // A crawl that has only just begun has an empty state.
      if (!own && !snapshots?.isBeingWritten) error ??= fault.message;
    }
    const latest = snapshots?.latest;
    if (snapshots?.isDeleted && !own)
      error = `${shownState(snapshots.state)} is gone. These are the last results that were read from it.`;
    const isRunning = own !== undefined || snapshots?.isBeingWritten;
    return {
      phase: own?.isStopping ? 'stopping' : isRunning ? 'running' : latest ? 'done' : 'empty',
      version: latest?.version ?? 0,
      counts: snapshots?.counts ?? { pages: 0, waiting: 0, failed: 0 },
      state: snapshots && shownState(snapshots.state),
      form,
      hasIndex: snapshots?.index !== undefined,
      isIndexBehind: snapshots?.index === 'partial' || (snapshots?.index !== undefined && Boolean(isRunning)),
      files: snapshots && !snapshots.isDeleted ? downloadsOf(snapshots) : [],
      error,
      // The views have a notice of their own for what the crawl lost.
      warnings: [...new Set([...ofCommand, ...(snapshots?.runWarnings ?? []), ...(snapshots?.warnings ?? [])])].filter(
        (it) => !it.startsWith(INCOMPLETE),
      ),
      viewsAgeMs: latest && snapshots.isBehind ? Date.now() - latest.version : null,
      isBusy: running !== null,
      crawls,
      crawl,
    };
  }

  #placeFor(place: number | null): number {
    return place !== null && place in this.#crawls ? place : this.#crawls.length - 1;
  }

  /** A try that got no page leaves nothing behind, so the next can have its state. */
  async #finish(crawl: Crawl, complaint: string | null): Promise<void> {
    const { state } = crawl;
    crawl.isDiscarded = await discardIfPageless(state).catch(() => false);
    if (crawl.isDiscarded) this.#snapshots.delete(state);
    // The given state stays in sight, since another process may yet crawl into it.
    if (crawl.isDiscarded && state !== this.#settings.state) rmSync(dirname(state), { recursive: true, force: true });
    crawl.error = complaint === STOPPED_EARLY && !crawl.isDiscarded ? null : complaint;
    this.#running = null;
  }
}

function nameOf({ state, form }: Crawl): string {
  return form ? formArguments(form).join(' ') : shownState(state);
}
