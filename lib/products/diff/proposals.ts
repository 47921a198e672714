// For each page that is lost, the new page with the same content. Only pages that share a rare feature are compared.
import { slices } from '../../core/collections/lists.js';
import { FEATURE_COUNT, type Features } from './likeness.js';
import type { Pairing } from './pairing.js';

const BATCH_PAGES = 1024;
/** A feature of more lost pages than this leads to no comparison. */
const MOST_SHARING = 32;
/** For each new page, and for each lost one. */
const CANDIDATES = 4;
const LEAST_CONFIDENCE = 0.55;
/** A page that stands for an old one already takes only copies of it. */
const LEAST_COPY = 0.95;
/** Of two copies, the one that may be indexed is the better target. */
const UNINDEXABLE_FACTOR = 0.97;

export interface Proposal {
  old: number;
  /** -1 where nothing fits. */
  now: number;
  confidence: number;
}

interface Candidate extends Proposal {
  isCopy: boolean;
}

/** For each feature the lost pages that have it, as one list in which `ends` has the places. */
class FeatureIndex {
  readonly #ends = new Uint32Array(FEATURE_COUNT + 1);
  readonly #pages: Uint32Array;
  readonly #votes: Float32Array;

  constructor(lost: readonly Features[]) {
    const ends = this.#ends;
    for (const { ids } of lost) for (const id of ids) ends[id + 1]!++;
    for (let id = 0; id < FEATURE_COUNT; id++) ends[id + 1]! += ends[id]!;
    this.#pages = new Uint32Array(ends[FEATURE_COUNT]!);
    lost.forEach(({ ids }, page) => ids.forEach((id) => (this.#pages[ends[id]!++] = page)));
    this.#votes = new Float32Array(lost.length);
  }

  /** The places of the lost pages that share the most with these features. */
  nearest({ ids }: Features): number[] {
    const [votes, met]: [Float32Array, number[]] = [this.#votes, []];
    for (const id of ids) {
      const [start, end] = [this.#ends[id - 1] ?? 0, this.#ends[id]!];
      for (let at = start; at < end && end - start <= MOST_SHARING; at++) {
        const page = this.#pages[at]!;
        if (votes[page] === 0) met.push(page);
        votes[page]! += 1 / (end - start);
      }
    }
    const most = met.reduce((best, page) => Math.max(best, votes[page]!), 0);
    const best = met.filter((page) => votes[page]! >= most / 4).sort((a, b) => votes[b]! - votes[a]! || a - b);
    for (const page of met) votes[page] = 0;
    return best.slice(0, CANDIDATES);
  }
}

async function candidatesFor(lost: readonly number[], pairing: Pairing): Promise<Candidate[]> {
  const { before, after } = pairing;
  const likenesses = await pairing.likenesses();
  const features: Features[] = [];
  for (const pages of slices(lost, BATCH_PAGES))
    for (const version of await before.versionsOf(pages)) features.push(likenesses.featuresOf(version, before));
  const index = new FeatureIndex(features);
  const targets = after.crawl.pageRanks.order.filter((page) => after.isCompared(page) && !after.refreshes.has(page));
  const candidates: Candidate[] = [];
  for (const pages of slices(targets, BATCH_PAGES)) {
    for (const [at, version] of (await after.versionsOf(pages)).entries()) {
      const [now, own] = [pages[at]!, likenesses.featuresOf(version, after)];
      for (const place of index.nearest(own)) {
        const { content, confidence } = likenesses.between(features[place]!, own);
        const isCopy = (content ?? 0) >= LEAST_COPY;
        const factor = version.facts?.indexable === false ? UNINDEXABLE_FACTOR : 1;
        if (confidence >= LEAST_CONFIDENCE && (isCopy || pairing.isNew(now)))
          candidates.push({ old: lost[place]!, now, confidence: confidence * factor, isCopy });
      }
    }
  }
  return candidates;
}

/** The most rank first. The surest pairs are made first, so a deleted page does not take a page that is like it from its owner. */
export async function proposalsFor(pairing: Pairing): Promise<Proposal[]> {
  const { before } = pairing;
  const lost = [...before.crawl.pageRanks.order].filter((page) => pairing.isLost(page));
  const chosen = new Map<number, Proposal>();
  const taken = new Set<number>();
  const ownPages = lost.filter((page) => !before.refreshes.has(page));
  const candidates = lost.length === 0 ? [] : await candidatesFor(ownPages, pairing);
  for (const candidate of candidates.sort((a, b) => b.confidence - a.confidence)) {
    if (chosen.has(candidate.old) || (taken.has(candidate.now) && !candidate.isCopy)) continue;
    chosen.set(candidate.old, candidate);
    taken.add(candidate.now);
  }
  return lost.map((old) => {
    // One that stood in for a redirect goes where its target has gone.
    const own = before.refreshes.has(old) ? before.pageAt(before.refreshes.get(old)!) : old;
    const { now = -1, confidence = 1 } = pairing.isLost(own)
      ? (chosen.get(own) ?? {})
      : { now: pairing.successorOf(own) };
    return { old, now, confidence };
  });
}
