import { slices } from '../../core/collections/slices.js';
import type { Link } from '../../core/records.js';
import type { Row } from '../../store/store.js';
import type { FinishedCrawl } from './finished-crawl.js';
import { isBroken } from './verdict.js';

export interface BrokenLink {
  target: string;
  status: number | null;
  reason: string;
  /** Empty for a seed, or a URL from a sitemap, that no page links to. */
  source: string;
  text: string;
}

export interface SourcedLink extends Link {
  source: string;
}

/** Follows links through the rows that are no pages. */
export class LinkTargets {
  readonly rows: ReadonlyMap<string, Row>;
  readonly #crawl: FinishedCrawl;

  private constructor(crawl: FinishedCrawl, rows: Map<string, Row>) {
    this.#crawl = crawl;
    this.rows = rows;
  }

  static async of(crawl: FinishedCrawl): Promise<LinkTargets> {
    const rows = new Map<string, Row>();
    for await (const batch of crawl.store.otherRows()) for (const row of batch) rows.set(row.url, row);
    return new LinkTargets(crawl, rows);
  }

  /** A URL and its redirects. The members of a loop are failures, so a chain always ends. */
  chainFrom(url: string): string[] {
    const chain = new Set([url]);
    for (
      let row = this.rows.get(url);
      row?.outcome === 'redirect' && !chain.has(row.redirectTo!);
      row = this.rows.get(row.redirectTo!)
    ) {
      chain.add(row.redirectTo!);
    }
    return [...chain];
  }

  endOf(url: string): string {
    return this.rows.has(url) ? this.chainFrom(url).at(-1)! : url;
  }

  /** The links, as written, whose targets are among these URLs, from at most `maxSources` pages. */
  async linksTo(urls: ReadonlySet<string>, maxSources = Infinity): Promise<SourcedLink[]> {
    const { graph, store } = this.#crawl;
    const sources = graph.linksTo(urls, maxSources).keys();
    const found: SourcedLink[] = [];
    for (const batch of slices(sources, 64)) {
      for (const [at, links] of (await store.links(batch)).entries())
        for (const link of links) if (urls.has(link.url)) found.push({ ...link, source: batch[at]! });
    }
    return found;
  }

  get brokenRows(): Row[] {
    return [...this.rows.values()].filter(isBroken);
  }

  /** Every source of every broken target, by target, then source. A link to a redirect counts for where it ends. */
  async brokenLinks(): Promise<BrokenLink[]> {
    const sourcesOf = new Map(this.brokenRows.map(({ url }) => [url, new Map<string, string>()]));
    const leadingThere = new Set([...this.rows.keys()].filter((url) => sourcesOf.has(this.endOf(url))));
    for (const { url, source, text = '' } of await this.linksTo(leadingThere)) {
      const sources = sourcesOf.get(this.endOf(url))!;
      if (!sources.get(source)) sources.set(source, text);
    }
    return [...sourcesOf.keys()].sort().flatMap((target) => {
      const { status, reason } = this.rows.get(target)!;
      const sources = sourcesOf.get(target)!;
      const names = sources.size > 0 ? [...sources.keys()].sort() : [''];
      return names.map((source) => ({ target, status, reason: reason!, source, text: sources.get(source) ?? '' }));
    });
  }
}
