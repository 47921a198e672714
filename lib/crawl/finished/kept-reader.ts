import { factOptionsOf } from '../../core/facts/content.js';
import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { type CrawlOptions, sparingWarner } from '../../core/options/options.js';
import type { Needs, Page } from '../../core/records.js';
import { needsOf, pickFacts } from '../../extract/page-content.js';
import { type ParserPool, parserPool, type Reading } from '../../extract/parser-pool.js';
import { keptBodyOf } from '../../store/sql/kept-pages.js';
import type { Sql } from '../../store/sql/sql.js';

/** Enough to keep the threads busy, and few enough to hold whole. */
export const PAGES_AT_ONCE = 32;

type Reread = StoredFacts & Pick<Page, 'incomplete'>;

/** Reads facts from the pages that a state has kept. Its threads start with the first page. */
export class KeptReader {
  readonly #sql: Sql;
  readonly #options: CrawlOptions;
  readonly #context: { spooledFacts: FactName[] };
  readonly #needs: Needs;
  readonly #warn: (subject: string, message: string) => void;
  #pool: ParserPool | undefined;

  constructor(sql: Sql, facts: FactName[], options: CrawlOptions) {
    const { threads, render, onWarning } = options;
    this.#sql = sql;
    this.#options = { threads, render, ...factOptionsOf(options) };
    // The pool chooses its default number of threads by these facts.
    this.#context = { spooledFacts: facts };
    this.#needs = needsOf(this.#options, this.#context);
    this.#warn = sparingWarner({ onWarning });
  }

  /** In the order asked. A page that cannot be read gives none, and a warning. */
  async readAll(pages: readonly [id: number, url: string][]): Promise<Reread[]> {
    const readings: Reading[] = [];
    for (const [id, url] of pages) {
      const { contentType, body } = await keptBodyOf(this.#sql, id, url);
      readings.push({ head: { url, contentType }, parts: [body] });
    }
    return Promise.all(readings.map((reading) => this.#read(reading)));
  }

  async close(hasEnded?: boolean): Promise<void> {
    await this.#pool?.close(hasEnded);
  }

  async #read(reading: Reading): Promise<Reread> {
    const needs = this.#needs;
    this.#pool ??= parserPool(this.#options, this.#context);
    const parsed = (await this.#pool.read(reading, { needs, isInterrupted: () => false }))!;
    if ('whyUnreadable' in parsed) {
      this.#warn(reading.head.url, `unreadable: ${parsed.whyUnreadable}`);
      return { incomplete: 'conversion' };
    }
    const { whyUnconverted } = parsed.content;
    const facts = pickFacts(parsed.content, parsed.needs, this.#context.spooledFacts)!;
    if (!whyUnconverted) return facts;
    this.#warn(reading.head.url, `not converted to Markdown: ${whyUnconverted}`);
    return { ...facts, incomplete: 'conversion' };
  }
}
