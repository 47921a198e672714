import { endianness } from 'node:os';
import { freeMemory } from '../../core/collections/memory.js';

/** The places of the two halves of a 64-bit number. */
export const [LOW, HIGH] = endianness() === 'LE' ? [0, 1] : [1, 0];
/** Up to this many are sorted sooner in place than by a call. */
const FEW = 16;

/** Up to this many items are sorted by comparison sooner than the code below is compiled. */
export const SMALL_SORT = 2 ** 15;

/** The key of an item, 32 bits at a time. `isLast` says that nothing follows a word. */
export interface WordKeys {
  wordOf(item: number, depth: number): number;
  isLast(word: number, depth: number): boolean;
}

/**
 * The numbers below `count`, by their keys and then by themselves. Each round sorts words and items as 64-bit numbers, which
 * needs no comparison function and no object, and then goes on with the runs whose words were equal.
 */
export function sortByWords(count: number, keys: WordKeys): Uint32Array {
  const pairs = new BigUint64Array(count);
  const halves = new Uint32Array(pairs.buffer);
  for (let item = 0; item < count; item++) halves[2 * item + LOW] = item;

  function sortRun(start: number, end: number, depth: number): void {
    let isSorted = true;
    for (let at = start, before = 0; at < end; at++) {
      const word = (halves[2 * at + HIGH] = keys.wordOf(halves[2 * at + LOW]!, depth) >>> 0);
      isSorted &&= word >= before;
      before = word;
    }
    if (isSorted) return;
    if (end - start > FEW) return void pairs.subarray(start, end).sort();
    for (let next = start + 1; next < end; next++) {
      const [word, item] = [halves[2 * next + HIGH]!, halves[2 * next + LOW]!];
      let at = next;
      for (; at > start && halves[2 * at - 2 + HIGH]! > word; at--) {
        halves[2 * at + HIGH] = halves[2 * at - 2 + HIGH]!;
        halves[2 * at + LOW] = halves[2 * at - 2 + LOW]!;
      }
      halves[2 * at + HIGH] = word;
      halves[2 * at + LOW] = item;
    }
  }

  // The ends of the runs that hold `start`, one for each depth.
  const ends = [count];
  sortRun(0, count, 0);
  for (let start = 0; start < count; ) {
    while (ends.at(-1) === start) ends.pop();
    const [word, limit] = [halves[2 * start + HIGH]!, ends.at(-1)!];
    let end = start + 1;
    while (end < limit && halves[2 * end + HIGH] === word) end++;
    if (end - start === 1 || keys.isLast(word, ends.length - 1)) start = end;
    else sortRun(start, end, ends.push(end) - 1);
  }
  const order = new Uint32Array(count);
  for (let at = 0; at < count; at++) order[at] = halves[2 * at + LOW]!;
  freeMemory([pairs]);
  return order;
}

/** The numbers below `count`, the one with the largest value first. No value may be negative. */
export function largestFirst(count: number, valueOf: (item: number) => number): Uint32Array {
  if (count <= SMALL_SORT) {
    const values = Array.from({ length: count }, (_, item) => valueOf(item));
    return new Uint32Array([...values.keys()].sort((a, b) => values[b]! - values[a]!));
  }
  const value = new Float64Array(1);
  const bits = new Uint32Array(value.buffer);
  return sortByWords(count, {
    wordOf(item, depth) {
      value[0] = valueOf(item);
      return ~bits[depth === 0 ? HIGH : LOW]!;
    },
    isLast: (_word, depth) => depth === 1,
  });
}
