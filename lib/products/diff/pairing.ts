import { landingsIn } from './landings.js';
import type { Side } from './side.js';
import type { UrlMap } from './url-map.js';

const BATCH_PAGES = 1024;

/** Which page of the old crawl has become which of the new. */
export class Pairing {
  readonly before: Side;
  readonly after: Side;
  readonly map: UrlMap;
  /** For each old page, the new one that its URL leads to, or -1. */
  readonly #successors: Int32Array;
  readonly #hasMoved: Uint8Array;
  /** For each new page, how many old ones lead to it. */
  readonly #arrivals: Uint32Array;

  static async of(before: Side, after: Side, map: UrlMap): Promise<Pairing> {
    const pairing = new Pairing(before, after, map);
    for (let start = 0; start < before.count; start += BATCH_PAGES) {
      const length = Math.min(BATCH_PAGES, before.count - start);
      const urls = Array.from({ length }, (_, at) => map.apply(before.urlOf(start + at)));
      for (const [at, { url, page }] of (await landingsIn(after, urls, map)).entries()) {
        if (page < 0) continue;
        pairing.#successors[start + at] = page;
        pairing.#hasMoved[start + at] = Number(url !== urls[at]);
        pairing.#arrivals[page]!++;
      }
    }
    return pairing;
  }

  private constructor(before: Side, after: Side, map: UrlMap) {
    this.before = before;
    this.after = after;
    this.map = map;
    this.#successors = new Int32Array(before.count).fill(-1);
    this.#hasMoved = new Uint8Array(before.count);
    this.#arrivals = new Uint32Array(after.count);
  }

  /** -1 for a page that is gone. */
  successorOf(oldPage: number): number {
    return this.#successors[oldPage] ?? -1;
  }

  hasMoved(oldPage: number): boolean {
    return this.#hasMoved[oldPage] === 1;
  }

  /** Whether its successor is the same page, and not one that it was merged into, such as the home page. */
  livesOn(oldPage: number): boolean {
    const successor = this.successorOf(oldPage);
    return successor >= 0 && (!this.hasMoved(oldPage) || this.#arrivals[successor] === 1);
  }

  isNew(newPage: number): boolean {
    return this.#arrivals[newPage] === 0;
  }
}
