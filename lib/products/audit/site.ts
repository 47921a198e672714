import { forbidsIndexing } from '../../core/facts/directives.js';
import type { Role } from '../../core/facts/reference-list.js';
import type { Ending } from '../../core/http/evidence.js';
import { type AnyOptions, DEFAULTS } from '../../core/options/options.js';
import { Folders } from '../../core/url/folder.js';
import { fileForm, originOf } from '../../core/url/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { otherRowsOf } from '../../crawl/finished/link-targets.js';
import { failsCheck, type Shortfall, shortfallOf } from '../../crawl/finished/shortfall.js';
import { ERROR_PAGE, type SoftAnswer, SoftNotFound } from '../../crawl/finished/soft-not-found.js';
import { templateOf } from '../../crawl/finished/template.js';
import { type Verdict, verdictOn } from '../../crawl/finished/verdict.js';
import { Scope } from '../../frontier/scope.js';
import { type Resource, resourceKey } from '../../store/resource.js';
import type { Row } from '../../store/store.js';
import { type SitePage, sitePages } from './site-pages.js';
import { type Target, Targets } from './targets.js';

/** A finished crawl as the checks read it. */
export class Site {
  readonly crawl: FinishedCrawl;
  readonly options: AnyOptions;
  readonly folders: Folders;
  declare readonly pages: SitePage[];
  /** The blocks that the site repeats. */
  declare readonly template: ReadonlySet<number>;
  /** The results that are no pages. */
  declare readonly rows: Row[];
  declare readonly resources: Resource[];
  declare readonly waiting: number;
  declare readonly shortfall: Shortfall | null;
  /** Those that say `noindex`, and are neither error pages nor stand-ins for a redirect. */
  readonly hiddenPages: SitePage[];
  readonly #scope: Scope;
  readonly #targets: Targets;
  #unfetched: Site['unfetched'] | undefined;

  static async of(crawl: FinishedCrawl): Promise<Site> {
    const { store } = crawl;
    const rows = [...(await otherRowsOf(crawl)).values()];
    const resources = (await store.resources()).sort((a, b) => (resourceKey(a) < resourceKey(b) ? -1 : 1));
    const [waiting, shortfall] = [await store.waitingCount(), await shortfallOf(store)];
    const [soft, softPages] = [new SoftNotFound(resources), new Map<string, SoftAnswer>()];
    const template = await templateOf(crawl);
    const pages = await sitePages(crawl, template, (page) => {
      const answer = soft.ofPage(page);
      // The user says that a seed is a page, unless it is plainly missing.
      if (answer === null || (answer === 'shell' && crawl.seedTargets.includes(page.url))) return true;
      softPages.set(page.url, answer);
      return false;
    });
    const asked = resources.filter(({ kind }) => kind !== 'probe' && kind !== 'move');
    return new Site({ crawl, pages, template, rows, resources: asked, waiting, shortfall }, soft, softPages);
  }

  private constructor(
    read: Pick<Site, 'crawl' | 'pages' | 'template' | 'rows' | 'resources' | 'waiting' | 'shortfall'>,
    soft: SoftNotFound,
    softPages: Map<string, SoftAnswer>,
  ) {
    const { options, seeds, seedTargets } = (this.crawl = read.crawl);
    Object.assign(this, read);
    this.options = options;
    this.folders = new Folders(options);
    this.#scope = new Scope(options.scope ?? DEFAULTS.scope, this.folders);
    this.#scope.widen([...this.#scope.openedAtOnce(seeds), ...seedTargets]);
    this.#targets = new Targets(this, soft, softPages);
    const hidden = this.pages.filter(({ facts, url }) => forbidsIndexing(facts?.robots ?? '') && !ERROR_PAGE.test(url));
    this.hiddenPages = hidden.filter(({ pointers }) => !pointers.some(({ role }) => role === 'refresh'));
  }

  /** Most of it says `noindex`, as a staging site does. */
  get isHidden(): boolean {
    return this.hiddenPages.length > this.pages.length / 2;
  }

  /** Every page that links lead to was read. */
  get isWhole(): boolean {
    return this.waiting === 0 && this.options.maxDepth === undefined && !failsCheck(this.shortfall);
  }

  isInScope(url: string): boolean {
    return this.#scope.has(url);
  }

  verdictOn(result: Ending & { url: string }): Verdict {
    return verdictOn(result, this.isInScope(result.url) ? 'inScope' : 'outside');
  }

  targetOf(url: string, role: Role = 'link'): Target {
    return this.#targets.of(url, role);
  }

  /** The URLs that pages link to and that were never asked for: `unchecked` by a limit, or `left out` by the options. */
  get unfetched(): [url: string, verdict: Verdict][] {
    return (this.#unfetched ??= this.crawl.graph.urls
      .filter((url) => !this.#targets.has(url))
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
    return !page.facts || page.facts.indexable || (!forbidsIndexing(page.facts.robots) && this.#standsForItself(page));
  }

  /** Whether its title and the like matter. On a site that is hidden as a whole, they will once it is not. */
  isMeantForSearch(page: SitePage): boolean {
    return !ERROR_PAGE.test(page.url) && (this.isIndexable(page) || (this.isHidden && this.#standsForItself(page)));
  }

  #standsForItself(page: SitePage): boolean {
    if (page.pointers.some(({ role }) => role === 'refresh')) return false;
    return this.publishedBaseOf(page) !== null || this.targetOf(page.facts?.canonical || page.url).page === page;
  }
}
