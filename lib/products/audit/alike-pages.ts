import { BINS, binsOf, type Block, blocksOf } from '../../core/facts/fingerprint.js';
import { contentBlocks } from '../../crawl/finished/template.js';
import type { SitePage } from './site-pages.js';

// Locality-sensitive hashing: only pages whose fingerprints agree in a whole band of bins are compared.

/** The share of their runs of three words that two pages have in common. */
const LEAST_SIMILARITY = 0.85;
/** With 16 bands of 8, a pair at that similarity shares one 99 times in 100. */
const BAND_BINS = 8;
const BANDS = BINS / BAND_BINS;
/** A template's own text fills some bands on every page. This bounds what such a band costs. */
const MOST_IN_A_BUCKET = 8;

type Group = [original: SitePage, ...copies: SitePage[]];

function similarity(a: Uint16Array, b: Uint16Array): number {
  let [same, used] = [0, 0];
  for (let bin = 0; bin < BINS; bin++) {
    if (a[bin] === 0 && b[bin] === 0) continue;
    used++;
    if (a[bin] === b[bin]) same++;
  }
  return same / used;
}

/** The hash of each band, or 0 for an empty one. */
function bandsOf(bins: Uint16Array): Int32Array {
  const bands = new Int32Array(BANDS);
  for (let band = 0; band < bins.length / BAND_BINS; band++) {
    let [hash, used] = [band + 1, 0];
    for (let bin = band * BAND_BINS; bin < (band + 1) * BAND_BINS; bin++) {
      hash = Math.imul(hash ^ bins[bin]!, 0x01000193);
      used |= bins[bin]!;
    }
    bands[band] = used && hash;
  }
  return bands;
}

/** Lists pages by the hashes of their bands. It is made of typed arrays, since a list for each would take 4 KB a page. */
class Buckets {
  /** For each slot its last entry plus one, and for each entry the one before it. An entry is a band of a page. */
  readonly #lasts: Uint32Array;
  readonly #earlier: Uint32Array;
  readonly #hashes: Int32Array;

  constructor(pages: number) {
    this.#lasts = new Uint32Array(pages * BANDS + 1);
    this.#earlier = new Uint32Array(pages * BANDS);
    this.#hashes = new Int32Array(pages * BANDS);
  }

  /** The first that was added comes first. */
  pagesWith(hash: number): number[] {
    const pages: number[] = [];
    for (let entry = this.#lasts[(hash >>> 0) % this.#lasts.length]!; entry > 0; entry = this.#earlier[entry - 1]!)
      if (this.#hashes[entry - 1] === hash) pages.unshift(Math.floor((entry - 1) / BANDS));
    return pages;
  }

  add(page: number, band: number, hash: number): void {
    const [entry, slot] = [page * BANDS + band, (hash >>> 0) % this.#lasts.length];
    this.#hashes[entry] = hash;
    this.#earlier[entry] = this.#lasts[slot]!;
    this.#lasts[slot] = entry + 1;
  }
}

/** Groups of pages that have the bytes, or nearly the text, of the group's first. The time is linear in the pages. */
export function alikePages(pages: readonly SitePage[], mayPair: (a: SitePage, b: SitePage) => boolean): Group[] {
  /** By the place of their first page. */
  const groups = new Map<number, Group>();
  const firstByHash = new Map<string, number>();
  const buckets = new Buckets(pages.length);
  for (const [place, page] of pages.entries()) {
    const bins = binsOf(page.fingerprint());
    const bands = bandsOf(bins);
    const others = Array.from(bands, (hash) => (hash === 0 ? [] : buckets.pagesWith(hash)));
    const isAlike = (other: number): boolean =>
      similarity(bins, binsOf(pages[other]!.fingerprint())) >= LEAST_SIMILARITY && mayPair(page, pages[other]!);
    const first = firstByHash.get(page.hash) ?? [...new Set(others.flat())].find(isAlike) ?? place;
    if (first !== place) {
      if (!groups.has(first)) groups.set(first, [pages[first]!]);
      groups.get(first)!.push(page);
    } else {
      bands.forEach(
        (hash, band) => hash !== 0 && others[band]!.length < MOST_IN_A_BUCKET && buckets.add(place, band, hash),
      );
    }
    if (page.hash !== '') firstByHash.set(page.hash, first);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}

/** Whether two pages are alike only since a template that no markup sets apart makes up nearly all of both. */
export function shareOnlyTemplate(a: SitePage, b: SitePage, template: ReadonlySet<number>): boolean {
  const [own, others] = [a, b].map((page) => contentBlocks(page.fingerprint(), template) ?? []) as [Block[], Block[]];
  const wordsIn = (blocks: Block[]): number => blocks.reduce((sum, { words }) => sum + words, 0);
  const shared = own.filter(({ bag }) => others.some((other) => other.bag === bag));
  const isSmall = wordsIn(own) < (1 - LEAST_SIMILARITY) * wordsIn(blocksOf(a.fingerprint()) ?? []);
  return isSmall && wordsIn(shared) < LEAST_SIMILARITY * Math.max(wordsIn(own), wordsIn(others));
}
