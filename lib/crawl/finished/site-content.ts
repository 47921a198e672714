import { countsOf, derived, slices } from '../../core/collections/lists.js';
import { type Block, type Content, recipeOf } from '../../core/facts/content.js';
import { formatCount } from '../../core/format.js';
import { hashOf } from '../../core/hashes.js';
import { PARTLY_RENDERED } from '../../core/http/evidence.js';
import type { Page } from '../../core/records.js';
import { comparable, hostOf, fileForm } from '../../core/url/names.js';
import { cachedContents, dropUnusedContents, saveContents } from '../../store/sql/contents.js';
import type { Query } from '../../store/sql/sql.js';
import type { FinishedCrawl } from './finished-crawl.js';
import { PAGES_AT_ONCE } from './kept-reader.js';
import { PageSpool } from './page-spool.js';
import { RepeatedBlocks } from './repeated-blocks.js';

/** Of each host. */
const SAMPLED_PAGES = 500;
const NEIGHBOURS = 20;
/** A page that names another as canonical is its copy if that has this share of its text. A wrong tag must lose nothing. */
const COPY_SHARE = 0.9;

export interface PageBlocks extends Pick<Page, 'incomplete'> {
  blocks: Block[];
}

/** Puts every page's content into the spool. Only those that the state has no content for are converted. */
async function spoolContents(
  crawl: FinishedCrawl,
  all: readonly string[],
  spool: PageSpool,
  writing: Query | null,
): Promise<void> {
  const { sql } = crawl.state!;
  const recipe = recipeOf(crawl.options);
  const missing: string[] = [];
  for (const urls of slices(all, PAGES_AT_ONCE)) {
    const cached = await cachedContents(sql, urls, recipe);
    for (const url of urls)
      if (cached.has(url)) spool.add({ url, outcome: 'ok', content: JSON.parse(cached.get(url)!) as Content });
      else missing.push(url);
  }
  const unsaved = new Map<string, string>();
  let count = 0;
  for await (const page of crawl.pages({ keep: ['content'], urls: missing })) {
    spool.add(page);
    if (writing && page.incomplete !== 'conversion' && page.content.blocks.length > 0)
      unsaved.set(page.url, JSON.stringify(page.content));
    if (++count % PAGES_AT_ONCE !== 0 && count < missing.length) continue;
    crawl.options.onProgress?.(`Converting pages: ${formatCount(count)} of ${formatCount(missing.length)}`);
    if (writing) await saveContents(sql, writing, unsaved, recipe);
    unsaved.clear();
  }
  if (writing) await dropUnusedContents(writing);
}

/** The main content of a crawl's pages, less what the site repeats, and with each page's copies known. */
export class SiteContent {
  readonly #spool: PageSpool;
  readonly #repeated = new Map<string, RepeatedBlocks>();
  readonly #originals = new Map<string, string>();
  readonly #excluded = new Set<string>();
  readonly #partlyRendered = new Set<string>();

  /** The outputs of one run share it. */
  static readonly of = derived(
    (crawl: FinishedCrawl): Promise<SiteContent> => SiteContent.#read(crawl, crawl.pageRanks.graph.names.all),
  );

  /** For one page. Only enough others of its host are read to know what the site repeats. */
  static around(crawl: FinishedCrawl, url: string): Promise<SiteContent> {
    const others = crawl.pageRanks.graph.names.all.filter((other) => other !== url && hostOf(other) === hostOf(url));
    const step = Math.ceil(others.length / NEIGHBOURS);
    return SiteContent.#read(crawl, [url, ...others.filter((_, at) => at % step === 0)]);
  }

