import type { Role } from '../../core/facts/reference-list.js';
import type { Result } from '../../core/http/messages.js';
import { codeOf, wordsFor } from '../../core/http/reasons.js';
import { UrlIndex } from '../../core/url/url-index.js';
import type { SoftAnswer, SoftNotFound } from '../../crawl/finished/soft-not-found.js';
import { causeInWords, isMailStandIn, type Verdict } from '../../crawl/finished/verdict.js';
import { isFollowed, mayLeaveScopeFor, namesPage, isAsset } from '../../frontier/checks/reference-urls.js';
import { exclusions, inclusions } from '../../frontier/link-rules.js';
import { UrlNaming } from '../../frontier/url-naming.js';
import type { Resource } from '../../store/resource.js';
import type { Site } from './site.js';
import type { SitePage } from './site-pages.js';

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
  /** Of an asset. */
  bytes?: number;
  isHtml?: boolean;
  isImage?: boolean;
}

/** The result of one request. */
interface Known extends Result, Pick<Resource, 'bytes' | 'isHtml' | 'isImage'> {
  url: string;
  hops?: string[];
  page?: SitePage;
  soft?: SoftAnswer;
}

const NO_HOPS: string[] = [];
const MOST_HOPS = 100;

export const CUT_BY_LIMIT = 'a limit ended the crawl before it';
export const CUT_BY_STOP = 'the crawl was stopped before it';

const bareTarget = (verdict: Verdict, cause = '', hops = NO_HOPS, code = ''): Target => ({
  verdict,
  cause,
  code,
  hops,
  page: null,
});

function softTarget(answer: 'missing' | 'shell', hops: string[]): Target {
  const code = answer === 'shell' ? 'app-shell' : 'soft-404';
  return bareTarget(answer === 'shell' ? 'unchecked' : 'broken', wordsFor(code)[0], hops, code);
}

/** Says what became of any URL that the site names. */
export class Targets {
  readonly #site: Site;
  readonly #soft: SoftNotFound;
  readonly #naming: UrlNaming;
  readonly #known: UrlIndex<Known>;
  readonly #whyExcluded: (url: string) => string | null;
  readonly #isIncluded: (url: string) => boolean;

  /** `softPages` answered 200, but are no pages. */
  constructor(site: Site, soft: SoftNotFound, softPages: ReadonlyMap<string, SoftAnswer>) {
    const { options, resources, rows, pages } = (this.#site = site);
    this.#soft = soft;
    this.#naming = new UrlNaming(options);
    this.#whyExcluded = exclusions(options);
    this.#isIncluded = inclusions(options);
    // A later entry for a URL replaces an earlier one. The order is assets, rows, style sheets, soft 404s, pages.
    this.#known = new UrlIndex(site.folders);
    const remember = (kind: Resource['kind']): void => {
      for (const it of resources) if (it.kind === kind) this.#known.set(it.url, { ...it, redirectTo: null });
    };
    remember('asset');
    const chains = new Map(resources.flatMap(({ kind, url, hops }) => (kind === 'chain' ? [[url, hops]] : [])));
    for (const row of rows) {
      const hops = row.outcome === 'redirect' ? undefined : chains.get(row.url);
      this.#known.set(row.url, hops?.at(-1) === row.redirectTo ? { ...row, hops } : row);
    }
    remember('style');
    const answered = (url: string, page?: SitePage, soft?: SoftAnswer): void =>
      this.#known.set(url, { url, outcome: 'ok', status: 200, reason: null, redirectTo: null, page, soft });
    for (const [url, answer] of softPages) answered(url, undefined, answer);
    for (const page of pages) for (const { url } of [page, ...page.aliases]) answered(url, page);
  }

  has(url: string): boolean {
    return this.#known.get(this.#naming.nameOf(url)) !== undefined;
  }

  of(written: string, role: Role): Target {
    const start = namesPage(role) ? this.#naming.nameOf(written) : written;
    const first = this.#known.get(start);
    let [url, known, hops] = [start, first, NO_HOPS];
    // The members of a loop are failures, but a check in the middle of a recrawl may see one before it is marked.
    for (let count = 0; known?.outcome === 'redirect' && count <= MOST_HOPS; count++) {
      url = known.redirectTo!;
      // Status 200 is a rewrite, which no visitor sees.
      if (known.status !== 200) hops = [...hops, url];
      known = this.#known.get(url);
    }
    if (isMailStandIn(url)) return bareTarget('left out', '', hops);
    if (!known) return this.#withoutResult(url, url === start ? role : 'link', hops);
    const soft = known.soft ?? (url !== start && known.page ? this.#soft.ofRedirect(start, first!.status, url) : null);
    if (soft) return softTarget(isAsset(role) && role !== 'frame' ? 'missing' : soft, hops);
    if (known.page) return { verdict: 'good', cause: '', code: '', hops, page: known.page, isHtml: url !== start };

    const verdict = known.outcome === 'redirect' ? 'loop' : this.#site.verdictOn({ ...known, url });
    hops = [...hops, ...(known.hops ?? (known.redirectTo && verdict !== 'loop' ? [known.redirectTo] : []))];
    const end = hops.at(-1);
    const page = (end && this.#known.get(end)?.page) || null;
    const { bytes, isHtml, isImage } = known;
    if (verdict === 'good') return { verdict, cause: '', code: '', hops, page, bytes, isHtml, isImage };
    const ending = verdict === 'loop' ? { status: null, reason: 'redirect-loop' } : known;
    const way = end && verdict !== 'loop' ? `it redirects to ${end}: ` : '';
    return { verdict, cause: way + causeInWords(ending), code: codeOf(ending), hops, page };
  }

  #withoutResult(url: string, role: Role, hops: string[]): Target {
    const { options, crawl } = this.#site;
    const isAskedFor = this.#site.isInScope(url) || mayLeaveScopeFor(role, options);
    const isLeftOut = !isAskedFor || this.#whyExcluded(url) !== null || (isFollowed(role) && !this.#isIncluded(url));
    if (isLeftOut) return bareTarget('left out', '', hops);
    const byLimit = options.obeyNofollow ? 'a limit or --obey-nofollow kept it out' : CUT_BY_LIMIT;
    return bareTarget('unchecked', crawl.run?.wasInterrupted ? CUT_BY_STOP : byLimit, hops);
  }
}
