import { listAt } from '../../core/collections/lists.js';
import { BINS, binsOf, type Block, blocksOf } from '../../core/facts/fingerprint.js';
import { contentBlocks } from '../../crawl/finished/template.js';
import type { SitePage } from './site-pages.js';

// Locality-sensitive hashing: only pages whose fingerprints agree in a whole band of bins are compared.

/** The share of their runs of three words that two pages have in common. */
const LEAST_SIMILARITY = 0.85;
/** With 16 bands of 8, a pair at that similarity shares one 99 times in 100. */
const BAND_BINS = 8;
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

function bandsOf(bins: Uint16Array): number[] {
  const bands: number[] = [];
  for (let start = 0; start < bins.length; start += BAND_BINS) {
    const band = bins.subarray(start, start + BAND_BINS);
    if (band.some(Boolean)) bands.push(band.reduce((hash, bin) => Math.imul(hash ^ bin, 0x01000193), start) >> 1);
  }
  return bands;
}

/** Groups of pages that have the bytes, or nearly the text, of the group's first. The time is linear in the pages. */
export function alikePages(pages: readonly SitePage[], mayPair: (a: SitePage, b: SitePage) => boolean): Group[] {
  const groups: Group[] = [];
  const byHash = new Map<string, Group>();
  const buckets = new Map<number, { group: Group; bins: Uint16Array }[]>();
  for (const page of pages) {
    const bins = binsOf(page.fingerprint);
    const bands = bandsOf(bins);
    const isAlike = (other: { group: Group; bins: Uint16Array }): boolean =>
      similarity(bins, other.bins) >= LEAST_SIMILARITY && mayPair(page, other.group[0]);
    let group = byHash.get(page.hash) ?? bands.flatMap((band) => buckets.get(band) ?? []).find(isAlike)?.group;
    if (group) {
      group.push(page);
    } else {
      groups.push((group = [page]));
      for (const bucket of bands.map((band) => listAt(buckets, band)))
        if (bucket.length < MOST_IN_A_BUCKET) bucket.push({ group, bins });
    }
    if (page.hash !== '') byHash.set(page.hash, group);
  }
  return groups.filter((group) => group.length > 1);
}

/** Whether two pages are alike only since a template that no markup sets apart makes up nearly all of both. */
export function shareOnlyTemplate(a: SitePage, b: SitePage, template: ReadonlySet<number>): boolean {
  const [own, others] = [a, b].map(({ fingerprint }) => contentBlocks(fingerprint, template) ?? []) as [
    Block[],
    Block[],
  ];
  const wordsIn = (blocks: Block[]): number => blocks.reduce((sum, { words }) => sum + words, 0);
  const shared = own.filter(({ bag }) => others.some((other) => other.bag === bag));
  const isSmall = wordsIn(own) < (1 - LEAST_SIMILARITY) * wordsIn(blocksOf(a.fingerprint) ?? []);
  return isSmall && wordsIn(shared) < LEAST_SIMILARITY * Math.max(wordsIn(own), wordsIn(others));
}
