import type { Page } from '../core/records.js';
import type { UrlNaming } from './url-naming.js';

interface Chain {
  /** The redirects so far, stored but not emitted. */
  pages: Page[];
  /** An answer on the way has set a cookie since the chain last went back. */
  hasCookie: boolean;
  returns: number;
  /** It went back to this form of its start, such as one with a session id. */
  variant?: string;
  /** Its last redirect leads back to this URL of the chain, which has to be asked for again. */
  goesBackTo?: string;
  elsewhereSince?: number;
}

/** How often a URL is asked for again because its redirects came back with a cookie or a session id. */
export const MAX_RETURNS = 2;
/** How long a chain is held while its target's domain is not served here, in case this worker gets that domain. */
const ELSEWHERE_MS = 2000;

/**
 * Holds back each redirect until its chain ends. A site may send us round to set a cookie and then back to where we
 * began, and that URL has to be emitted once, as the page that it turns out to be.
 */
export class RedirectChains {
  readonly #byTarget = new Map<string, Chain>();
  readonly #storingByTarget = new Map<string, Promise<unknown>>();

  /**
   * Stores a URL once the redirect that led to it has been stored. A target can be fetched as soon as the store has queued
   * it, which is before its chain is held.
   */
  inOrder<T>(url: string, target: string | null, store: () => Promise<T>): Promise<T> {
    const storing = this.#storingByTarget;
    if (storing.size === 0 && target === null) return store();
    const stored = storing.get(url)?.then(store, store) ?? store();
    if (target === null) return stored;
    storing.set(target, stored);
    return stored.finally(() => storing.get(target) === stored && storing.delete(target));
  }

  /** Removes the chain that led to a page, and returns it with the page at its end. */
  extend(page: Page, setsCookie: boolean, naming: UrlNaming): Chain {
    const { url, redirectTo } = page;
    const chain = this.#take(url) ?? { pages: [], hasCookie: false, returns: 0 };
    chain.hasCookie ||= setsCookie;
    chain.variant = chain.goesBackTo = undefined;
    const start = redirectTo && chain.pages.find((earlier) => naming.isNamed(redirectTo, earlier.url));
    const isVariant = start && redirectTo !== start.url && naming.isVariantOf(redirectTo, start.url);
    if (start && (chain.hasCookie || isVariant) && chain.returns < MAX_RETURNS) {
      chain.pages.splice(chain.pages.indexOf(start), 1);
      Object.assign(chain, { hasCookie: false, returns: chain.returns + 1, goesBackTo: start.url });
      // The frontier may take the URL up as soon as it is queued, and looks here for the form to ask for.
      if (isVariant) this.hold(start.url, { ...chain, variant: (chain.variant = redirectTo), pages: [] });
    }
    chain.pages.push(page);
    return chain;
  }

  #take(url: string): Chain | undefined {
    const chain = this.#byTarget.get(url);
    if (chain) this.#byTarget.delete(url);
    return chain;
  }

  variantOf(url: string): string | null {
    return this.#byTarget.get(url)?.variant ?? null;
  }

  hold(target: string, chain: Chain): void {
    const other = this.#byTarget.get(target);
    if (!other) return void this.#byTarget.set(target, chain);
    for (const page of chain.pages) other.pages.push(page);
    other.variant ??= chain.variant;
    other.hasCookie ||= chain.hasCookie;
    other.returns = Math.max(other.returns, chain.returns);
  }

  /** Removes and returns the redirects whose targets another worker is to fetch. */
  abandoned(isElsewhere: (url: string) => boolean): Page[] {
    const now = performance.now();
    return [...this.#byTarget].flatMap(([target, chain]) => {
      chain.elsewhereSince = isElsewhere(target) ? (chain.elsewhereSince ?? now) : undefined;
      return now - (chain.elsewhereSince ?? now) > ELSEWHERE_MS ? this.#take(target)!.pages : [];
    });
  }

  leftovers(): Page[] {
    const pages = [...this.#byTarget.values()].flatMap((chain) => chain.pages);
    this.#byTarget.clear();
    return pages;
  }
}
