import { packReference } from '../../core/facts/reference-list.js';
import { evidenceOf, isLost } from '../../core/http/evidence.js';
import { bareAnswer, causeOf, type Subrequest } from '../../core/http/messages.js';
import { isRetryable } from '../../core/http/retry.js';
import { type CrawlOptions, sparingWarner } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import type { Folder } from '../../core/url/folder.js';
import { hostOf } from '../../core/url/names.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import { type Resource, resourceOf } from '../../store/resource.js';
import type { Listing } from '../../store/store.js';
import { MAX_ROBOTS_BYTES, parseRobots } from '../robots/rules.js';
import { MAX_SITEMAP_BYTES, SitemapReader } from './reader.js';

/** The protocol forbids an index within an index, but sites have them. */
const MAX_INDEX_LEVELS = 3;
const MAX_FILES_A_HOST = 50_000;

/** By robots.txt, by an index, by convention, or as a page's feed. */
type Source = 'named' | 'indexed' | 'guessed' | 'feed';

interface ListingStore {
  addListed(listings: readonly Listing[]): Promise<void>;
  saveResource(resource: Resource): Promise<void>;
  isInScope(url: string): boolean;
  isNearScope(url: string): boolean;
}

/** Finds the sitemaps and feeds of the crawled origins, and passes their URLs to the store. */
export class SitemapDiscovery {
  /** Every sitemap and feed was read, or is known to be absent. */
  isComplete = true;
  /** Files that were asked for, and whose URLs are not in the store yet. */
  unread = 0;
  readonly #origins = new Set<string>();
  readonly #files = new Set<string>();
  readonly #filesByHost = new Map<string, number>();
  readonly #options: CrawlOptions;
  readonly #store: ListingStore;
  readonly #request: (url: string, subrequest: Subrequest) => void;
  readonly #warn: (subject: string, message: string) => void;

  constructor(options: CrawlOptions, store: ListingStore, request: (url: string, subrequest: Subrequest) => void) {
    this.#options = options;
    this.#store = store;
    this.#request = request;
    this.#warn = sparingWarner(options);
  }

  /** `named` are the sitemaps in the origin's robots.txt, which may lie on any host. */
  openOrigin(origin: string, named: readonly string[]): void {
    if (this.#origins.has(origin)) return;
    this.#origins.add(origin);
    this.#open(`${origin}/`, named, (url) => this.#mayLeaveFor(url));
  }

  /** The sitemaps that a folder's robots.txt names elsewhere are those of the published site, and not its own. */
  openFolder(folder: Folder): void {
    let body: Buffer = Buffer.alloc(0);
    this.unread++;
    this.#request(`${folder.base}robots.txt`, {
      purpose: 'sitemap',
      maxBytes: MAX_ROBOTS_BYTES,
      mayFollow: () => false,
      open: () => ({ write: (chunk) => (body = Buffer.concat([body, chunk])), end() {} }),
      finish: () => {
        this.#open(folder.base, parseRobots(body, '*').sitemaps, (url) => folder.has(url));
        this.unread--;
      },
    });
  }

  noteFailure(): void {
    this.isComplete = false;
  }

  addFeeds(urls: readonly string[]): void {
    for (const url of urls) if (this.#store.isNearScope(url)) this.#read(url, 0, 'feed');
  }

  #mayLeaveFor(url: string): boolean {
    return !this.#options.offline || this.#store.isNearScope(url);
  }

  #open(root: string, named: readonly string[], isWanted: (url: string) => boolean): void {
    const urls = named.flatMap((written) => resolveLink(written, root) ?? []).filter(isWanted);
    for (const url of urls) this.#read(url, 0, 'named');
    if (urls.length === 0) this.#read(`${root}sitemap.xml`, 0, 'guessed');
  }

  #isNear(url: string, from: string): boolean {
    return this.#store.isNearScope(url) || (hostOf(url) === hostOf(from) && !this.#options.offline);
  }

  #read(url: string, level: number, source: Source): void {
    const count = this.#filesByHost.get(hostOf(url)) ?? 0;
    if (this.#files.has(url)) return;
    if (count === MAX_FILES_A_HOST)
      return this.#warn(hostOf(url), `only ${MAX_FILES_A_HOST} sitemaps and feeds are read`);
    this.#files.add(url);
    this.#filesByHost.set(hostOf(url), count + 1);
    this.unread++;
    let reader: SitemapReader | undefined;
    this.#request(url, {
      purpose: 'sitemap',
      maxBytes: MAX_SITEMAP_BYTES,
      mayFollow: (target) => (source === 'named' && this.#mayLeaveFor(target)) || this.#isNear(target, url),
      open: (landing) => (reader = new SitemapReader(landing)),
      finish: async (landing, answer) => {
        const flaw = answer.outcome === 'ok' && !answer.isCut ? (reader ? reader.flaw : 'it is empty') : null;
        const hasEvidence = flaw === null && evidenceOf(answer) !== 'none' && answer.outcome !== 'redirect';
        if (!hasEvidence) this.noteFailure();
        if (flaw !== null) this.#warn(url, `not read as a sitemap or feed: ${flaw}`);
        else if (answer.outcome !== 'ok' && (source !== 'guessed' || reader || isLost(answer) || isRetryable(answer)))
          this.#warn(url, `sitemap or feed not read to its end: ${causeOf(answer)}`);
        if (this.#options.audit && source !== 'feed' && (source !== 'guessed' || reader?.isListing)) {
          const packed = (reader?.pages ?? []).map((page) => packReference('listing', 0, page.url)).join('');
          const ending = flaw === null ? answer : bareAnswer('failed', 'not-a-sitemap', answer.status);
          await this.#store.saveResource(resourceOf('sitemap', url, ending, { references: { base: landing, packed } }));
        }
        if (reader) await this.#take(reader, landing, level, answer.isCut);
        this.unread--;
      },
    });
  }

  async #take({ pages, sitemaps, omissions }: SitemapReader, url: string, level: number, isCut = false): Promise<void> {
    const children = level < MAX_INDEX_LEVELS ? sitemaps.filter((child) => this.#isNear(child, url)) : [];
    for (const child of children) this.#read(child, level + 1, 'indexed');
    await this.#store.addListed(pages);

    if (isCut) omissions.push(`only the first ${MAX_SITEMAP_BYTES / 2 ** 20}MB were read, with ${pages.length} URLs`);
    if (children.length < sitemaps.length) {
      const why = level < MAX_INDEX_LEVELS ? 'out of scope' : `more than ${MAX_INDEX_LEVELS} indexes deep`;
      omissions.push(`${sitemaps.length - children.length} of its sitemaps were left out as ${why}`);
    }
    if (pages.length > 0 && !pages.some((page) => this.#store.isInScope(page.url)))
      omissions.push(`all ${pages.length} of its URLs were left out as out of scope, such as ${quoted(pages[0]!.url)}`);
    if (omissions.length > 0) this.#warn(url, omissions.join('; '));
  }
}