  static async #read(crawl: FinishedCrawl, urls: readonly string[]): Promise<SiteContent> {
    const sql = crawl.state?.sql;
    const spool = sql ? new PageSpool(['content']) : crawl.spool!;
    if (sql)
      await (sql.isWritable
        ? sql.indexing((query) => spoolContents(crawl, urls, spool, query))
        : spoolContents(crawl, urls, spool, null));
    if (spool.failure) throw spool.failure;
    const site = new SiteContent(spool);
    await site.#survey(crawl, urls);
    return site;
  }

  private constructor(spool: PageSpool) {
    this.#spool = spool;
  }

  /** Another page stands for it. */
  isCopy(url: string): boolean {
    return this.#originals.has(url);
  }

  /** It gets no file and no chunks: it is a copy, or an export excludes it. */
  isLeftOut(url: string): boolean {
    return this.isCopy(url) || this.#excluded.has(url);
  }

  originalOf(url: string): string {
    const original = this.#originals.get(url);
    return original === undefined ? url : this.originalOf(original);
  }

  at(url: string): PageBlocks {
    const { content, incomplete } = this.#stored(url);
    const blocks = this.#repeated.get(hostOf(url))?.ownBlocks(content) ?? content.blocks;
    return { blocks, incomplete: incomplete ?? (this.#partlyRendered.has(url) ? 'rendering' : undefined) };
  }

  #stored(url: string): { content: Content; incomplete?: Page['incomplete'] } {
    return { content: { blocks: [] }, ...this.#spool.read(url) };
  }

  #noteCopy(copy: string, original: string): void {
    // The copy of an excluded page is all that is left of that content.
    if (this.#excluded.has(original)) return;
    if (!this.isCopy(copy) && this.originalOf(original) !== copy) this.#originals.set(copy, original);
  }

  #isCopyOf(url: string, original: string): boolean {
    const { blocks } = this.at(url);
    const keys = new Set(this.at(original).blocks.map(({ key }) => key));
    const size = (some: Block[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
    return size(blocks.filter((block) => keys.has(block.key))) >= COPY_SHARE * size(blocks);
  }

  async #survey(crawl: FinishedCrawl, urls: readonly string[]): Promise<void> {
    const { graph, standIns } = crawl.pageRanks;
    const spellings = new Map(urls.map((url) => [comparable(url), url]));
    const [byFile, canonicals] = [new Map<string, string>(), new Map<string, string>()];
    const perHost = countsOf(urls.map(hostOf));
    standIns?.forEach((standIn, node) => {
      if (standIn < 0) this.#excluded.add(graph.names.at(node));
      else this.#noteCopy(graph.names.at(node), graph.names.at(standIn));
    });
    // Of the URLs of one file, the shortest stands for all, whatever the ranks of the day.
    for (const some of slices(urls.toSorted((a, b) => a.length - b.length))) {
      const figures = await crawl.store.figures(some);
      for (const [at, url] of some.entries()) {
        if (this.#excluded.has(url)) continue;
        const [{ content }, { hash, detail }, host] = [this.#stored(url), figures[at]!, hostOf(url)];
        if (detail === PARTLY_RENDERED) this.#partlyRendered.add(url);
        const canonical = content.canonical && spellings.get(comparable(crawl.targetOf(content.canonical)));
        if (canonical && canonical !== url) canonicals.set(url, canonical);
        const file = `${fileForm(url).replace(/\/$/, '')} ${hash}`;
        if (hash && byFile.has(file)) this.#noteCopy(url, byFile.get(file)!);
        else byFile.set(file, url);
        // By the URL's hash, so that a new page does not change which others are sampled.
        if (this.isCopy(url) || perHost.get(host) === 1 || hashOf(url) / 2 ** 32 >= SAMPLED_PAGES / perHost.get(host)!)
          continue;
        if (!this.#repeated.has(host)) this.#repeated.set(host, new RepeatedBlocks());
        this.#repeated.get(host)!.add(content.blocks.map(({ key }) => key));
      }
    }
    for (const [url, canonical] of canonicals) if (this.#isCopyOf(url, canonical)) this.#noteCopy(url, canonical);
  }
}
