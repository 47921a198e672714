import { forbidsIndexing } from '../../core/facts/directives.js';
import type { Role } from '../../core/facts/reference-list.js';
import type { Result } from '../../core/http/messages.js';
import { codeOf } from '../../core/http/reasons.js';
import { type AnyOptions, DEFAULTS } from '../../core/options/options.js';
import { Folders } from '../../core/url/folder.js';
import { fileForm, originOf } from '../../core/url/names.js';
import { UrlIndex } from '../../core/url/url-index.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { otherRowsOf } from '../../crawl/finished/link-targets.js';
import { failsCheck, type Shortfall, shortfallOf } from '../../crawl/finished/shortfall.js';
import { MAIL_STAND_IN, causeInWords, type Verdict, verdictOn } from '../../crawl/finished/verdict.js';
import { isFollowed, mayLeaveScopeFor, namesPage } from '../../frontier/checks/reference-urls.js';
import { exclusions, inclusions } from '../../frontier/link-rules.js';
import { Scope } from '../../frontier/scope.js';
import { UrlNaming } from '../../frontier/url-naming.js';
import { type Resource, resourceKey } from '../../store/resource.js';
import type { Row } from '../../store/store.js';
import { type SitePage, sitePages } from './site-pages.js';

/** What became of a URL that something names. */
export interface Target {
  verdict: Verdict;
  /** For any verdict but `good`. */
  cause: string;
  /** Of the result where it ends. Empty if that is good, or was never asked for. */
  code: string;
  /** The URLs that it redirects through, the last included. */
  hops: string[];
  /** The page where it ends, if it is one. */
  page: SitePage | null;
}

/** The result of one request. */
interface Known extends Result {
  url: string;
  hops?: string[];
  page?: SitePage;
}

const NO_HOPS: string[] = [];

/** A finished crawl as the checks read it. */
export class Site {
  readonly crawl: FinishedCrawl;
  readonly options: AnyOptions;
  readonly folders: Folders;
  declare readonly pages: SitePage[];
  /** The results that are no pages. */
  declare readonly rows: Row[];
  declare readonly resources: Resource[];
  declare readonly waiting: number;
  declare readonly shortfall: Shortfall | null;
  readonly #scope: Scope;
  readonly #naming: UrlNaming;
  readonly #known: UrlIndex<Known>;
  readonly #whyExcluded: (url: string) => string | null;
  readonly #isIncluded: (url: string) => boolean;
  #unfetched: Site['unfetched'] | undefined;

  static async of(crawl: FinishedCrawl): Promise<Site> {
    const { store } = crawl;
    const rows = [...(await otherRowsOf(crawl)).values()];
    const resources = (await store.resources()).sort((a, b) => (resourceKey(a) < resourceKey(b) ? -1 : 1));
    const [waiting, shortfall] = [await store.waitingCount(), await shortfallOf(store)];
    return new Site({ crawl, pages: await sitePages(crawl), rows, resources, waiting, shortfall });
  }

  private constructor(read: Pick<Site, 'crawl' | 'pages' | 'rows' | 'resources' | 'waiting' | 'shortfall'>) {
    const { options, seeds, seedTargets } = (this.crawl = read.crawl);
    Object.assign(this, read);
    this.options = options;
    this.folders = new Folders(options.folders);
    this.#scope = new Scope(options.scope ?? DEFAULTS.scope, this.folders);
    this.#scope.widen([...this.#scope.openedAtOnce(seeds), ...seedTargets]);
    this.#naming = new UrlNaming(options);
    this.#whyExcluded = exclusions(options);
    this.#isIncluded = inclusions(options);
    // Each of these takes the place of the ones before.
    this.#known = new UrlIndex(this.folders);
    const remember = (kind: Resource['kind']): void => {
      for (const it of this.resources) if (it.kind === kind) this.#known.set(it.url, { ...it, redirectTo: null });
    };
    remember('asset');
    const chains = new Map(this.resources.flatMap(({ kind, url, hops }) => (kind === 'chain' ? [[url, hops]] : [])));
    for (const row of this.rows) {
      const hops = row.outcome === 'redirect' ? undefined : chains.get(row.url);
      this.#known.set(row.url, hops?.at(-1) === row.redirectTo ? { ...row, hops } : row);
    }
    remember('style');
    for (const page of this.pages)
      for (const { url } of [page, ...page.aliases])
        this.#known.set(url, { url, outcome: 'ok', status: 200, reason: null, redirectTo: null, page });
  }

