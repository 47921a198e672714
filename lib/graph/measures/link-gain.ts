// What one more edge does to a node's PageRank, without ranking again.
//
// Adding u→v changes one row of the matrix P, so the new scores follow from two rows of Z = (I − cP)⁻¹ (Avrachenkov and Litvak,
// "The effect of new links on Google PageRank"). Row i of Z says how often a walk from i visits each node before it jumps.
import { listAt } from '../../core/collections/lists.js';
import { DEFAULTS, type RankOptions } from '../../core/options/options.js';
import type { Ranking } from '../ranking.js';

/** The walks of all rows take about this many steps in all, which makes a small graph's rows exact. */
const ALL_STEPS = 2 ** 24;
const FEWEST_STEPS = 3000;
const EXACT = 1e-9;
/** Z has no inverse at 1. */
const MAX_DAMPING = 0.999;

/** Follows the walks from one node, the likeliest first, until its steps are spent. */
class Walker {
  readonly starts: Uint32Array;
  readonly #targets: Uint32Array;
  readonly #scores: Float64Array;
  readonly #damping: number;
  readonly #visits: Float64Array;
  /** What has arrived at each node and not gone on. */
  readonly #waiting: Float64Array;
  readonly #touched: number[] = [];
  #unfollowed = 0;

  constructor({ ranked, scores }: Ranking, damping: number) {
    const { degrees, edges } = ranked.targets();
    this.starts = new Uint32Array(scores.length + 1);
    degrees.forEach((degree, node) => (this.starts[node + 1] = this.starts[node]! + degree));
    this.#targets = new Uint32Array(edges);
    let at = 0;
    ranked.targets().eachEdge((_, target) => (this.#targets[at++] = target));
    [this.#scores, this.#damping] = [scores, damping];
    [this.#visits, this.#waiting] = [new Float64Array(scores.length), new Float64Array(scores.length)];
  }

  hasEdge(from: number, to: number): boolean {
    return this.#targets.subarray(this.starts[from], this.starts[from + 1]).includes(to);
  }

  walkFrom(start: number, budget: number): void {
    const [visits, waiting, touched, targets, { starts }] = [
      this.#visits,
      this.#waiting,
      this.#touched,
      this.#targets,
      this,
    ];
    for (const node of touched) visits[node] = waiting[node] = 0;
    touched.length = 0;
    touched.push(start);
    waiting[start] = 1;
    let steps = budget + 4 * (starts[start + 1]! - starts[start]!);
    let unfollowed = 1;
    for (let least = 0.1; steps > 0; ) {
      const before = unfollowed;
      for (let place = 0; place < touched.length && steps > 0; place++) {
        const node = touched[place]!;
        const [first, end, share] = [starts[node]!, starts[node + 1]!, waiting[node]!];
        if (share <= least * (end - first)) continue;
        visits[node]! += share;
        waiting[node] = 0;
        unfollowed -= share * (1 - this.#damping);
        steps -= end - first + 1;
        const each = (this.#damping * share) / (end - first);
        for (let at = first; at < end; at++) {
          const target = targets[at]!;
          if (waiting[target] === 0 && visits[target] === 0) touched.push(target);
          waiting[target]! += each;
        }
      }
      steps -= touched.length / 4;
      if (least < EXACT && unfollowed === before) break;
      if (least >= EXACT && before - unfollowed < 0.05 * before) least /= 4;
    }
    this.#unfollowed = unfollowed - touched.reduce((sum, node) => sum + waiting[node]!, 0) * (1 - this.#damping);
  }

  /** The rest of the walks is spread as PageRank is. That is exact for those that met a node without links, since they jump. */
  visitsTo(node: number): number {
    return this.#visits[node]! + this.#waiting[node]! + (this.#unfollowed * this.#scores[node]!) / (1 - this.#damping);
  }
}

/** For each link from a page to a page, the share by which it alone raises its target's score. Null for a target without any score. */
export function linkGains(
  ranking: Ranking,
  links: readonly (readonly [number, number])[],
  options: RankOptions,
): (number | null)[] {
  const { scores, standIns } = ranking;
  const c = Math.min(options.damping ?? DEFAULTS.damping, MAX_DAMPING);
  const walker = new Walker(ranking, c);
  const edges = links.map(
    (link) => (options.reverse ? link.toReversed() : link).map((node) => standIns?.[node] ?? node) as [number, number],
  );
  const wanted = new Map<number, number[]>();
  edges.forEach((edge, at) => edge.forEach((node, end) => listAt(wanted, node).push(2 * at + end)));
  // For each edge u→v: from u to u and v, and then from v to u and v.
  const visits = new Float64Array(4 * edges.length);
  for (const [node, places] of wanted) {
    walker.walkFrom(node, Math.max(ALL_STEPS / wanted.size, FEWEST_STEPS));
    for (const place of places)
      edges[place >> 1]!.forEach((to, end) => (visits[2 * place + end] = walker.visitsTo(to)));
  }
  return edges.map(([u, v], at) => {
    if (u === v || walker.hasEdge(u, v)) return 0;
    const [uu = 0, uv = 0, vu = 0, vv = 0] = visits.subarray(4 * at, 4 * at + 4);
    const carried = scores[u]! / (walker.starts[u + 1]! - walker.starts[u]! + uu - c * vu);
    const [change, before] = options.reverse ? [c * vu - uu + 1, scores[u]!] : [c * vv - uv, scores[v]!];
    return before > 0 ? (carried * change) / before : null;
  });
}
