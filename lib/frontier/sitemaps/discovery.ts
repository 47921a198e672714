import { type CrawlOptions, sparingWarner } from '../../options.js';
import type { Errand } from '../../records.js';
import { hostOf } from '../../url/names.js';
import { resolveLink } from '../../url/resolve-link.js';
import type { Ledger } from '../ledger.js';
import { MAX_SITEMAP_BYTES, MAX_SITEMAP_URLS, SitemapReader } from './reader.js';

/** The protocol forbids an index within an index, but sites have them. */
const MAX_INDEX_LEVELS = 3;
const MAX_FILES_A_HOST = 50_000;

/** Finds the sitemaps and feeds of the crawled origins, and passes their URLs to the store. */
export class SitemapDiscovery {
  /** No sitemap or feed was missed for a reason that may pass. */
  isComplete = true;
  readonly #origins = new Set<string>();
  readonly #files = new Set<string>();
  readonly #filesByHost = new Map<string, number>();
  readonly #ledger: Ledger;
  readonly #request: (url: string, errand: Errand) => void;
  readonly #warn: (subject: string, message: string) => void;

  constructor(options: CrawlOptions, ledger: Ledger, request: (url: string, errand: Errand) => void) {
    this.#ledger = ledger;
    this.#request = request;
    this.#warn = sparingWarner(options);
  }

  /** `named` are the sitemaps in the origin's robots.txt, which may lie on any host. */
  openOrigin(origin: string, named: readonly string[]): void {
    if (this.#origins.has(origin)) return;
    this.#origins.add(origin);
    const urls = named.flatMap((written) => resolveLink(written, `${origin}/`) ?? []);
    for (const url of urls) this.#read(url, 0, true);
    if (urls.length === 0) this.#read(`${origin}/sitemap.xml`, 0, false);
  }

  noteFailure(): void {
    this.isComplete = false;
  }

  addFeeds(urls: readonly string[]): void {
    for (const url of urls) if (this.#ledger.isNearScope(url)) this.#read(url, 0, true);
  }

  #read(url: string, level: number, isExpected: boolean): void {
    const count = this.#filesByHost.get(hostOf(url)) ?? 0;
    if (this.#files.has(url) || count === MAX_FILES_A_HOST) return;
    this.#files.add(url);
    this.#filesByHost.set(hostOf(url), count + 1);
    let reader: SitemapReader | undefined;
    this.#request(url, {
      purpose: 'sitemap',
      maxBytes: MAX_SITEMAP_BYTES,
      open: (landing) => (reader = new SitemapReader(landing)),
      finish: async (landing, { outcome, status, reason }) => {
        if (outcome !== 'ok' || !reader) {
          if (status !== 404 && status !== 410) this.noteFailure();
          const cause = reason === 'http-status' ? `status ${status}` : (reason ?? 'redirect-loop');
          if (isExpected) this.#warn(url, `sitemap or feed not read: ${cause}`);
          return;
        }
        if (reader.isCut) this.#warn(url, `only the first ${MAX_SITEMAP_URLS} URLs were read`);
        for (const child of level < MAX_INDEX_LEVELS ? reader.sitemaps : []) {
          if (hostOf(child) === hostOf(landing) || this.#ledger.isNearScope(child)) this.#read(child, level + 1, true);
        }
        await this.#ledger.addListed(reader.pages);
      },
    });
  }
}
