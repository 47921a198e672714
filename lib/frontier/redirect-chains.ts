import type { Page } from '../core/records.js';

export interface Chain {
  /** The redirects so far, stored but not emitted. */
  pages: Page[];
  /** An answer on the way has set a cookie since the chain last went back. */
  hasCookie: boolean;
  returns: number;
  /** It went back to this form of its start, such as one with a session id. */
  variant?: string;
  elsewhereSince?: number;
}

/** A target's domain may be about to come to this worker. */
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
  async inOrder<T>(url: string, target: string | null, store: () => Promise<T>): Promise<T> {
    const storing = this.#storingByTarget;
    if (storing.size > 0) await storing.get(url)?.catch(() => {});
    const stored = store();
    if (target === null) return stored;
    storing.set(target, stored);
    return stored.finally(() => storing.get(target) === stored && storing.delete(target));
  }

  /** Removes and returns the chain that led to a URL. */
  take(url: string): Chain | undefined {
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
      return now - (chain.elsewhereSince ?? now) > ELSEWHERE_MS ? this.take(target)!.pages : [];
    });
  }

  leftovers(): Page[] {
    const pages = [...this.#byTarget.values()].flatMap((chain) => chain.pages);
    this.#byTarget.clear();
    return pages;
  }
}
