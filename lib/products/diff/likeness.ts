// How likely two pages are the same one, by their content, titles and URLs. A feature counts the less, the more pages have it, so
// neither a template nor the site's name in a title has a say.
import { unescape } from 'node:querystring';
import { binsOf, hasBlocks } from '../../core/facts/fingerprint.js';
import { hashOf } from '../../core/hashes.js';
import { targetOf } from '../../core/url/names.js';
import { contentBlocks } from '../../crawl/finished/template.js';
import type { Side, Version } from './side.js';

/** Features are numbers below this. A bin and its value fill the lower half, and each other kind has an eighth. */
export const FEATURE_COUNT = 2 ** 24;
const KIND_BITS = 21;
const [BLOCK, TITLE, URL_WORD] = [4, 5, 6];
const MOST_BLOCKS = 32;
const SAMPLED_PAGES = 1000;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{N}+|[\p{L}\p{M}]+/gu;

export interface Features {
  /** Sorted. */
  ids: Uint32Array;
  hash: string;
}

export interface Likeness {
  /** Null where a crawl has no fingerprints. */
  content: number | null;
  /** From 0 to 1. */
  confidence: number;
}

const featureOf = (kind: number, hash: number): number => kind * 2 ** KIND_BITS + (hash >>> (32 - KIND_BITS));
const wordFeatures = (kind: number, text: string): number[] =>
  (text.toLowerCase().match(WORD) ?? []).map((word) => featureOf(kind, Math.imul(hashOf(word), 0x9e3779b1)));

/** The last name of its path, and its query. A date or a section before those is what a migration changes. */
function slugOf(url: string): string {
  const [path = '', query = ''] = targetOf(url).split('?');
  const names = path
    .replace(/(?:\/index)?\.[a-z]{3,5}$/i, '')
    .split('/')
    .filter(Boolean);
  // `2` says little without the list that it is a page of.
  return unescape(`${names.slice(/^\d{1,3}$/.test(names.at(-1) ?? '') ? -3 : -1).join(' ')} ${query}`);
}

export class Likenesses {
  /** For each feature, on how many sampled pages of either crawl it is, or 0xffff if on most. */
  readonly #counts = new Uint16Array(FEATURE_COUNT);
  #hasContent = true;
  #hasBlocks = true;

  static async of(before: Side, after: Side): Promise<Likenesses> {
    const likenesses = new Likenesses();
    const sampleOf = (side: Side): Promise<Version[]> => {
      const length = Math.min(side.count, SAMPLED_PAGES);
      return side.versionsOf(Array.from({ length }, (_, at) => Math.floor((at * side.count) / length)));
    };
    const samples = [await sampleOf(before), await sampleOf(after)];
    likenesses.#hasContent = [before, after].every(({ crawl }) => crawl.state!.isAudited);
    likenesses.#hasBlocks = samples.every((sample) => sample.every(({ fingerprint }) => hasBlocks(fingerprint)));
    likenesses.#count(samples[0]!, before);
    likenesses.#count(samples[1]!, after);
    return likenesses;
  }

  featuresOf({ url, title, hash, facts, fingerprint }: Omit<Version, 'pagerank'>, { template }: Side): Features {
    const ids = [...wordFeatures(TITLE, `${title} ${facts?.h1 ?? ''}`), ...wordFeatures(URL_WORD, slugOf(url))];
    if (this.#hasContent) binsOf(fingerprint).forEach((value, bin) => value !== 0 && ids.push(bin * 2 ** 16 + value));
    const blocks = this.#hasBlocks ? (contentBlocks(fingerprint, template) ?? []) : [];
    for (const { bag } of blocks.sort((a, b) => b.words - a.words).slice(0, MOST_BLOCKS))
      ids.push(featureOf(BLOCK, bag));
    return { ids: Uint32Array.from(new Set(ids)).sort(), hash };
  }

  between(old: Features, now: Features): Likeness {
    // By kind: the weight of the old page's features, of the new page's, and of those that they share.
    const sums = new Float64Array(3 * 8);
    for (let [a, b] = [0, 0]; a < old.ids.length || b < now.ids.length; ) {
      const [first, second] = [old.ids[a] ?? FEATURE_COUNT, now.ids[b] ?? FEATURE_COUNT];
      const id = Math.min(first, second);
      const [count, kind] = [this.#counts[id]!, id >>> KIND_BITS];
      const [weight, at] = [count === 0xffff ? 0 : 1 / Math.max(count, 1), kind < BLOCK ? 0 : 3 * kind];
      if (first === id) [sums[at], a] = [sums[at]! + weight, a + 1];
      if (second === id) [sums[at + 1], b] = [sums[at + 1]! + weight, b + 1];
      if (first === second) sums[at + 2]! += weight;
    }
    const cosine = (kind: number): number =>
      sums[3 * kind + 2]! / (Math.sqrt(sums[3 * kind]! * sums[3 * kind + 1]!) || 1);
    if (old.hash !== '' && old.hash === now.hash) return { content: 1, confidence: 1 };
    const content = this.#hasContent ? Math.max(cosine(0), cosine(BLOCK)) : null;
    // Where the content is known, a title or a name alone is not enough.
    const worth = content === null ? 0.7 : 0.45;
    return {
      content,
      confidence: 1 - (1 - (content ?? 0)) * (1 - worth * cosine(TITLE) ** 2) * (1 - worth * cosine(URL_WORD) ** 2),
    };
  }

  #count(sample: Version[], side: Side): void {
    const own = new Map<number, number>();
    // The copies of a page count once.
    const pages = [...new Map(sample.map((version) => [version.hash, version])).values()];
    for (const page of pages) for (const id of this.featuresOf(page, side).ids) own.set(id, (own.get(id) ?? 0) + 1);
    for (const [id, count] of own)
      this.#counts[id] = Math.max(this.#counts[id]!, count > Math.max(pages.length / 2, 2) ? 0xffff : count);
  }
}
