import { type FactName, KEPT_FACTS, factsAmong, rereadAmong, storedAmong } from '../../core/facts/names.js';
import { counted } from '../../core/format.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { type Page, withEmptyFacts } from '../../core/records.js';
import { type Holding, holdingsOf, unkeptCount } from '../../store/sql/kept-pages.js';
import type { StateReader } from '../../store/sql/reader.js';
import { refusal } from '../../store/state-name.js';
import { KeptReader } from './kept-reader.js';
import { Readable } from 'node:stream';

/** Throws unless a state can give `keep` for all its pages. */
export async function checkKept({ sql, storedFacts }: StateReader, { keep }: CrawlOptions): Promise<void> {
  const lacking = storedAmong(listOf(keep)).find((name) => !storedFacts.includes(name));
  if (lacking)
    throw refusal(sql, `it lacks the ${lacking} of its pages; crawl into a new state with --keep ${lacking}`);
  const [name] = rereadAmong(listOf(keep));
  if (!name) return;
  const unkept = await unkeptCount(sql);
  const remedy = `crawl with --keep-pages or --keep ${name}, or run: crawlrank recrawl ${sql.name} --all --keep-pages`;
  if (unkept > 0) throw refusal(sql, `it lacks the ${name} of ${counted(unkept, 'page')}; ${remedy}`);
}

/** A stored page less what a crawl with these options would not have put on it. */
export function trimmed(page: Page, { keep, audit, mergeDuplicates }: CrawlOptions): Page {
  const asked: string[] = [...listOf(keep), ...(audit || mergeDuplicates ? ['facts'] : [])];
  for (const name of KEPT_FACTS) if (!asked.includes(name)) delete page[name];
  if (!asked.includes('anchors')) page.links = page.links.map(({ url }) => ({ url }));
  return page;
}

/** Gives stored pages the fields of `keep`, from their stored facts and their kept bodies. */
export class KeptFields {
  readonly names: FactName[];
  readonly #state: StateReader;
  readonly #stored: FactName[];
  readonly #reader: KeptReader | null;

  constructor(state: StateReader, options: CrawlOptions) {
    this.names = factsAmong(listOf(options.keep));
    this.#state = state;
    this.#stored = storedAmong(this.names);
    const reread = rereadAmong(this.names);
    this.#reader = reread.length > 0 ? new KeptReader(state.sql, reread, options) : null;
  }

  /** The ids of those pages for which the state lacks a field. */
  async lacking(urls: readonly string[]): Promise<number[]> {
    return [...(await this.#holdings(urls)).values()].filter((it) => !this.#isComplete(it)).map(({ id }) => id);
  }

  /** Says for each whether the state had all its fields. */
  async fill(pages: readonly Page[]): Promise<boolean[]> {
    const holdings = await this.#holdings(pages.map(({ url }) => url));
    const whole = pages.filter(({ url, outcome }) => outcome === 'ok' && this.#isComplete(holdings.get(url)));
    const read = await this.#reader?.readAll(whole.map(({ url }) => [holdings.get(url)!.id, url]));
    whole.forEach((page, at) => Object.assign(page, read?.[at]));
    for (const page of pages) {
      const { facts = {} } = holdings.get(page.url) ?? {};
      for (const name of this.#stored) if (name in facts) Object.assign(page, { [name]: facts[name] });
      withEmptyFacts(page, this.names);
    }
    return pages.map((page) => page.outcome !== 'ok' || this.names.length === 0 || whole.includes(page));
  }

  async close(hasEnded?: boolean): Promise<void> {
    await this.#reader?.close(hasEnded);
  }

  async #holdings(urls: readonly string[]): Promise<Map<string, Holding>> {
    return this.names.length === 0 ? new Map() : holdingsOf(this.#state.sql, urls, this.#stored.length > 0);
  }

  #isComplete(holding: Holding | undefined): boolean {
    return (
      holding !== undefined && (holding.hasBody || !this.#reader) && this.#stored.every((name) => name in holding.facts)
    );
  }
}

/** The pages of these batches, each with the fields of `keep`. */
export async function* withKeptFields(
  batches: AsyncIterable<Page[]>,
  state: StateReader,
  options: CrawlOptions,
): AsyncGenerator<Page> {
  const fields = new KeptFields(state, options);
  const fill = (pages: Page[]): Promise<Page[]> => fields.fill(pages).then(() => pages);
  try {
    // With a second batch under way, the parser threads do not wait for the slowest page of the first.
    for await (const pages of Readable.from(batches, { highWaterMark: 1 }).map(fill, {
      concurrency: 2,
      highWaterMark: 1,
    } as object))
      yield* pages as Page[];
    await fields.close(true);
  } finally {
    await fields.close();
  }
}
