import { slices } from '../../core/collections/lists.js';
import { fileForm, targetOf } from '../../core/url/names.js';
import { type Landing, landingsIn } from './landings.js';
import { Likenesses } from './likeness.js';
import type { Side } from './side.js';
import type { UrlMap } from './url-map.js';

const BATCH_PAGES = 1024;
/** A redirect is its owner's word that two pages are one, so only pages with next to nothing in common are doubted. */
const LEAST_CONFIDENCE = 0.2;

/** What became of an old page whose URL is not simply a page of the new crawl. */
export interface Fate extends Landing {
  /** The page where it ends is another one. */
  isOther?: boolean;
}

const plainPath = (url: string): string => fileForm(targetOf(url)).replace(/\/$/, '') + (url.split('?')[1] ?? '');

/** Which page of the old crawl has become which of the new. */
export class Pairing {
  readonly before: Side;
  readonly after: Side;
  readonly map: UrlMap;
  readonly fates = new Map<number, Fate>();
  /** For each old page, the new one that its URL leads to, or -1. */
  readonly #successors: Int32Array;
  /** For each new page, how many old ones it stands for. */
  readonly #arrivals: Uint32Array;
  #likenesses: Promise<Likenesses> | undefined;

  static async of(before: Side, after: Side, map: UrlMap): Promise<Pairing> {
    const pairing = new Pairing(before, after, map);
    for (const pages of slices(pairing.#successors.keys(), BATCH_PAGES))
      await pairing.#follow(pages.filter((page) => before.isCompared(page)));
    const ended = [...pairing.fates].filter(([, { page, summary }]) => page >= 0 || summary);
    for (const fates of slices(ended, BATCH_PAGES)) await pairing.#judge(fates);
    for (const [page, { isOther }] of ended)
      if (isOther && pairing.#successors[page]! >= 0) pairing.#arrivals[pairing.#successors[page]!]!--;
    return pairing;
  }

  private constructor(before: Side, after: Side, map: UrlMap) {
    this.before = before;
    this.after = after;
    this.map = map;
    this.#successors = new Int32Array(before.count).fill(-1);
    this.#arrivals = new Uint32Array(after.count);
  }

  /** A comparison in which nothing has moved does without them. */
  likenesses(): Promise<Likenesses> {
    return (this.#likenesses ??= Likenesses.of(this.before, this.after));
  }

  /** -1 for a page that leads to none of the new crawl. */
  successorOf(oldPage: number): number {
    return this.#successors[oldPage] ?? -1;
  }

  /** Whether its successor is the same page, and not one that it was merged into. */
  livesOn(oldPage: number): boolean {
    const [successor, fate] = [this.successorOf(oldPage), this.fates.get(oldPage)];
    return successor >= 0 && (!fate || (!fate.isOther && this.#arrivals[successor] === 1));
  }

  /** Whether a visitor of its URL finds it no more. */
  isLost(oldPage: number): boolean {
    const fate = this.fates.get(oldPage);
    return fate !== undefined && (fate.isOther === true || (fate.page < 0 && !fate.summary));
  }

  isNew(newPage: number): boolean {
    return this.#arrivals[newPage] === 0 && this.after.isCompared(newPage);
  }

  async #follow(pages: number[]): Promise<void> {
    const { before, after, map } = this;
    const urls = pages.map((page) => map.apply(before.urlOf(page)));
    for (const [at, landing] of (await landingsIn(after, urls, map)).entries()) {
      const [page, inPlace] = [pages[at]!, after.pageAt(urls[at]!)];
      const standsIn = after.refreshes.has(inPlace);
      // A page that refreshes to another in both crawls is paired with itself, and not with its target.
      const successor = standsIn && before.refreshes.has(page) ? inPlace : landing.page;
      if (successor < 0 || successor !== inPlace) this.fates.set(page, landing);
      if (successor >= 0) this.#arrivals[(this.#successors[page] = successor)]!++;
      if (standsIn && successor !== inPlace) this.#arrivals[inPlace]!++;
    }
  }

  async #judge(fates: [number, Fate][]): Promise<void> {
    const { before, after } = this;
    const likenesses = await this.likenesses();
    const old = await before.versionsOf(fates.map(([page]) => page));
    const crawled = (await after.versionsOf(fates.flatMap(([, { page }]) => (page >= 0 ? page : [])))).reverse();
    // A host may answer any URL with its home page.
    const homes = after.crawl.seedTargets.slice(0, BATCH_PAGES).map((url) => after.pageAt(url));
    const homeHashes = new Set((await after.versionsOf(homes.filter((page) => page >= 0))).map(({ hash }) => hash));
    for (const [at, [page, fate]] of fates.entries()) {
      const [was, now] = [old[at]!, fate.page >= 0 ? crawled.pop()! : { ...fate.summary!, url: fate.url }];
      const isSamePath = plainPath(this.map.apply(was.url)) === plainPath(now.url);
      const { content, confidence } = likenesses.between(
        likenesses.featuresOf(was, before),
        likenesses.featuresOf(now, after),
      );
      // Without fingerprints, another title and name show nothing, unless the page is one that others lead to as well.
      const isShared = plainPath(now.url) === '' || this.#arrivals[fate.page]! > 1;
      const isCopy = fate.hops === 0 && homeHashes.has(now.hash) && was.hash !== now.hash && plainPath(now.url) !== '';
      fate.isOther =
        !before.refreshes.has(page) &&
        (isCopy || (!isSamePath && confidence < LEAST_CONFIDENCE && (content !== null || isShared)));
    }
  }
}
