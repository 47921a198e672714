// HyperBall (Boldi and Vigna): each node has a HyperLogLog counter of the nodes within a distance of it. A round hands the
// counters along the edges, and what a counter gains in round d lies at distance d.
import { freeMemory } from '../../core/collections/memory.js';
import type { RankOptions } from '../../core/options/options.js';
import { RowCursor } from '../storage/adjacency.js';
import type { Digraph } from '../storage/digraph.js';

/** Small counters keep the memory low. The mean of many runs is as good as one run with large counters. */
const REGISTERS = 32;
const RUNS = 40;
const WORDS = REGISTERS / 4;
/** HyperLogLog's correction for 32 registers. */
const ALPHA = 0.697;
const TOP_BITS = 0x80808080 | 0;
const POWERS = Float64Array.from({ length: 64 }, (_, register) => 2 ** -register);

function mixed(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
  return hash ^ (hash >>> 16);
}

function sizeOf(registers: Uint8Array, node: number): number {
  let sum = 0;
  let empty = 0;
  for (let at = node * REGISTERS, end = at + REGISTERS; at < end; at++) {
    sum += POWERS[registers[at]!]!;
    if (registers[at] === 0) empty++;
  }
  const size = (ALPHA * REGISTERS ** 2) / sum;
  return size <= 2.5 * REGISTERS && empty > 0 ? REGISTERS * Math.log(REGISTERS / empty) : size;
}

/** Takes the larger of each pair of registers, four at a time. Returns whether the target's counter grew. */
function merge(from: Int32Array, source: number, into: Int32Array, target: number): boolean {
  let growth = 0;
  for (let word = 0; word < WORDS; word++) {
    const own = into[target * WORDS + word]!;
    const given = from[source * WORDS + word]!;
    const isOwnLarger = Math.imul((((own | TOP_BITS) - given) & TOP_BITS) >>> 7, 0xff);
    const larger = (own & isOwnLarger) | (given & ~isOwnLarger);
    into[target * WORDS + word] = larger;
    growth |= larger ^ own;
  }
  return growth !== 0;
}

/** The hashes follow from the nodes' numbers, so equal graphs give equal estimates. */
export function estimatedHarmonic(graph: Digraph, { onProgress }: RankOptions): Float64Array {
  const count = graph.names.length;
  const rows = new RowCursor(graph.targets());
  const sums = new Float64Array(count);
  const [counters, next] = [new Int32Array(count * WORDS), new Int32Array(count * WORDS)];
  const [registers, nextRegisters] = [new Uint8Array(counters.buffer), new Uint8Array(next.buffer)];
  const hasGrown = new Uint8Array(count);
  let [grown, growing] = [new Uint32Array(count), new Uint32Array(count)];

  /** Only a counter that grew in the last round has news. Returns how many grow in this one. */
  function handOn(sources: number, distance: number): number {
    let targets = 0;
    for (let place = 0; place < sources; place++) {
      const source = grown[place]!;
      rows.seek(source);
      const { words, end } = rows;
      for (let at = rows.start; at < end; at++) {
        const target = words[at]!;
        if (!merge(counters, source, next, target) || hasGrown[target]) continue;
        hasGrown[target] = 1;
        growing[targets++] = target;
      }
    }
    for (const node of growing.subarray(0, targets).sort()) {
      sums[node]! += (sizeOf(nextRegisters, node) - sizeOf(registers, node)) / distance / RUNS;
      merge(next, node, counters, node);
      hasGrown[node] = 0;
    }
    [grown, growing] = [growing, grown];
    return targets;
  }

  for (let run = 0; run < RUNS; run++) {
    onProgress?.(`Harmonic centrality: run ${run + 1} of ${RUNS}`);
    counters.fill(0);
    for (let node = 0; node < count; node++) {
      const hash = mixed(mixed(node) + mixed(run + 1));
      registers[node * REGISTERS + (hash & (REGISTERS - 1))] = Math.clz32(mixed(hash ^ node)) + 1;
      grown[node] = node;
    }
    next.set(counters);
    for (let distance = 1, sources = count; sources > 0; distance++) sources = handOn(sources, distance);
  }
  freeMemory([counters, next, hasGrown, grown, growing]);
  return sums;
}