  /** Every page that links lead to was read. */
  get isWhole(): boolean {
    return this.waiting === 0 && this.options.maxDepth === undefined && !failsCheck(this.shortfall);
  }

  isInScope(url: string): boolean {
    return this.#scope.has(url);
  }

  targetOf(written: string, role: Role = 'link'): Target {
    let url = namesPage(role) ? this.#naming.nameOf(written) : written;
    let hops = NO_HOPS;
    let known = this.#known.get(url);
    // The members of a loop are failures, but a check in the middle of a recrawl may see one before it is marked.
    for (; known?.outcome === 'redirect' && !hops.includes(known.redirectTo!); known = this.#known.get(url))
      hops = [...hops, (url = known.redirectTo!)];
    if (url.endsWith(MAIL_STAND_IN)) return { verdict: 'left out', cause: '', code: '', hops, page: null };
    if (!known) return { ...this.#withoutResult(url, hops.length > 0 ? 'link' : role), code: '', hops, page: null };
    if (known.page) return { verdict: 'good', cause: '', code: '', hops, page: known.page };

    const verdict = known.outcome === 'redirect' ? 'loop' : verdictOn(known, this.isInScope(url));
    hops = [...hops, ...(known.hops ?? (known.redirectTo && verdict !== 'loop' ? [known.redirectTo] : []))];
    const end = hops.at(-1);
    const page = (end && this.#known.get(end)?.page) || null;
    if (verdict === 'good') return { verdict, cause: '', code: '', hops, page };
    const ending = verdict === 'loop' ? { status: null, reason: 'redirect-loop' } : known;
    const way = end && verdict !== 'loop' ? `it redirects to ${end}: ` : '';
    return { verdict, cause: way + causeInWords(ending), code: codeOf(ending), hops, page };
  }

  /** The URLs that pages link to and that were never asked for: `unchecked` by a limit, or `left out` by the options. */
  get unfetched(): [url: string, verdict: Verdict][] {
    return (this.#unfetched ??= this.crawl.graph.urls
      .filter((url) => !this.#known.get(this.#naming.nameOf(url)))
      .sort()
      .map((url) => [url, this.targetOf(url).verdict]));
  }

  /** Where a page says that it is published, if that is the same path on another site, as in a preview or a folder. */
  publishedBaseOf({ url, facts }: SitePage): string | null {
    const canonical = facts?.canonical;
    if (!canonical || this.isInScope(canonical)) return null;
    const path = fileForm(url).slice((this.folders.at(url)?.base.length ?? originOf(url).length + 1) - 1);
    return fileForm(canonical).endsWith(path) ? `${fileForm(canonical).slice(0, -path.length)}/` : null;
  }

  /** Whether a search engine would list the page, here or where it is published. */
  isIndexable(page: SitePage): boolean {
    const { facts, pointers } = page;
    if (!facts || facts.indexable) return true;
    if (forbidsIndexing(facts.robots) || pointers.some(({ role }) => role === 'refresh')) return false;
    return this.publishedBaseOf(page) !== null || this.targetOf(facts.canonical || page.url).page === page;
  }

  #withoutResult(url: string, role: Role): Pick<Target, 'verdict' | 'cause'> {
    const isAskedFor = this.isInScope(url) || mayLeaveScopeFor(role, this.options);
    const isLeftOut = !isAskedFor || this.#whyExcluded(url) !== null || (isFollowed(role) && !this.#isIncluded(url));
    if (isLeftOut) return { verdict: 'left out', cause: '' };
    const cause = this.options.obeyNofollow
      ? 'a limit or --obey-nofollow kept it out'
      : 'a limit ended the crawl before it';
    return { verdict: 'unchecked', cause };
  }
}
